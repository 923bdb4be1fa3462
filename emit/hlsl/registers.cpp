#include "emit/hlsl/registers.h"

#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/semantics.h"

namespace sheen::hlsl {
namespace {

SlotClass classOf(const Module& m, Id resource) {
  return SlotClass(size_t(SlotClass::B) + kRegisterClasses.find(registerClass(m, resource)));
}

// Direct3D 11 has no spaces, and a pixel shader's render targets take the first of its `u` registers.
auto place(Module& m, List<SlotRequest> requests, const StageInterface& stage, Requirements& needs) {
  if (!needs.hasOnlyTables()) return needs.context.slots.placeInSpaces(m, requests);
  uint32_t targets = 0;
  for (const Field& field : stage.outputs.fields) {
    if (field.semantic.starts_with("SV_Target")) targets = std::max(targets, splitSemantic(field.semantic).index + 1);
  }
  return needs.context.slots.placeInTables(
      m, requests, {{SlotClass::B, 14}, {SlotClass::T, 128}, {SlotClass::S, 16}, {SlotClass::U, 64, targets}});
}

// What shader model 5.0 cannot declare is in the way only if it is used.
void dropUndeclarable(Module& m) {
  IdMap<bool> isUsed = findUsedGlobals(m);
  removeGlobals(m, [&](Id global) {
    if (isUsed.get(global) || m[global].op != Op::Variable || !isResource(m, global)) return false;
    return sourceRegisterOf(m, global).value_or(SourceRegister{}).space != 0 ||
           (registerClass(m, global) == 'b' && isArray(m, storedType(m, global)));
  });
}

}  // namespace

bool isReadOnlyBuffer(const Module& m, Id variable) {
  return appliesThroughout(m, variable, spv::Decoration::NonWritable);
}

IdMap<Register> assignRegisters(Module& m, const StageInterface& stage, Requirements& needs) {
  if (needs.hasOnlyTables()) dropUndeclarable(m);
  std::vector<SlotRequest> requests;
  requests.reserve(m.globals.size());
  for (Id global : m.globals) {
    if (m[global].op == Op::Variable && isResource(m, global))
      requests.push_back({global, classOf(m, global), elementCount(m, global)});
  }
  IdMap<Register> registers;
  for (const auto& [variable, slot, isMoved, isTable] : place(m, requests, stage, needs))
    registers[variable] = {nameOf(slot.kind)[0], isMoved, slot.index, slot.space};
  return registers;
}

}  // namespace sheen::hlsl
