#pragma once

#include "ir/analysis/cfg.h"

namespace sheen {

// Of the operands from `first` on, removes those for whose place among them `unwanted` holds.
template <class Unwanted>
void dropOperands(Module& m, Id holder, size_t first, Unwanted unwanted) {
  std::span<Id> operands = m[holder].operands();
  size_t kept = first;
  for (size_t i = first; i < operands.size(); ++i) {
    if (!unwanted(i - first)) operands[kept++] = operands[i];
  }
  if (kept < operands.size()) m.setOperands(holder, Ids(operands.first(kept)));
}

// Removes the block's parameters for which `unwanted` holds, along with their arguments.
template <class Unwanted>
void removeParameters(Module& m, const Cfg& cfg, Id block, Unwanted unwanted) {
  Ids parameters = parametersOf(m, block);
  if (std::none_of(parameters.begin(), parameters.end(), unwanted)) return;
  auto isUnwanted = [&](size_t i) { return unwanted(parameters[i]); };
  for (Id source : cfg.predecessors(block)) {
    dropOperands(m, terminatorOf(m, source), firstArgument(m[terminatorOf(m, source)]), isUnwanted);
  }
  dropOperands(m, block, 0, isUnwanted);
}

inline void removeReplacedParameters(Module& m, const Cfg& cfg, Id block) {
  removeParameters(m, cfg, block, [&](Id parameter) { return m[parameter].op == Op::Alias; });
}

}  // namespace sheen
