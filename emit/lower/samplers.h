// For languages in which a texture and its sampler are always two objects.
#pragma once

#include "ir/module.h"

namespace sheen {

// Each combined variable or parameter keeps its id and becomes the texture. Its sampler follows it in the same list,
// with the same decorations and "_sampler" after the name. Afterwards there is no Image op, and whatever samples takes
// a SampledImage instruction of its own function. Returns, for each sampler variable that it made, the texture.
IdMap<Id> splitCombinedSamplers(Module& m);

// The variable or parameter that a texture or sampler, or its address, comes from.
Id resourceOf(const Module& m, Id handle);

struct Sampling {
  bool withComparison = false;
  bool withoutComparison = false;
};

enum class ComparisonIsPartOf : uint8_t { Texture, Sampler };

// How each texture and sampler, variable or parameter, is sampled, going by its uses alone: an image type's own word on
// depth is not reliable. Comparing is part of one of the two's type, so a call is inlined if it passes one that
// compares to a parameter that does not. Combined samplers must be split already.
IdMap<Sampling> inferComparisons(Module& m, ComparisonIsPartOf typed);

}  // namespace sheen
