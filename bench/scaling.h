#pragma once

#include <string>
#include <vector>

namespace sheen::bench {

// What ten times the input costs in time and memory, for the named shapes or else for all.
void reportScaling(const std::vector<std::string>& shapes, int runs);

}  // namespace sheen::bench
