// Stages that are compiled together. docs/targets.md says what that changes.
#pragma once

#include "compiler/compiler.h"

namespace sheen {

struct LinkedStage {
  Shader shader;
  EmitOptions options;
};

// Changes the stages, given in any order, so that emitting each with its options for `target` gives one slot table and
// one layout of varyings. Returns the errors, after which the stages are of no further use.
std::vector<Diagnostic> link(std::span<LinkedStage> stages, Target target);

}  // namespace sheen
