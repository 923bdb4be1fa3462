#pragma once

#include <string>

#include "emit/text/syntax.h"
#include "emit/text/text_buffer.h"
#include "ir/image.h"

namespace sheen::glsl {

const Syntax& syntax();

// Whether a global of OpenGL source can keep this name. It may hide a function, as it did there.
bool canKeepInOpenGl(std::string_view name);

// A scalar, vector or matrix.
void printNumericType(TextBuffer& out, const Module& m, Id type);
std::string numericTypeName(const Module& m, Id type);

// Such as `isampler2DArray`, where `kind` is "sampler".
std::string imageTypeName(const Module& m, const ImageType& image, std::string_view kind);
// Empty for Unknown.
std::string_view formatName(spv::ImageFormat format);

}  // namespace sheen::glsl
