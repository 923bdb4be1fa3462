// Passes for shader model 5, whose compiler, FXC, rejects or miscompiles some of what dxc takes.
#pragma once

#include "emit/hlsl/requirements.h"
#include "ir/module.h"

namespace sheen::hlsl {

// fxc_resources.cpp: tells `needs` of what shader model 5.0 or 5.1 lacks. Runs before images and buffers are lowered.
void findNeedsAboveModel5(const Module& m, Requirements& needs);

// fxc_flow.cpp
// Needs 6.0 for a barrier in control flow that FXC takes to vary between threads, and marks [loop] each loop that has a
// derivative and that FXC cannot count. Drops [branch] and [flatten], which are errors where they cannot be obeyed.
void fitControlFlow(Module& m, Requirements& needs);

// fxc_switches.cpp: FXC takes no fall-through and no `continue` in a switch, and miscompiles one that has a single body
// or lies in a loop. So each becomes a row of Ifs inside a Once.
void expandSwitches(Module& m);

// fxc_stores.cpp: FXC cannot store through a variable index into a vector, a matrix or an array inside a struct.
void expandIndexedStores(Module& m);

}  // namespace sheen::hlsl
