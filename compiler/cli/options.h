#pragma once

#include <stdexcept>

#include "compiler/compiler.h"

namespace sheen::cli {

// A command line that makes no sense: exit code 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Options {
  std::vector<std::string> inputs;
  std::vector<Target> targets;
  std::string output;
  bool namesEachOutput = false;  // -c
  bool hidesWarnings = false;
  bool failsOnWarnings = false;
  unsigned jobs = 0;  // 0: one for each core
  bool verifies = false;
  bool timesPasses = false;
  std::vector<std::string> dumpsAfter;
  LoadOptions load;
  std::vector<Specialisation> specialisations;
  EmitOptions emit;
};

// Returns nothing if it has answered --help or --version.
std::optional<Options> parseOptions(std::vector<std::string> arguments);

}  // namespace sheen::cli
