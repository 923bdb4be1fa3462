// A SPIR-V interpreter for long runs of generated programs, where a driver spends its time compiling. It shares no code
// with sheen. What SPIR-V leaves undefined comes out as a garbage word, where a driver would often give a harmless
// zero.
#pragma once

#include "tests/run/workload.h"

namespace sheen::test {

// As execute(), for a valid compute shader of 32-bit arithmetic on buffers, without barriers. Throws CannotRun for any
// other. Nothing if it indexes out of bounds, comes to an unreachable block or does not end.
std::optional<Outputs> interpret(const Words& spirv, const Workload& workload);

}  // namespace sheen::test
