// Front ends take vectors apart and put them together again at every turn. Rather than a rule for each pair of such
// ops, each component is traced to where it really comes from, and the vector is rebuilt from those sources.
#include "ir/analysis/memory.h"
#include "ir/builder.h"
#include "ir/simplify.h"

namespace sheen {
namespace {

constexpr uint32_t kUndefinedComponent = 0xffffffff;
constexpr int kTraceLimit = 32;  // keeps long chains of inserts linear

// A component of a vector, or a scalar value.
struct Lane {
  Id source;
  uint32_t index = 0;
  Id scalar;  // a value that already holds just this component, if the trace passed one
};

struct Lanes {
  std::array<Lane, kMaxComponents> items;
  uint32_t count = 0;

  const Lane* begin() const { return items.data(); }
  const Lane* end() const { return items.data() + count; }
};

// One step towards the source; no source if there is none to take.
[[gnu::always_inline]] inline Lane stepBack(Module& m, Lane lane) {
  const Inst& inst = m[lane.source];
  switch (inst.op) {
    case Op::CompositeExtract:
      if (inst.literalCount() != 1 || !isVector(m, m.typeOf(inst.operand(0)))) return {};
      return {inst.operand(0), inst.literal(0)};
    case Op::CompositeInsert:
      return inst.literal(0) == lane.index ? Lane{inst.operand(0)} : Lane{inst.operand(1), lane.index};
    case Op::VectorShuffle: {
      uint32_t index = inst.literal(lane.index);
      if (index == kUndefinedComponent) return {undefinedValue(m, scalarOf(m, inst.type))};
      uint32_t firstCount = componentCount(m, m.typeOf(inst.operand(0)));
      return index < firstCount ? Lane{inst.operand(0), index} : Lane{inst.operand(1), index - firstCount};
    }
    case Op::CompositeConstruct:
      for (Id part : inst.operands()) {
        uint32_t count = componentCount(m, m.typeOf(part));
        if (lane.index < count) return {part, lane.index};
        lane.index -= count;
      }
      return {};
    case Op::ConstantComposite:
    case Op::Undef: return isVector(m, inst.type) ? Lane{constantPart(m, lane.source, lane.index)} : Lane{};
    default: return {};
  }
}

// Inline, since a call hands a Lane back through memory, which stalls.
[[gnu::always_inline]] inline Lane trace(Module& m, Lane lane) {
  for (int step = 0; step < kTraceLimit; ++step) {
    Lane earlier = stepBack(m, lane);
    if (!earlier.source) break;
    lane = {m.resolve(earlier.source), earlier.index, isVector(m, m.typeOf(lane.source)) ? lane.scalar : lane.source};
  }
  return lane;
}

bool isFromVector(const Module& m, Lane lane) { return isVector(m, m.typeOf(lane.source)); }

// Makes `id` one shuffle, if the lanes come from no more than two vectors.
bool reshapeAsShuffle(Module& m, Id id, const Lanes& lanes) {
  Id first = lanes.items[0].source;
  Id second = first;
  std::array<uint32_t, kMaxComponents> indices{};
  for (uint32_t i = 0; i < lanes.count; ++i) {
    auto [source, index, scalar] = lanes.items[i];
    if (!isFromVector(m, lanes.items[i]) || (source != first && second != first && source != second)) return false;
    if (source != first) second = source;
    indices[i] = source == first ? index : index + componentCount(m, m.typeOf(first));
  }
  m.reshape(id, Op::VectorShuffle, {first, second}, {indices.data(), lanes.count});
  return true;
}

// How many lanes from `start` on come from the same vector.
uint32_t runLength(const Module& m, const Lanes& lanes, uint32_t start) {
  uint32_t end = start + 1;
  if (!isFromVector(m, lanes.items[start])) return 1;
  while (end < lanes.count && lanes.items[end].source == lanes.items[start].source) ++end;
  return end - start;
}

bool isWholeVector(const Module& m, const Lane* run, uint32_t length) {
  if (length != componentCount(m, m.typeOf(run->source))) return false;
  for (uint32_t i = 0; i < length; ++i) {
    if (run[i].source != run->source || run[i].index != i) return false;
  }
  return true;
}

// Makes `id` a constructor with a swizzle for each run of lanes, if that is no more work than what it is now.
void reshapeAsConstruct(Module& m, Id id, const Lanes& lanes) {
  const Inst& inst = m[id];
  // The value that a run already is, or none.
  auto existing = [&](uint32_t start, uint32_t length) {
    const Lane& first = lanes.items[start];
    return isWholeVector(m, &first, length) ? first.source : length == 1 ? first.scalar : Id{};
  };
  size_t runs = 0;
  size_t swizzles = 0;
  for (uint32_t start = 0, length = 0; start < lanes.count; start += length, ++runs) {
    length = runLength(m, lanes, start);
    swizzles += existing(start, length) ? 0 : 1;
  }
  bool joinsOperands = inst.op == Op::CompositeConstruct && runs < inst.operandCount();
  bool replacesTwoInserts = inst.op == Op::CompositeInsert && swizzles == 1 && m[inst.operand(1)].op == inst.op;
  if (swizzles > 0 && !joinsOperands && !replacesTwoInserts) return;

  Builder b(m);
  b.before(id);
  std::array<Id, kMaxComponents> parts;
  for (uint32_t start = 0, length = 0, part = 0; start < lanes.count; start += length) {
    length = runLength(m, lanes, start);
    std::array<uint32_t, kMaxComponents> indices{};
    for (uint32_t i = 0; i < length; ++i) indices[i] = lanes.items[start + i].index;
    Id whole = existing(start, length);
    parts[part++] = whole ? whole : b.swizzle(lanes.items[start].source, {indices.data(), length});
  }
  m.reshape(id, Op::CompositeConstruct, {parts.data(), runs});
}

Id simplifyVector(Module& m, Id id) {
  Id type = m.typeOf(id);
  Lanes lanes{.items = {}, .count = componentCount(m, type)};
  for (uint32_t i = 0; i < lanes.count; ++i) lanes.items[i] = trace(m, {id, i});

  if (isWholeVector(m, lanes.begin(), lanes.count)) return lanes.items[0].source;
  if (std::all_of(lanes.begin(), lanes.end(), [&](Lane lane) { return m[lane.source].op == Op::Constant; })) {
    std::array<Id, kMaxComponents> parts;
    std::transform(lanes.begin(), lanes.end(), parts.begin(), [](Lane lane) { return lane.source; });
    return compositeConstant(m, type, {parts.data(), lanes.count});
  }
  if (!reshapeAsShuffle(m, id, lanes)) reshapeAsConstruct(m, id, lanes);
  return {};
}

Id simplifyExtract(Module& m, Id id) {
  Id value = m[id].operand(0);
  Words path = m[id].literals();
  for (int step = 0; step < kTraceLimit && !path.empty(); ++step) {
    const Inst& source = m[value];
    if (isVector(m, source.type)) {
      Lane lane = trace(m, {value, path[0]});
      if (!isFromVector(m, lane)) return lane.source;
      m.reshape(id, Op::CompositeExtract, {lane.source}, {lane.index});
      return {};
    }
    size_t consumed = 1;
    if (isConstant(m, value) || source.op == Op::Undef) {
      value = constantPart(m, value, path[0]);
    } else if (source.op == Op::CompositeConstruct && source.operandCount() == partCount(m, source.type)) {
      value = source.operand(path[0]);
    } else if (source.op == Op::Load && holdsHandle(m, source.type) && isReadOnly(m, source.operand(0))) {
      Builder b(m);
      value = b.load(b.before(id).partAddress(source.operand(0), path[0]));
    } else if (source.op == Op::CompositeInsert) {
      Words written = source.literals();
      auto [read, write] = std::mismatch(path.begin(), path.end(), written.begin(), written.end());
      bool insideWritten = write == written.end();
      if (!insideWritten && read == path.end()) break;
      value = source.operand(insideWritten ? 0 : 1);
      consumed = insideWritten ? written.size() : 0;
    } else {
      break;
    }
    value = m.resolve(value);
    path = path.subspan(consumed);
  }
  if (path.empty()) return value;
  if (value != m[id].operand(0)) m.reshape(id, Op::CompositeExtract, {value}, path);
  return {};
}

Id simplifyConstruct(Module& m, const Inst& construct) {
  Ids parts = construct.operands();
  if (parts.empty() || parts.size() != partCount(m, construct.type)) return {};
  if (std::all_of(parts.begin(), parts.end(), [&](Id part) { return isConstant(m, part); })) {
    return compositeConstant(m, construct.type, parts);
  }
  // Every part of one value, in order, is that value.
  Id whole = m[parts[0]].op == Op::CompositeExtract ? m[parts[0]].operand(0) : Id{};
  if (m.typeOf(whole) != construct.type) return {};
  for (uint32_t i = 0; i < parts.size(); ++i) {
    const Inst& part = m[parts[i]];
    bool isOwnPart = part.op == Op::CompositeExtract && part.literalCount() == 1 && part.literal(0) == i;
    if (!isOwnPart || part.operand(0) != whole) return {};
  }
  return whole;
}

}  // namespace

Id simplifyComposite(Module& m, Id id) {
  const Inst& inst = m[id];
  if (inst.op == Op::CompositeExtract) return simplifyExtract(m, id);
  if (isVector(m, inst.type)) return simplifyVector(m, id);
  return inst.op == Op::CompositeConstruct ? simplifyConstruct(m, inst) : Id{};
}

}  // namespace sheen
