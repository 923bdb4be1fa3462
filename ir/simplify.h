#pragma once

#include "ir/module.h"

namespace sheen {

// The local rewrites that the builder and the optimiser share. None of them changes a result, not even a NaN or the
// sign of a zero.
//
// Returns another value that equals the instruction, or none. It may instead reshape the instruction in place, and may
// add instructions before it. The instruction must be in a block, with its operands resolved.
Id simplify(Module& m, Id id);

// The part of simplify() that handles constructing, shuffling, inserting and extracting.
Id simplifyComposite(Module& m, Id id);

// What the op's row makes of constant operands, or none.
Id foldConstants(Module& m, Op op, Id type, Ids operands);

}  // namespace sheen
