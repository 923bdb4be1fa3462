// How the comparisons relate to each other.
#pragma once

#include <utility>

#include "ir/op.h"

namespace sheen {

inline bool isIntegerComparison(Op op) { return op >= Op::IEqual && op <= Op::SLessThanEqual; }

// When it is true.
struct Comparison {
  bool ifLess;
  bool ifEqual;
  bool ifGreater;
};

inline Comparison comparisonOf(Op integerComparison) {
  auto holds = [&](uint64_t left) { return traits(integerComparison).fold({{left, 1}, 32, 1}) == 1U; };
  return {holds(0), holds(1), holds(2)};
}

// The op that gives the other answer, or Nop. Because of NaN, `<` on floats has none that a language can spell.
inline Op oppositeOf(Op op) {
  constexpr std::pair<Op, Op> kOpposites[] = {
      {Op::IEqual, Op::INotEqual},
      {Op::FOrdEqual, Op::FUnordNotEqual},
      {Op::SLessThan, Op::SGreaterThanEqual},
      {Op::ULessThan, Op::UGreaterThanEqual},
      {Op::SGreaterThan, Op::SLessThanEqual},
      {Op::UGreaterThan, Op::ULessThanEqual},
  };
  for (auto [one, other] : kOpposites) {
    if (op == one || op == other) return op == one ? other : one;
  }
  return Op::Nop;
}

// The integer comparison that gives the same answer with its operands swapped.
inline Op mirrorOf(Op op) {
  constexpr std::pair<Op, Op> kMirrors[] = {
      {Op::SLessThan, Op::SGreaterThan},
      {Op::ULessThan, Op::UGreaterThan},
      {Op::SLessThanEqual, Op::SGreaterThanEqual},
      {Op::ULessThanEqual, Op::UGreaterThanEqual},
  };
  for (auto [one, other] : kMirrors) {
    if (op == one || op == other) return op == one ? other : one;
  }
  return op;
}

}  // namespace sheen
