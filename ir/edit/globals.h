#pragma once

#include "ir/module.h"

namespace sheen {

// Takes the globals for which `unwanted` holds off the module's list and out of every entry point's interface.
template <class Unwanted>
void removeGlobals(Module& m, Unwanted unwanted) {
  if (std::erase_if(m.globals, unwanted) == 0) return;
  for (Id entryPoint : m.entryPoints) {
    std::vector<Id> operands = Ids(m[entryPoint].operands()).copy();
    operands.erase(std::remove_if(operands.begin() + 1, operands.end(), unwanted), operands.end());
    m.setOperands(entryPoint, operands);
  }
}

// Which globals the functions mention.
inline IdMap<bool> findUsedGlobals(const Module& m) {
  IdMap<bool> used(m.idBound());
  forEachInstruction(m, [&](Id id) {
    for (Id operand : m[id].operands()) used[operand] = true;
  });
  return used;
}

// Leaves only this entry point, the functions that it reaches, and the globals that are not another's alone.
void keepOnlyEntryPoint(Module& m, Id entryPoint);

}  // namespace sheen
