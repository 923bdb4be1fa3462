#pragma once

#include <filesystem>

#include "compiler/cli/options.h"

namespace sheen::cli {

// One input, with one value of each permuted macro. A path of "-" is standard output, and an empty one is not written.
struct Job {
  std::string input;
  std::string stem;  // such as "pbr.frag.SHADOWS-1"
  api::Flags defines;
  std::vector<std::filesystem::path> outputs;      // for each target, or one for all
  std::vector<std::filesystem::path> reflections;  // for each target
  std::filesystem::path depfile;
};

// Throws UsageError if two outputs would be the same file, or if one is an input.
std::vector<Job> planJobs(const Options& options);

}  // namespace sheen::cli
