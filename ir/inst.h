#pragma once

#include <cstring>

#include "ir/id.h"
#include "ir/op.h"

namespace sheen {

enum class Flag : uint16_t {
  NoContraction = 1 << 0,
  RelaxedPrecision = 1 << 1,
  NonUniform = 1 << 2,
  Volatile = 1 << 3,     // an access that must happen as written
  Specialised = 1 << 4,  // a specialisation constant, or an expression of them
  HoldsHandle = 1 << 5,  // a type that is or contains an image, a sampler or the like
  CaseLabel = 1 << 6,    // an empty block through which a Switch enters a case that is also fallen into
  Pinned = 1 << 7,       // text only: printed as a statement of its own, never inside another or in a `for` header
  Repeats = 1 << 8,      // text only: its spelling mentions an operand more than once
};

struct Flags {
  uint16_t bits = 0;

  Flags() = default;
  Flags(Flag flag) : bits(uint16_t(flag)) {}

  bool has(Flag flag) const { return (bits & uint16_t(flag)) != 0; }
  void add(Flags other) { bits |= other.bits; }
  void remove(Flag flag) { bits &= uint16_t(~uint16_t(flag)); }
  friend bool operator==(Flags, Flags) = default;
};

// The one node type. It fills a cache line and never moves, so references to it stay good while the module grows.
class Inst {
 public:
  Op op = Op::Nop;
  Flags flags;
  Id type;
  Name name;
  Location location;
  Id parent;
  Id next;
  Id firstChild;
  Id decorations;  // an immutable list, linked through `next`, which copies of the instruction share

  std::span<Id> operands() { return {const_cast<Id*>(words()), operandCount_}; }
  Ids operands() const { return {words(), operandCount_}; }
  std::span<uint32_t> literals() { return {&const_cast<Id*>(words())[operandCount_].index, literalCount()}; }
  Words literals() const { return {&words()[operandCount_].index, literalCount()}; }

  Id operand(size_t i) const { return words()[i]; }
  uint32_t literal(size_t i) const { return words()[operandCount_ + i].index; }
  size_t operandCount() const { return operandCount_; }
  size_t literalCount() const { return size_t(wordCount_) - operandCount_; }
  bool has(Flag flag) const { return flags.has(flag); }

 private:
  friend class Module;
  static constexpr size_t kInlineWords = 6;

  bool isSpilled() const { return wordCount_ > kInlineWords; }

  const Id* words() const {
    if (!isSpilled()) [[likely]] {
      return words_;
    }
    const Id* spilled = nullptr;
    std::memcpy(&spilled, words_, sizeof(void*));
    return spilled;
  }

  Id previous_;  // the first child's is the last child
  uint16_t operandCount_ = 0;
  uint16_t wordCount_ = 0;
  Id words_[kInlineWords];  // operands, then literals; or where they do not fit, a pointer to them
};

static_assert(sizeof(Inst) == 64);

// What an instruction does. An Intrinsic answers for the op that it stands in for.
inline const OpTraits& traits(const Inst& inst) {
  return traits(inst.op == Op::Intrinsic ? Op(inst.literal(1)) : inst.op);
}

// Whether the instruction must stay even if nothing uses its result.
inline bool hasEffect(const Inst& inst) {
  Effect effect = traits(inst).effect;
  return effect == Effect::Writes || effect == Effect::Terminates || inst.has(Flag::Volatile);
}

}  // namespace sheen
