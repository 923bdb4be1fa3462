#pragma once

#include <cstdint>

#include "ir/recycler.h"

namespace sheen {

// Singly linked lists that share one vector. A list is the index of its head, or 0.
class Lists {
 public:
  void clear() { cells_.resize(1); }
  void push(uint32_t& list, uint32_t item) {
    cells_.push_back({item, list});
    list = uint32_t(cells_.size() - 1);
  }
  bool startsWith(uint32_t list, uint32_t item) const { return list != 0 && cells_[list].item == item; }
  template <class Visit>
  void forEach(uint32_t list, Visit visit) const {
    for (; list != 0; list = cells_[list].next) visit(cells_[list].item);
  }

 private:
  struct Cell {
    uint32_t item;
    uint32_t next;
  };
  Table<Cell> cells_ = Table<Cell>(1);
};

}  // namespace sheen
