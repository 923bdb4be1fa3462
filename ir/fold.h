// What an instruction gives for constant operands. The result has the same bits on every host.
#pragma once

#include "ir/module.h"

namespace sheen {

// `operands` stand in for the instruction's own. None unless all are constants and the result is beyond doubt.
Id foldConstants(Module& m, const Inst& inst, Ids operands);

// Whether each component of the result depends only on the same component of each vector operand.
bool isComponentwise(const Module& m, const Inst& inst);

// One component of such an instruction. An operand may be a CompositeConstruct with a part for each component.
Id foldComponent(Module& m, const Inst& inst, Ids operands, uint32_t component);

}  // namespace sheen
