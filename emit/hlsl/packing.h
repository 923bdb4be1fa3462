// How HLSL packs a cbuffer: in rows of 16 bytes. A scalar or vector never straddles a row; a struct, an array element
// and a matrix's vector each start one.
#pragma once

#include "ir/layout.h"

namespace sheen::hlsl {

constexpr uint32_t kRowBytes = 16;
constexpr uint32_t kMostRows = 4096;

// How many floats must be declared before a member of a struct.
using Padding = IdMap<uint32_t>;

// Whether declaring the variable's block puts everything at its offset, given packoffset on the members of a single
// block and `padding`, which this adds to, elsewhere.
bool fitsConstantBuffer(const Module& m, Id variable, Padding& padding);

// One past the last byte. An array whose length is not fixed counts as `unknownLength` elements.
uint64_t extentOf(const Module& m, Layout layout, uint32_t unknownLength);

std::vector<Id> membersByOffset(const Module& m, Id structure);

}  // namespace sheen::hlsl
