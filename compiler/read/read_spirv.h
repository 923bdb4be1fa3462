#pragma once

#include "ir/module.h"

namespace sheen {

// Reads and verifies a SPIR-V module in the host's byte order. Throws CompileError for anything malformed.
Module readSpirv(Words words);

// For a front end whose output needs mending: the caller must verify and order the functions. Vectors and matrices
// that SPIR-V does not allow (of one part, or matrices of integers) become arrays.
Module readUnverifiedSpirv(Words words);

}  // namespace sheen
