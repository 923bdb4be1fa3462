#pragma once

#include <string>

#include "emit/hlsl/requirements.h"
#include "ir/module.h"

namespace sheen::hlsl {

// A stage variable, as a member of the struct that main takes or returns.
struct Field {
  Id variable;
  std::string semantic;
};

struct StageInterface {
  std::vector<Field> inputs;
  std::vector<Field> outputs;
  Id helperLane;  // the HelperInvocation variable, which is spelled as a call
};

// Gives every input and output a semantic. A built-in whose system value has another type or meaning becomes a private
// variable, converted at the start or the end of main. If there are outputs, main returns `output`.
StageInterface buildStageInterface(Module& m, Requirements& needs);

bool interpolatesInputs(const Module& m);
// Only main's own parameter can be interpolated or read at a vertex, and not the copy that other functions see.
bool needsInputsInMain(const Module& m);

// The variable for a built-in input, made if the module has none.
Id builtInInput(Module& m, spv::BuiltIn builtIn, Id type);

}  // namespace sheen::hlsl
