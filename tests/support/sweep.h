// Takes one input to every target, at -O0 and -O, and asks the judges.
#pragma once

#include "compiler/compiler.h"
#include "tests/support/tally.h"

namespace sheen::test {

struct SweepInput {
  std::string name;
  std::string bytes;  // source or SPIR-V
  SourceOptions source;
  spv::ExecutionModel stage = spv::ExecutionModel::Vertex;
  std::vector<Target::Language> languages = {Target::Language::Spirv, Target::Language::Glsl, Target::Language::Hlsl,
                                             Target::Language::Msl};
  // Whether refusing a language in every version is a failure. It is asked only after a refusal.
  std::function<bool(Target::Language)> mustReach = [](Target::Language) { return true; };
  // False for a module that the installed spirv-val rejects as it is, and so cannot judge.
  bool isValid = true;
};

// The IR is verified after each pass, and its text must parse back to the same text. Every output must be accepted by
// its judge, and be the same when made a second time. Outcomes are named like "glsl -O0: accepted".
Findings sweep(const SweepInput& input);

}  // namespace sheen::test
