#include "emit/hlsl/registers.h"

#include "ir/decorations.h"
#include "ir/semantics.h"

namespace sheen::hlsl {
namespace {

SlotClass classOf(const Module& m, Id resource) {
  return SlotClass(size_t(SlotClass::B) + kRegisterClasses.find(registerClass(m, resource)));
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
  for (const auto& [variable, slot, isMoved, isTable] : slots.placeInSpaces(m, requests))
    registers[variable] = {nameOf(slot.kind)[0], slot.index, slot.space, isMoved};
  return registers;
}

}  // namespace sheen::hlsl
