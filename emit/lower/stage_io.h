// Stage inputs and outputs for targets that list them in a struct.
#pragma once

#include <functional>

#include "ir/builder.h"

namespace sheen {

// Each list holds the user's variables by Location and Index, unused ones too, and then the built-ins.
struct StageIo {
  std::vector<Id> inputs;
  std::vector<Id> outputs;
};

// Leaves one scalar or vector variable for each location, decorated with its Location and with whatever Index,
// interpolation and Invariant applied to it. Variables that shared a location through Component become one vector.
// Built-ins keep their types, and a PerVertexKHR input stays an array over the vertices.
//
// It runs storeOutputInitialisers() and splitBuiltInBlocks() itself, and needs simplifyCalls() to have run.
StageIo flattenStageIo(Module& m);
// Only the flattening, and only of the variables that `wanted` picks.
void flattenStageVariables(Module& m, const std::function<bool(Id variable)>& wanted);

// Gives a scalar or vector, or an array of them, at least that many components. Its accesses are left as they are.
void widenVariable(Module& m, Id variable, uint32_t components);
// A rule for a load or interpolation of what has been widened.
Id narrowRead(Builder& b, Id read);

// Drops the variable's decorations too.
void changeStorage(Module& m, Id variable, spv::StorageClass storage);
// Turns a stage variable into a private one without decorations. The caller then fills it in at atEntry(), or reads it
// before each of entryReturns().
inline void makePrivate(Module& m, Id variable) { changeStorage(m, variable, spv::StorageClass::Private); }
Builder atEntry(Module& m);
std::vector<Id> entryReturns(const Module& m);
// The same, but a geometry shader's outputs count each time that it emits a vertex.
std::vector<Id> outputHandOvers(const Module& m);

}  // namespace sheen
