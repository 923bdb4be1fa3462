// Each pass is one file in this folder. It takes a valid module and leaves one, whatever ran before it.
#pragma once

#include <functional>

#include "ir/module.h"

namespace sheen {

// Inlines the calls that `wanted` picks, callees first, and drops the functions that are no longer called.
void inlineCalls(Module& m, const std::function<bool(Id call)>& wanted);
// Inlines what is called once, is small, or asks for it.
void inlineWorthwhileCalls(Module& m);

// Turns the pointer parameters that front ends make for plain `in` parameters back into values.
void passByValue(Module& m);

// A private global that only an entry point's function uses becomes its local variable.
void localisePrivateGlobals(Module& m);

enum class Variables : uint8_t { All, HoldingHandles };

// Scalar replacement: a local struct or array that is only indexed by constants becomes a variable for each part.
void splitAggregates(Module& m, Variables which = Variables::All);
// mem2reg: local variables become values and block parameters.
void promoteVariables(Module& m, Variables which = Variables::All);

// Sparse conditional constant propagation. cleanUpControlFlow() then removes the edges that are never taken.
void propagateConstants(Module& m);
// simplify() on every instruction.
void simplifyInstructions(Module& m);
// Removes what no effect depends on: values, parameters, and variables that are only written.
void removeDeadCode(Module& m);
// Folds constant and empty conditions, removes loops that never repeat, trivial parameters and needless Onces, and
// merges blocks.
void cleanUpControlFlow(Module& m);

}  // namespace sheen
