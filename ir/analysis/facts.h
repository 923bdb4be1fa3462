// What is known of a value before the shader runs. A fact is an interned node, so equal facts have one id:
//
//   Undef                anything will do
//   a constant           it is that
//   CompositeConstruct   a fact for each part, some of them none
//   none                 it varies
#pragma once

#include "ir/module.h"

namespace sheen::facts {

// What is known of a value that is declared outside any function.
inline Id ofDeclaration(const Module& m, Id value) {
  Op op = m[value].op;
  return op == Op::Constant || op == Op::ConstantComposite || op == Op::ConstantNull || op == Op::Undef ? value : Id{};
}

// Of a value that is the one or the other.
Id meet(Module& m, Id one, Id other);

Id part(Module& m, Id whole, Words path);
// `whole` is of type `type`.
Id withPart(Module& m, Id type, Id whole, Words path, Id part);

// Of the instruction's result, given a fact for each operand.
Id evaluate(Module& m, const Inst& inst, Ids operands);

}  // namespace sheen::facts
