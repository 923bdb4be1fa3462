#pragma once

#include "compiler/target.h"
#include "ir/module.h"

namespace sheen {

// Fails, in terms of `reader`, unless each input that it uses has an output of its type in `writer`, the stage before.
// Then makes the two agree in whatever else the target compares. `strips` removes the outputs that are not read.
void linkVaryings(Module& writer, std::string_view writerName, Module& reader, Target target, bool strips);

}  // namespace sheen
