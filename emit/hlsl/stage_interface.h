#pragma once

#include <string>

#include "emit/hlsl/requirements.h"
#include "ir/module.h"

namespace sheen::hlsl {

// A stage variable, as a member of a struct that main takes or gives. One with an element for each vertex or primitive
// is decorated PerVertexKHR, and its array goes around the struct.
struct Field {
  Id variable;
  std::string semantic;
};

struct Signature {
  std::string_view type;
  std::string_view instance;
  std::vector<Field> fields;
};

constexpr std::string_view kInput = "input";
constexpr std::string_view kOutput = "output";
constexpr std::string_view kPrimitiveOutput = "primitiveOutput";

// A variable that is a parameter of main.
struct Parameter {
  std::string_view qualifier;
  Id variable;
};

struct StageInterface {
  Signature inputs{"StageInput", kInput};
  Signature outputs{"StageOutput", kOutput};
  Signature perPatch{"PatchConstants", "patchConstants"};
  Signature perPrimitive{"PrimitiveOutput", kPrimitiveOutput};
  // In a stage whose inputs are vertices, each of its other system values is a parameter.
  std::vector<Field> systemValues;
  std::vector<Parameter> parameters;
  // Inputs that are spelled as a call.
  std::vector<std::pair<Id, std::string>> calls;

  // What only some stages have.
  uint32_t inputVertices = 0;
  std::string attributes;           // of main, a line each
  std::string signatureParameters;  // where they are other than `StageInput input`
  Id patchFunction;
};

// Gives every input and output a semantic. A built-in whose system value has another type or meaning becomes a private
// variable, converted at the start of main or where outputs are handed over.
StageInterface buildStageInterface(Module& m, Requirements& needs);

// A rule for an access to an input or output, whose field may be wider than it was or lie in an array of structs.
Id lowerStageAccess(Builder& b, Id id);

bool interpolatesInputs(const Module& m);
// The functions that use what only main has: an input that is interpolated, a stream, a payload and the like.
IdMap<bool> findFunctionsBoundToMain(const Module& m);

}  // namespace sheen::hlsl
