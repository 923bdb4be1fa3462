#pragma once

#include "ir/module.h"

namespace sheen {

// Reads and verifies a SPIR-V module in the host's byte order. Throws CompileError for anything malformed.
Module readSpirv(Words words);

}  // namespace sheen
