// Moves stage variables out of structs and into them. Arrays around a struct stay around each of its members, so an
// index that is known only at run time needs no copy.
#pragma once

#include <functional>

#include "ir/module.h"

namespace sheen {

bool isStageVariable(const Module& m, Id id);

// A vertex attribute or a colour output.
bool facesHost(const Module& m, Id variable);

// Whether a stage variable's outermost array has an element for each vertex or primitive, and so takes no locations.
bool isArrayedOverVertices(const Module& m, Id variable);

// Each stage variable that `wanted` picks, and that holds structs, becomes a variable for each member, and those are
// offered in turn. Built-in members that are not used are dropped. Needs simplifyCalls() to have run.
void splitStageStructs(Module& m, const std::function<bool(Id variable)>& wanted);

// Replaces globals of one storage class by the members of a new block, which it returns. `isArrayed`: their outermost
// array goes around the block.
Id gatherIntoBlock(Module& m, Ids variables, std::string_view blockName, bool isArrayed);

// How many locations a value of the type takes.
uint32_t locationCount(const Module& m, Id type);

}  // namespace sheen
