#pragma once

#include <functional>

namespace sheen {

// glslang recurses once for each operator of an expression, which the caller's stack may not survive. This runs `work`
// on a stack that holds all that the limits on source allow, and throws what it throws.
//
// Switching stacks is far cheaper than starting a thread. But a host's run-time system may check which stack it is on,
// so work that calls the host gets a thread.
void runOnDeepStack(bool callsHost, const std::function<void()>& work);

}  // namespace sheen
