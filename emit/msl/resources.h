#pragma once

#include "emit/context.h"

namespace sheen::msl {

// By class and index, and those in argument buffers last, by buffer and id. Each such buffer is a variable at
// kWholeSet.
std::vector<PlacedResource> placeResources(Module& m, EmitContext& context);

inline bool isArgumentBuffer(const Module& m, Id variable) { return bindingPointOf(m, variable).binding == kWholeSet; }

// Such an array may be a table, which only its own variable can stand for.
bool passesResourceArray(const Module& m, Id call);

// A buffer in a table or an argument buffer, and its index among the host's sizes.
using SizeIndices = std::vector<std::pair<Id, uint32_t>>;

// Reads each buffer's size from the host values, at the index of its slot. The others that are asked about follow
// from 32, in the order of `slots`, and an unbounded array last.
SizeIndices lowerArrayLengths(Module& m, List<PlacedResource> slots, HostValues& hostValues);

}  // namespace sheen::msl
