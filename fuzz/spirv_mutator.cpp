// Changed bytes seldom get past the reader. Changed operands and instructions often do, and so reach the passes.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

namespace {

using Instruction = std::vector<uint32_t>;

constexpr size_t kHeaderWords = 5;
constexpr size_t kGenerator = 2;
constexpr size_t kBound = 3;

class Mutator {
 public:
  Mutator(const std::vector<uint32_t>& words, unsigned seed) : random_(seed) {
    auto at = words.begin() + kHeaderWords;
    header_.assign(words.begin(), at);
    for (std::ptrdiff_t length = 0; at != words.end() && (length = *at >> 16) > 0 && length <= words.end() - at;
         at += length)
      instructions_.emplace_back(at, at + length);
  }

  std::vector<uint32_t> mutate() {
    for (size_t changes = 1 + below(3); changes > 0 && !instructions_.empty(); --changes) changeOne();
    std::vector<uint32_t> words = header_;
    if (below(4) == 0) words[kGenerator] = uint32_t(random_());  // see spirv.cpp
    for (Instruction& instruction : instructions_) {
      instruction[0] = uint32_t(instruction.size()) << 16 | (instruction[0] & 0xffff);
      words.insert(words.end(), instruction.begin(), instruction.end());
    }
    return words;
  }

 private:
  size_t below(size_t end) { return random_() % end; }
  auto anyInstruction() { return instructions_.begin() + std::ptrdiff_t(below(instructions_.size())); }

  uint32_t inPlaceOf(uint32_t word) {
    constexpr uint32_t kEdges[] = {0, 1, 64, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
    switch (below(6)) {
      case 0: return kEdges[below(std::size(kEdges))];
      case 1: return uint32_t(below(48));  // most enumerants
      case 2: return word ^ 1U << below(16);
      case 3: return uint32_t(below(size_t{header_[kBound]} + 1));
      default: return word + uint32_t(below(9)) - 4;
    }
  }

  void changeOne() {
    auto chosen = anyInstruction();
    Instruction other = *anyInstruction();
    size_t at = below(chosen->size());
    switch (below(12)) {
      case 0: instructions_.erase(chosen); break;
      case 1: instructions_.insert(chosen, other); break;
      case 2: std::iter_swap(chosen, anyInstruction()); break;
      case 3: chosen->push_back(inPlaceOf(chosen->back())); break;
      case 4: chosen->resize(at + 1); break;
      case 5:
      case 6: (*chosen)[at] = other[std::min(at, other.size() - 1)]; break;
      default: (*chosen)[at] = inPlaceOf((*chosen)[at]);
    }
  }

  std::minstd_rand random_;
  std::vector<uint32_t> header_;
  std::vector<Instruction> instructions_;
};

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  if (size < kHeaderWords * 4 || seed % 8 == 0) return LLVMFuzzerMutate(data, size, room);
  std::vector<uint32_t> words(size / 4);
  std::memcpy(words.data(), data, words.size() * 4);
  words = Mutator(words, seed).mutate();
  size = std::min(words.size(), room / 4) * 4;
  std::memcpy(data, words.data(), size);
  return size;
}
