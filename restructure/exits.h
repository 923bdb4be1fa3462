#pragma once

#include "ir/module.h"

namespace sheen {

enum class ExitStyle : uint8_t {
  // A loop's break and continue may also leave a Switch or Once.
  Spirv,
  // As in C, only `continue` may leave a `switch`; and a continue part must fit in a `for` header.
  Text,
};

// Gives every loop a continue part that the style can express. A part that cannot stay moves into the body: copied to
// each `continue` if it is small and not convergent, otherwise after a Once that those leave. For text, it also puts
// each counter's update in the continue part.
void lowerContinueParts(Module& m, ExitStyle style);

// Turns a jump out of several constructs into a jump out of each, with a flag to say that it goes on.
// Returns whether there was any. Case labels are left empty, whatever earlier lowering put in them.
bool lowerExits(Module& m, ExitStyle style);

}  // namespace sheen
