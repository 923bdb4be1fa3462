// A compilation makes and drops dozens of tables the size of its module. malloc is slow at those sizes, and hands the
// largest back to the system, to be faulted in again for the next shader. So each thread keeps a few for reuse.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace sheen {

// Aligned as `new` aligns. Any thread may give a block back, with the size that was asked for.
void* takeBlock(size_t bytes);
void giveBlockBack(void* block, size_t bytes) noexcept;

template <class T>
struct Recycler {
  using value_type = T;

  Recycler() = default;
  template <class Other>
  Recycler(Recycler<Other> /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(takeBlock(count * sizeof(T))); }
  void deallocate(T* items, size_t count) noexcept { giveBlockBack(items, count * sizeof(T)); }
  friend bool operator==(Recycler, Recycler) = default;
};

// A vector whose size goes with the module's.
template <class T>
using Table = std::vector<T, Recycler<T>>;

// Bytes that are not initialised.
class RawBlock {
 public:
  RawBlock() = default;
  explicit RawBlock(size_t size) : bytes_(static_cast<char*>(takeBlock(size)), {size}) {}

  char* data() const { return bytes_.get(); }

 private:
  struct GiveBack {
    size_t size;
    void operator()(char* block) const { giveBlockBack(block, size); }
  };

  std::unique_ptr<char, GiveBack> bytes_;
};

}  // namespace sheen
