// Which loops stand between an instruction and a constant operand.
#pragma once

#include "ir/analysis/cfg.h"

namespace sheen {

// An operand that Vulkan wants constant and that is not, such as a sample's offset; or none.
Id findOperandThatMustBeConstant(const Module& m, const Inst& inst);

struct LoopIndexing {
  // Loops whose counters reach such an operand, or an index into a local array of handles.
  std::vector<Id> required;
  // For each local array that only loop counters keep in memory, those loops.
  std::vector<std::vector<Id>> byArray;
};

LoopIndexing findLoopIndexing(const Module& m, const Cfg& cfg);

}  // namespace sheen
