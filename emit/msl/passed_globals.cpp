#include "emit/msl/passed_globals.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/edit/globals.h"
#include "ir/image.h"

namespace sheen::msl {
namespace {

// Whether every version of Metal has the type.
bool isBasic(const Module& m, Id type) {
  switch (m[type].op) {
    case Op::TypeSampler: return true;
    case Op::TypeImage: {
      ImageType image = imageType(m, type);
      return image.dim <= spv::Dim::Cube && !image.multisampled && bitWidth(m, image.texel) <= 32;
    }
    case Op::TypeStruct:
      return std::ranges::all_of(members(m, type), [&](Id member) { return isBasic(m, m.typeOf(member)); });
    case Op::TypeArray: return partCount(m, type) != 0 && isBasic(m, partType(m, type));
    case Op::TypeRuntimeArray: return isBasic(m, partType(m, type));
    default: return isScalar(m, scalarOf(m, type)) && bitWidth(m, type) <= 32;
  }
}

}  // namespace

PassedGlobals::PassedGlobals(Module& m, const Stage& stage, std::vector<PlacedResource>& slots) : ranges_(m.idBound()) {
  IdMap<Id> lastTaker(m.idBound());
  for (Id function : m.functions) {
    size_t start = all_.size();
    forEachInstruction(m, function, [&](Id id) {
      if (m[id].op == Op::FunctionCall) {
        std::vector<Id> operands = Ids(m[id].operands()).copy();
        std::ranges::copy(of(calleeOf(m[id])), std::back_inserter(operands));
        m.setOperands(id, operands);
      }
      for (Id operand : m[id].operands()) {
        if (!isGlobalVariable(m, operand)) continue;
        Id global = stage.holderOf(operand);
        if (std::exchange(lastTaker[global], function) != function) all_.push_back(global);
      }
    });
    std::ranges::sort(std::span(all_).subspan(start), {}, &Id::index);
    ranges_[function] = {start, all_.size() - start};
  }
  for (const Stage::Field& parameter : stage.parameters) lastTaker[parameter.variable] = m.functions.back();
  std::erase_if(slots, [&](const PlacedResource& slot) {
    Id type = storedType(m, slot.variable);
    return !lastTaker[slot.variable] && !isBasic(m, slot.isTable ? innermostElement(m, type) : type);
  });
  for (const PlacedResource& slot : slots) lastTaker[slot.variable] = m.functions.back();
  removeGlobals(m, [&](Id global) { return m[global].op == Op::Variable && !lastTaker[global]; });
}

}  // namespace sheen::msl
