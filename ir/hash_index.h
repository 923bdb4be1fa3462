#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "ir/recycler.h"

namespace sheen {

inline uint32_t mixHash(uint32_t hash, uint32_t word) {
  uint64_t product = (uint64_t(hash) << 32 | word) * 0x9e3779b97f4a7c15;
  return uint32_t(product >> 32) ^ uint32_t(product >> 7);
}

// An open-addressed hash set of non-zero indices into some other table, which knows what they stand for.
class HashIndex {
 public:
  // The index for which `matches` holds, or 0.
  template <class Matches>
  uint32_t find(uint32_t hash, Matches matches) const {
    if (slots_.empty()) return 0;
    size_t mask = slots_.size() - 1;
    for (size_t at = hash & mask; slots_[at].index != 0; at = (at + 1) & mask) {
      if (slots_[at].hash == hash && matches(slots_[at].index)) return slots_[at].index;
    }
    return 0;
  }

  void insert(uint32_t hash, uint32_t index) {
    if (++count_ * 2 > slots_.size()) resize(std::max(kFewestSlots, slots_.size() * 4));
    place({hash, index});
  }

  void reserve(size_t count) { resize(std::bit_ceil(std::max({kFewestSlots, slots_.size(), 2 * count}))); }

  template <class Archive, class Self>
  static void transfer(Archive& archive, Self& index) {
    archive(index.slots_, index.count_);
  }

 private:
  static constexpr size_t kFewestSlots = 128;

  struct Slot {
    uint32_t hash;
    uint32_t index;
  };

  void place(Slot slot) {
    size_t mask = slots_.size() - 1;
    size_t at = slot.hash & mask;
    while (slots_[at].index != 0) at = (at + 1) & mask;
    slots_[at] = slot;
  }

  void resize(size_t slots) {
    Table<Slot> old(slots);
    old.swap(slots_);
    for (Slot slot : old) {
      if (slot.index != 0) place(slot);
    }
  }

  Table<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace sheen
