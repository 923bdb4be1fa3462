#pragma once

#include "compiler/diagnostic.h"
#include "compiler/source.h"

namespace sheen {

// GLSL or HLSL to SPIR-V with line numbers, unoptimised. From HLSL it may not be legal yet: see legalise().
// `text` is the file `name` in `files`, to which the includes are added.
Result<std::vector<uint32_t>> compileSource(const std::string& name, const std::string& text, SourceLanguage language,
                                            const SourceOptions& options, SourceFiles& files);

}  // namespace sheen
