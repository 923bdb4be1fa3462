#include "emit/msl/passed_globals.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/edit/globals.h"

namespace sheen::msl {

PassedGlobals::PassedGlobals(Module& m, const Stage& stage, List<PlacedResource> slots) : ranges_(m.idBound()) {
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
  for (const PlacedResource& slot : slots) lastTaker[slot.variable] = m.functions.back();
  removeGlobals(m, [&](Id global) { return m[global].op == Op::Variable && !lastTaker[global]; });
}

}  // namespace sheen::msl
