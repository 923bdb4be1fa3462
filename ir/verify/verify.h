// The verifier is also the check on input: whatever passes it, the rest of sheen may rely on.
// Everything here throws CompileError, naming the instruction.
#pragma once

#include <string_view>

#include "ir/module.h"

namespace sheen {

void verify(const Module& m);

// The parts of verify(), for a reader that checks as it goes.
void verifyDeclaration(const Module& m, Id id);  // a type, constant or global, whose own parts are verified
void verifyFunctions(const Module& m);
bool hasFittingTypes(const Module& m, Id id);  // the operands and result of one instruction

[[noreturn]] void reject(const Module& m, Id id, std::string_view problem);

inline void verifyTypes(const Module& m, Id id) {
  if (!hasFittingTypes(m, id)) reject(m, id, "its operand or result types do not fit");
}

// Something with a type that an instruction can take as an operand.
inline bool isValue(const Module& m, Id id) {
  const Inst& inst = m[id];
  return inst.type && inst.op != Op::Function && inst.op != Op::Member && inst.op != Op::Alias &&
         m[inst.type].op != Op::TypeVoid;
}

}  // namespace sheen
