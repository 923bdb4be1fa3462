// Plays the Metal host's part, as docs/msl.md describes it, so that a kernel can run on the CPU.
#pragma once

#include "tests/run/workload.h"

namespace sheen::test {

// Whether it is a kernel that uses neither textures nor SIMD groups.
bool canExecuteMsl(const std::string& msl, const Workload& workload);

// Padding comes back as it was, since C++ may overwrite it. Throws if the kernel does not compile.
Outputs executeMsl(const std::string& msl, const Workload& workload);

}  // namespace sheen::test
