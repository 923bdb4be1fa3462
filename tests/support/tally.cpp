#include "tests/support/tally.h"

#include <doctest/doctest.h>

#include <iomanip>
#include <iostream>

namespace sheen::test {

Tally report(const std::string& title, const std::vector<Findings>& inputs) {
  Tally tally;
  for (const Findings& findings : inputs) {
    for (const Finding& finding : findings) {
      ++tally[finding.outcome];
      if (!finding.failure.empty()) FAIL_CHECK(finding.failure);
    }
  }
  std::cout << title << ": " << inputs.size() << " inputs\n";
  for (const auto& [outcome, count] : tally) std::cout << std::setw(8) << count << "  " << outcome << '\n';
  std::cout.flush();
  return tally;
}

}  // namespace sheen::test
