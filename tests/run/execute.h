#pragma once

#include "tests/run/device.h"
#include "tests/run/workload.h"

namespace sheen::test {

// Runs the module's first entry point on this thread's device. Throws CannotRun past the device's limits.
Outputs execute(const Words& spirv, const Workload& workload);
Outputs executeOn(const Device& device, const Words& spirv, const Workload& workload);

// The seconds that the device takes to run it `repeats` times over, once it is compiled: the best of `tries`.
double timeExecution(const Words& spirv, const Workload& workload, uint32_t repeats, uint32_t tries);

}  // namespace sheen::test
