// The clocks and the heap gauge that every report uses.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace sheen::bench {

// Gives whether it succeeded.
using Work = std::function<bool()>;

// The best of `runs`. CPU time leaves out whatever else the machine is doing. These throw if the work fails.
double cpuSeconds(int runs, const Work& work);
double wallSeconds(int runs, const Work& work);
double processSeconds(int runs, const std::vector<std::string>& command);

// The most bytes that the work holds from `new` at any moment.
double peakHeapBytes(const Work& work);

}  // namespace sheen::bench
