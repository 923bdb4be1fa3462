#pragma once

#include "tests/run/workload.h"

namespace sheen::test {

// Integers must be equal. Floats may differ by this much times the larger of 1 and the expected magnitude, because a
// driver fuses and reorders arithmetic by its spelling. A NaN matches only a NaN, and an infinity only itself.
constexpr float kTolerance = 1e-4F;

// "" if every word of every resource matches, and otherwise the first that does not, and how many.
std::string compareOutputs(const Workload& workload, const Outputs& expected, const Outputs& actual);

// Marks the words that do not match as undefined.
void excuseDifferences(Workload& workload, const Outputs& one, const Outputs& other);

// Whether the run wrote two different finite values to one channel of one resource. If not, a match would prove little.
bool isVaried(const Workload& workload, const Outputs& outputs);

}  // namespace sheen::test
