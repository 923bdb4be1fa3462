#pragma once

#include "emit/options.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace sheen::cli {

// The flags that docs/targets.md describes. Parsing fills in `options`, and throws UsageError.
void addControls(CLI::App& app, EmitOptions& options);

}  // namespace sheen::cli
