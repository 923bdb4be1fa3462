#pragma once

#include "compiler/cli/options.h"

namespace sheen::cli {

// For each input, a path for each target; "-" is standard output. Throws UsageError if two would be the same file, or
// if one is an input.
std::vector<std::vector<std::filesystem::path>> planOutputs(const Options& options);

// The file appears whole or not at all. Throws std::system_error.
void writeOutput(const std::filesystem::path& path, std::string_view bytes);

}  // namespace sheen::cli
