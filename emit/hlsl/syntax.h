#pragma once

#include <string>

#include "emit/text/syntax.h"
#include "emit/text/text_buffer.h"
#include "ir/image.h"

namespace sheen::hlsl {

const Syntax& syntax();

// A matrix of C columns of R is floatCxR: HLSL calls each of SPIR-V's columns a row, so m[i] keeps its meaning.
void printNumericType(TextBuffer& out, const Module& m, Id type);
std::string numericTypeName(const Module& m, Id type);

// Whether it is an RW texture or buffer. A subpass input is an ordinary texture.
inline bool isWritable(const ImageType& image) { return image.storage && image.dim != spv::Dim::SubpassData; }
// Whether the shader has a fragment interlock. HLSL orders whole resources instead, so all that are writable are.
bool isRasteriserOrdered(const Module& m);
inline std::string_view writablePrefix(const Module& m) { return isRasteriserOrdered(m) ? "RasterizerOrdered" : "RW"; }
// How many components the texture's element type has.
uint32_t channelCount(const ImageType& image);
std::string textureTypeName(const Module& m, const ImageType& image);

}  // namespace sheen::hlsl
