#pragma once

#include "tests/run/workload.h"

namespace sheen::test {

// Runs the module's first entry point on this thread's device. Throws CannotRun past the device's limits.
Outputs execute(const Words& spirv, const Workload& workload);

}  // namespace sheen::test
