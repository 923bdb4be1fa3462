// Which accesses can touch the same memory: roughly, by classes that fit in a word, and exactly, for two addresses.
#pragma once

#include "ir/module.h"

namespace sheen {

using MemorySet = uint32_t;
constexpr size_t kMemoryClasses = 32;

class MemoryClasses {
 public:
  explicit MemoryClasses(const Module& module) : m(module) {}

  // One class, or none for memory that nothing writes.
  MemorySet at(Id address);
  // What the instruction itself may read or write. A call counts as touching all that it could reach.
  MemorySet touchedBy(const Inst& inst);

 private:
  const Module& m;
  IdMap<uint8_t> classes_;  // of local variables
  uint32_t nextClass_ = 0;
};

// For two addresses of one class. Buffers may overlap unless one of them is Restrict.
bool mayAlias(const Module& m, Id one, Id other);

}  // namespace sheen
