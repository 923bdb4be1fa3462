#pragma once

#include "bench/inputs.h"

namespace sheen::bench {

// The command line beside the peers': one module at a time, a batch on one core and on two, and peak memory.
void reportProcesses(const std::string& title, const std::vector<inputs::Input>& inputs, int runs);

}  // namespace sheen::bench
