#include "ir/recycler.h"

#include <array>
#include <bit>
#include <new>
#include <utility>

namespace sheen {
namespace {

constexpr size_t kSmallest = 64;
constexpr size_t kLargest = size_t{1} << 20;
#ifdef SHEEN_SANITISED
constexpr size_t kMostKept = 0;  // a block that is reused hides a dangling pointer
#else
constexpr size_t kMostKept = size_t{4} << 20;
#endif

// Sizes go 64, 96, 128, 192 and so on, so that rounding up wastes at most a third.
constexpr size_t sizeOfClass(size_t number) { return (2 + number % 2) * (kSmallest / 2) << number / 2; }

constexpr size_t classOf(size_t bytes) {
  if (bytes <= kSmallest) return 0;
  auto doublings = size_t(std::bit_width((bytes - 1) / kSmallest));
  return bytes <= sizeOfClass(2 * doublings - 1) ? 2 * doublings - 1 : 2 * doublings;
}

struct FreeBlock {
  FreeBlock* next;
};

// It has no destructor, so it can still be used by the destructors that run after its Janitor's.
struct Shelves {
  std::array<FreeBlock*, classOf(kLargest) + 1> byClass{};
  size_t room = 0;
  bool hasOpened = false;
};

constinit thread_local Shelves shelves;

struct Janitor {
  Janitor() { shelves = {.room = kMostKept, .hasOpened = true}; }
  Janitor(const Janitor&) = delete;
  Janitor& operator=(const Janitor&) = delete;
  ~Janitor() {
    shelves.room = 0;
    for (FreeBlock*& first : shelves.byClass) {
      while (first != nullptr) ::operator delete(std::exchange(first, first->next));
    }
  }
};

}  // namespace

void* takeBlock(size_t bytes) {
  if (bytes > kLargest || kMostKept == 0) return ::operator new(bytes);
  Shelves& own = shelves;
  size_t number = classOf(bytes);
  if (FreeBlock*& first = own.byClass[number]) {
    own.room += sizeOfClass(number);
    return std::exchange(first, first->next);
  }
  if (!own.hasOpened) thread_local Janitor janitor;
  return ::operator new(sizeOfClass(number));
}

void giveBlockBack(void* block, size_t bytes) noexcept {
  Shelves& own = shelves;
  size_t number = classOf(bytes);
  if (bytes > kLargest || sizeOfClass(number) > own.room) return ::operator delete(block);
  own.room -= sizeOfClass(number);
  own.byClass[number] = new (block) FreeBlock{own.byClass[number]};
}

}  // namespace sheen
