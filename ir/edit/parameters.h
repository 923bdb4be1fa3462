#pragma once

#include "ir/analysis/cfg.h"

namespace sheen {

// Removes the block's parameters for which `unwanted` holds, along with their arguments.
template <class Unwanted>
void removeParameters(Module& m, const Cfg& cfg, Id block, Unwanted unwanted) {
  Ids parameters = parametersOf(m, block);
  if (std::none_of(parameters.begin(), parameters.end(), unwanted)) return;
  auto filter = [&](Id holder, size_t first) {
    std::span<Id> operands = m[holder].operands();
    size_t kept = first;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (!unwanted(parameters[i])) operands[kept++] = operands[first + i];
    }
    m.setOperands(holder, Ids(operands.first(kept)));
  };
  for (Id source : cfg.predecessors(block)) filter(terminatorOf(m, source), firstArgument(m[terminatorOf(m, source)]));
  filter(block, 0);
}

inline void removeReplacedParameters(Module& m, const Cfg& cfg, Id block) {
  removeParameters(m, cfg, block, [&](Id parameter) { return m[parameter].op == Op::Alias; });
}

}  // namespace sheen
