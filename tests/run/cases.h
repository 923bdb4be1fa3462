// For tests that run many shaders.
#pragma once

#include "tests/run/variants.h"
#include "tests/support/tally.h"

namespace sheen::test {

struct Case {
  Reference reference;
  std::vector<Variant> variants;
  // Turns the verdicts, one for each variant, into what is reported.
  std::function<Findings(const Case&, const std::vector<Verdict>&)> describe;
  std::string note;  // a further outcome to count
};

// Makes the cases of each input, and runs them in batches on all cores. Gives the findings for each input, which are
// "not run" and the reason if making its cases throws CannotRun.
std::vector<Findings> runCases(size_t inputs, const std::function<std::vector<Case>(size_t input)>& casesOf);

}  // namespace sheen::test
