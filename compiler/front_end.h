#pragma once

#include "compiler/diagnostic.h"
#include "compiler/source.h"
#include "ir/opt/pipeline.h"

namespace sheen {

// GLSL or HLSL to a verified module with line numbers, optimised no more than it takes to make it legal.
// `text` is the file `name` in `files`, to which the includes are added.
Result<Module> compileSource(const std::string& name, const std::string& text, const SourceOptions& options,
                             SourceFiles& files, const PassObserver& afterPass);

// The text with its includes and macros expanded.
Result<std::string> preprocessSource(const std::string& name, const std::string& text, const SourceOptions& options,
                                     SourceFiles& files);

std::string frontEndVersion();

}  // namespace sheen
