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

// Copies a function for the calls whose constant arguments fold half of it away.
void cloneFunctions(Module& m);

// A private global that only one function uses becomes its local variable, if that function runs only once.
void localisePrivateGlobals(Module& m);

enum class Variables : uint8_t { All, HoldingHandles };

// Scalar replacement: a local struct or array that is only indexed by constants becomes a variable for each part.
void splitAggregates(Module& m, Variables which = Variables::All);
// Where a variable is stored to once, its loads take that value.
void forwardSingleStores(Module& m);
// mem2reg: local variables become values and block parameters.
void promoteVariables(Module& m, Variables which = Variables::All);

// Sparse conditional constant propagation, across calls and through private memory.
void propagateConstants(Module& m);
// Decides comparisons, and cheapens divisions, by the ranges of integers.
void propagateRanges(Module& m);
// Unrolls the loops that ask for it, that must, or that are small and keep an array in memory.
void unrollLoops(Module& m);
// simplify(), with repeated values, redundant loads and dead stores removed.
void numberValues(Module& m);
// Removes the work that goes into vector components that nothing reads.
void trimVectors(Module& m);
// Turns cheap Ifs into Selects.
void convertIfs(Module& m);
// simplify() on every instruction.
void simplifyInstructions(Module& m);
// Removes what no effect depends on: values, parameters, results, constructs, and variables that are only written.
void removeDeadCode(Module& m);
// Folds constant conditions, removes loops that never repeat, trivial parameters and needless Onces, and
// merges blocks.
void cleanUpControlFlow(Module& m);

}  // namespace sheen
