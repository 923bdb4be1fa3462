#include "emit/hlsl/registers.h"

#include "emit/hlsl/syntax.h"
#include "ir/decorations.h"
#include "ir/types.h"

namespace sheen::hlsl {
namespace {

using spv::StorageClass;

SlotClass classOf(const Module& m, Id resource) {
  Id type = innermostElement(m, storedType(m, resource));
  switch (storageAt(m, resource)) {
    case StorageClass::StorageBuffer: return isReadOnlyBuffer(m, resource) ? SlotClass::T : SlotClass::U;
    case StorageClass::UniformConstant:
      if (m[type].op == Op::TypeSampler) return SlotClass::S;
      return m[type].op == Op::TypeImage && isWritable(imageType(m, type)) ? SlotClass::U : SlotClass::T;
    default: return SlotClass::B;
  }
}

}  // namespace

bool isReadOnlyBuffer(const Module& m, Id variable) {
  return appliesThroughout(m, variable, spv::Decoration::NonWritable);
}

IdMap<Register> assignRegisters(Module& m, SlotTable& slots) {
  std::vector<SlotRequest> requests;
  requests.reserve(m.globals.size());
  for (Id global : m.globals) {
    if (m[global].op == Op::Variable && isResource(m, global))
      requests.push_back({global, classOf(m, global), elementCount(m, global)});
  }
  IdMap<Register> registers;
  for (const auto& [variable, slot, isMoved] : slots.placeInSpaces(m, requests))
    registers[variable] = {nameOf(slot.kind)[0], slot.index, slot.space, isMoved};
  return registers;
}

}  // namespace sheen::hlsl
