#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace sheen {

// Every SPIR-V and GLSL.std.450 instruction, then sheen's own. Operands are in SPIR-V's order, but ids and literals
// are kept apart. Where the IR differs from SPIR-V:
//
//   Constant, SpecConstant   literals: the bits, for booleans too
//   TypeArray, TypePointer   the last literal is the array stride, or 0 (TypeRuntimeArray too)
//   TypeStruct               operands: its Members
//   Function                 type: what it returns; literal: FunctionControl; children: blocks, the entry first
//   FunctionParameter        a parameter of any block; the entry block's are the function's
//   EntryPoint               operands: function, interface...; literal: ExecutionModel; children: ExecutionModes
//   Variable                 no literal; a local one may stand anywhere, is undefined from there, and has no operand
//   Return                   operand: the value, if any
//   Branch, Switch           see control.h
//
// A specialisation constant expression is the ordinary op, outside any block and flagged Specialised.
enum class Op : uint16_t {
#include "ir/grammar/ops.inc"
  Block,   // operands: its parameters; children: its instructions, the last one a terminator
  Member,  // of a struct; holds the member's type, name and decorations
  Alias,   // a replaced value; its operand is the replacement
  If,
  Loop,
  Once,
  DebugDeclare,  // see debug.h
  DebugValue,
  // Only lowering for text makes these.
  Splat,            // a vector with its operand in every component
  Dereference,      // the place that a physical pointer points to
  NonUniformIndex,  // its operand, as the index of a resource that differs between invocations
  Intrinsic,        // literals: a spelling (see Builder::intrinsic) and the op whose effects it has
};

constexpr Op kFirstExtendedOp = Op::Round;
constexpr Op kFirstOwnOp = Op::Block;
constexpr size_t kOpCount = size_t(Op::Intrinsic) + 1;

enum class Effect : uint8_t {
  Writes,  // or anything else that must happen: stays, and keeps its order
  Reads,
  None,
  Terminates,
};

enum class Convergence : uint8_t {
  Subgroup,    // stays in its block
  Derivative,  // may be deleted or replaced by a dominating twin, never sunk
  None,
};

// How an op reads its integer operands, whatever their types say.
enum class Signedness : uint8_t { Either, Signed, Unsigned };

// One component of each operand of an op that is being folded.
struct Scalars {
  std::array<uint64_t, 3> bits{};
  uint32_t width = 0;  // of the first operand
  uint32_t resultWidth = 0;
};

// Gives the result's bits, or nothing where the result is undefined or may differ between devices.
using Fold = std::optional<uint64_t> (*)(const Scalars&);

// The defaults are the worst case, which an op without a row gets.
struct OpTraits {
  const char* signature = nullptr;  // see op_table.cpp
  Effect effect = Effect::Writes;
  Convergence convergence = Convergence::Subgroup;
  Signedness signedness = Signedness::Either;
  bool commutative = false;
  bool isApproximate = false;  // a device need only come close to the true result
  Fold fold = nullptr;
};

extern const std::array<OpTraits, kOpCount> kOpTraits;

inline const OpTraits& traits(Op op) { return kOpTraits[size_t(op)]; }
inline bool isTerminator(Op op) { return traits(op).effect == Effect::Terminates; }

inline bool isDebugRecord(Op op) { return op == Op::DebugDeclare || op == Op::DebugValue; }

inline bool isAtomic(Op op) {
  return (op >= Op::AtomicLoad && op <= Op::AtomicXor) || op == Op::AtomicFAddEXT || op == Op::AtomicFMinEXT ||
         op == Op::AtomicFMaxEXT;
}

}  // namespace sheen
