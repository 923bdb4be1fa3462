// For tests that sweep many inputs on several threads, and report once at the end.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace sheen::test {

struct Finding {
  std::string outcome;  // what it is counted under
  std::string failure;  // empty unless it fails the test
};

using Findings = std::vector<Finding>;  // for one input
using Tally = std::map<std::string, size_t>;

// Fails the running test once for each failure, and prints how often each outcome came up.
Tally report(const std::string& title, const std::vector<Findings>& inputs);

}  // namespace sheen::test
