#include "emit/lower/composites.h"

#include "ir/edit/rewrite.h"
#include "ir/error.h"
#include "ir/simplify.h"

namespace sheen {
namespace {

void requireKnownParts(const Module& m, Id type, Id culprit) {
  if (isArray(m, type) && partCount(m, type) == 0) {
    failAt(m, culprit, "an array whose length is not fixed cannot be copied as a whole here");
  }
}

// Components of `first`, then of `second`, as a constructor of their swizzles.
void reshapeFromTwo(Builder& b, Id id, Id first, Id second, Words components) {
  uint32_t firstCount = componentCount(b.m, b.m.typeOf(first));
  std::array<Id, kMaxComponents> parts;
  size_t count = 0;
  for (size_t start = 0, end = 0; start < components.size(); start = end) {
    bool isFirst = components[start] < firstCount;
    std::array<uint32_t, kMaxComponents> run{};
    for (; end < components.size() && (components[end] < firstCount) == isFirst; ++end) {
      run[end - start] = components[end] - (isFirst ? 0 : firstCount);
    }
    parts[count++] = b.swizzle(isFirst ? first : second, {run.data(), end - start});
  }
  b.m.reshape(id, count == 1 ? Op::CopyObject : Op::CompositeConstruct, {parts.data(), count});
}

void lowerShuffle(Builder& b, Id id) {
  Inst& shuffle = b.m[id];
  uint32_t firstCount = componentCount(b.m, b.m.typeOf(shuffle.operand(0)));
  bool isOfOne = shuffle.operand(0) == shuffle.operand(1) || b.m[shuffle.operand(1)].op == Op::Undef;
  for (uint32_t& component : shuffle.literals())
    component = component == ~0U ? 0 : isOfOne ? component % firstCount : component;
  // The second operand is not printed, and must not count as a use.
  if (isOfOne) return b.m.setOperands(id, {shuffle.operand(0), undefinedValue(b.m, b.m.typeOf(shuffle.operand(0)))});
  reshapeFromTwo(b, id, shuffle.operand(0), shuffle.operand(1), shuffle.literals());
}

Id insertDynamically(Builder& b, const Inst& insert) {
  Id copy = b.variable(insert.type, insert.name);
  b.store(copy, insert.operand(0));
  b.store(b.chain(copy, {insert.operand(2)}), insert.operand(1));
  return b.load(copy);
}

Id insertByParts(Builder& b, Id whole, Id part, Words path) {
  if (path.empty()) return part;
  return b.generate(b.m.typeOf(whole), [&](uint32_t i) {
    return i == path[0] ? insertByParts(b, b.extract(whole, i), part, path.subspan(1)) : b.extract(whole, i);
  });
}

}  // namespace

Id withInnermost(Module& m, Id type, Id element) {
  return isArray(m, type) ? withElement(m, type, withInnermost(m, partType(m, type), element)) : element;
}

uint32_t defaultLength(const Module& m, Id array) {
  const Inst& length = m[m[array].op == Op::TypeArray ? m[array].operand(1) : Id{}];
  return length.op == Op::Constant || length.op == Op::SpecConstant ? std::max(1U, length.literal(0)) : 1;
}

Id copyByParts(Builder& b, Id type, Id value) {
  if (b.m.typeOf(value) == type) return value;
  if (!isAggregate(b.m, type)) return b.convert(type, value);
  requireKnownParts(b.m, type, value);
  return b.generate(type, [&](uint32_t i) { return copyByParts(b, partType(b.m, type, i), b.extract(value, i)); });
}

Id selectByParts(Builder& b, Id select) {
  const Inst& inst = b.m[select];
  requireKnownParts(b.m, inst.type, select);
  return b.generate(inst.type, [&](uint32_t i) {
    Id ifTrue = b.extract(inst.operand(1), i);
    return b.select(inst.operand(0), ifTrue, b.extract(inst.operand(2), i));
  });
}

Id applyPerComponent(Builder& b, Id id) {
  const Inst& inst = b.m[id];
  std::vector<Id> operands(inst.operandCount());
  return b.generate(inst.type, [&](uint32_t component) {
    for (size_t i = 0; i < operands.size(); ++i) operands[i] = b.extract(inst.operand(i), component);
    return b.make(inst.op, scalarOf(b.m, inst.type), operands, inst.literals());
  });
}

Id accessByParts(Builder& b, Id access) {
  Module& m = b.m;
  const Inst& inst = m[access];
  Id address = inst.operand(0);
  Id type = storedType(m, address);
  requireKnownParts(m, type, access);
  auto likeWhole = [&](Id part) {
    m[part].flags = inst.flags;
    return part;
  };
  if (inst.op == Op::Load)
    return b.generate(type, [&](uint32_t i) { return likeWhole(b.load(b.partAddress(address, i))); });
  for (uint32_t i = 0; i < partCount(m, type); ++i) {
    Id part = b.extract(inst.operand(1), i);
    likeWhole(b.store(b.partAddress(address, i), part));
  }
  return erased(m, access);
}

void clampConstantIndices(Module& m, Id id) {
  Inst& inst = m[id];
  Id type = inst.op == Op::AccessChain ? storedType(m, inst.operand(0)) : m.typeOf(inst.operand(0));
  for (Id& index : inst.operands().subspan(1)) {
    uint32_t count = m[index].op == Op::Constant ? partCount(m, type) : 0;
    if (count != 0 && constantBits(m, index) >= count) index = constantFromBits(m, m.typeOf(index), count - 1);
    type = indexedType(m, type, index);
  }
}

Id lowerVectorAssembly(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (inst.op == Op::VectorInsertDynamic) return insertDynamically(b, inst);
  if (Id simpler = simplifyComposite(m, id)) return simpler;
  if (!isVector(m, inst.type)) return {};

  if (inst.op == Op::VectorShuffle) {
    lowerShuffle(b, id);
  } else if (inst.op == Op::CompositeInsert) {
    uint32_t count = componentCount(m, inst.type);
    std::array<uint32_t, kMaxComponents> components{0, 1, 2, 3};
    components[inst.literal(0)] = count;
    reshapeFromTwo(b, id, inst.operand(1), inst.operand(0), {components.data(), count});
  } else if (Ids parts = inst.operands(); isScalar(m, m.typeOf(parts[0])) &&
                                          size_t(std::count(parts.begin(), parts.end(), parts[0])) == parts.size()) {
    m.reshape(id, Op::Splat, {parts[0]});
  }
  return {};
}

Id InsertLowering::operator()(Builder& b, Id insert) {
  Module& m = b.m;
  const Inst& inst = m[insert];
  Id whole = inst.operand(1);
  if (inst.has(Flag::Specialised)) return insertByParts(b, whole, inst.operand(0), inst.literals());

  Id copy = m[whole].op == Op::Load ? m[whole].operand(0) : Id{};
  if (latestLoads_.get(copy) != whole || m[whole].parent != inst.parent) {
    copy = b.variable(inst.type, inst.name);
    if (m[whole].op != Op::Undef) b.store(copy, whole);
  }
  std::vector<Id> indices;
  for (uint32_t index : inst.literals()) indices.push_back(intConstant(m, int32_t(index)));
  b.store(b.chain(copy, indices), inst.operand(0));
  Id load = b.load(copy);
  return latestLoads_[copy] = load;
}

}  // namespace sheen
