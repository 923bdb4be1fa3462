#pragma once

#include <functional>

namespace sheen {

// glslang recurses once for each operator of an expression, which the caller's stack may not survive. This runs `work`
// on a thread whose stack holds all that the limits on source allow, and throws what it throws.
void runOnDeepStack(const std::function<void()>& work);

}  // namespace sheen
