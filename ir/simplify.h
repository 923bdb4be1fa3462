#pragma once

#include "ir/module.h"

namespace sheen {

// The local rewrites that the builder and the optimiser share. Without fast math, none of them changes a result: not
// even a NaN or the sign of a zero.
//
// Returns another value that equals the instruction, or none. It may instead reshape the instruction in place, and may
// add instructions before it. The instruction must be in a block, with its operands resolved.
Id simplify(Module& m, Id id);

// The part of simplify() that handles constructing, shuffling, inserting and extracting.
Id simplifyComposite(Module& m, Id id);

// The part that handles arithmetic, comparisons and Select.
Id simplifyArithmetic(Module& m, Id id);

}  // namespace sheen
