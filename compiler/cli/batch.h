#pragma once

#include "compiler/cli/options.h"

namespace sheen::cli {

// Runs every job on all cores, and returns whether all succeeded. With --watch it does not return.
bool runBatch(const Options& options);

}  // namespace sheen::cli
