#include "ir/decorations.h"

#include "ir/types.h"

namespace sheen {

void decorate(Module& m, Id target, spv::Decoration kind) {
  if (!hasDecoration(m, target, kind)) attachDecoration(m, target, m.create(Op::Decorate, {}, {}, {uint32_t(kind)}));
}

void decorate(Module& m, Id target, spv::Decoration kind, uint32_t value) {
  removeDecoration(m, target, kind);
  attachDecoration(m, target, m.create(Op::Decorate, {}, {}, {uint32_t(kind), value}));
}

void removeDecoration(Module& m, Id target, spv::Decoration kind) {
  Id unwanted = findDecoration(m, target, kind);
  if (!unwanted) return;
  // Lists are shared, so what comes before the unwanted one is copied.
  Id old = std::exchange(m[target].decorations, m[unwanted].next);
  for (; old != unwanted; old = m[old].next) attachDecoration(m, target, m.duplicate(old));
}

bool appliesThroughout(const Module& m, Id variable, spv::Decoration kind) {
  if (hasDecoration(m, variable, kind)) return true;
  Id block = innermostElement(m, storedType(m, variable));
  if (!isStruct(m, block) || members(m, block).empty()) return false;
  Ids all = members(m, block);
  return std::all_of(all.begin(), all.end(), [&](Id member) { return hasDecoration(m, member, kind); });
}

}  // namespace sheen
