#pragma once

#include "ir/types.h"

namespace sheen {

// The variable, parameter or other pointer that an address is derived from.
inline Id rootOf(const Module& m, Id address) {
  while (m[address].op == Op::AccessChain) address = m[address].operand(0);
  return address;
}

struct AccessPath {
  Id root;
  std::vector<Id> indices;
};

// The same, with the indices of every access chain on the way.
AccessPath accessPath(const Module& m, Id address);

// Whether every index of an access chain is a constant within its bounds.
bool hasKnownIndices(const Module& m, const Inst& chain);

inline bool isLocalVariable(const Module& m, Id id) { return m[id].op == Op::Variable && m[id].parent; }
inline bool isGlobalVariable(const Module& m, Id id) { return m[id].op == Op::Variable && !m[id].parent; }

// A variable's name, to give to its values. glslang calls the copy of every argument "param", which is none to keep.
inline Name sourceName(const Module& m, Id variable) {
  return m.nameOf(variable) == "param" ? Name{} : m[variable].name;
}

// Whether every load from the address gives the same value while the shader runs.
bool isReadOnly(const Module& m, Id address);

// Values that cannot be kept in a variable or a block parameter, and are rebuilt wherever they are needed.
inline bool isUnstorable(const Module& m, Id type) { return holdsHandle(m, type) || isLogicalPointer(m, type); }

}  // namespace sheen
