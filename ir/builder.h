#pragma once

#include <string_view>

#include "ir/constants.h"
#include "ir/types.h"

namespace sheen {

// Adds instructions at one place in a block. They take their location from that place.
class Builder {
 public:
  Module& m;

  explicit Builder(Module& module) : m(module) {}

  Builder& before(Id inst) { return moveTo(m[inst].parent, inst, m[inst].location); }
  Builder& after(Id inst) { return moveTo(m[inst].parent, m[inst].next, m[inst].location); }
  Builder& atStart(Id block) { return moveTo(block, m.first(block), m[m.first(block)].location); }
  Builder& beforeTerminator(Id block) { return before(m.last(block)); }
  Builder& atEnd(Id block) { return moveTo(block, {}, location_); }
  // Gives what is made from here on this NoContraction setting.
  Builder& precise(bool isPrecise) {
    flags_ = isPrecise ? Flags(Flag::NoContraction) : Flags();
    return *this;
  }

  // Exactly this instruction.
  Id emit(Op op, Id type, Ids operands = {}, Words literals = {});
  Id insert(Id inst);
  // This instruction, or a simpler value that equals it. The helpers below all go through here.
  Id make(Op op, Id type, Ids operands, Words literals = {});

  // An op whose result has the type of its first operand.
  Id apply(Op op, Ids operands) { return make(op, m.typeOf(operands[0]), operands); }
  Id compare(Op op, Id left, Id right);
  Id select(Id condition, Id ifTrue, Id ifFalse) {
    return make(Op::Select, m.typeOf(ifTrue), {condition, ifTrue, ifFalse});
  }
  Id bitcast(Id type, Id value) { return m.typeOf(value) == type ? value : make(Op::Bitcast, type, {value}); }
  // Between any two scalar or vector types of one component count, by value, as a C cast would.
  Id convert(Id type, Id value);

  Id construct(Id type, Ids parts) { return make(Op::CompositeConstruct, type, parts); }
  // A vector of all the components of `parts`.
  Id concatenate(Ids parts);
  Id splat(Id scalar, uint32_t count);
  // A scalar is its own part 0.
  Id extract(Id composite, uint32_t index);
  Id swizzle(Id vector, Words components);
  Id slice(Id vector, uint32_t first, uint32_t count);
  // A composite whose part i is `makePart(i)`.
  template <class MakePart>
  Id generate(Id type, MakePart makePart) {
    if (isScalar(m, type)) return makePart(0U);
    std::vector<Id> parts = roomForParts(type);
    for (uint32_t i = 0; i < parts.size(); ++i) parts[i] = makePart(i);
    return construct(type, parts);
  }

  Id variable(Id type, Name name = {});
  Id chain(Id address, Ids indices);
  Id partAddress(Id address, uint32_t index) { return chain(address, {intConstant(m, int32_t(index))}); }
  Id load(Id address) { return emit(Op::Load, storedType(m, address), {address}); }
  Id store(Id address, Id value) { return emit(Op::Store, {}, {address, value}); }
  Id branch(Id target, Ids arguments = {});

  // Target-language text, with the effects of the op `like`. In `spelling`, $0 to $9 are operands, $* is all of them
  // with commas between, and $T is the result type. The printer adds the parentheses that precedence needs.
  // A result that is a logical pointer is a place, and is spelled out wherever it is used.
  Id intrinsic(std::string_view spelling, Id type, Ids operands, Op like = Op::CopyObject);

 private:
  std::vector<Id> roomForParts(Id type) const;
  Builder& moveTo(Id block, Id before, Location location) {
    block_ = block;
    before_ = before;
    location_ = location;
    return *this;
  }

  Id block_;
  Id before_;
  Location location_;
  Flags flags_;
};

// A global variable, added to the module's list.
Id newGlobal(Module& m, spv::StorageClass storage, Id type, Name name);

}  // namespace sheen
