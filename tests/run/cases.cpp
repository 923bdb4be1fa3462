#include "tests/run/cases.h"

#include <list>

#include "tests/support/parallel.h"

namespace sheen::test {
namespace {

constexpr size_t kInputsInBatch = 12;

}  // namespace

std::vector<Findings> runCases(size_t inputs, const std::function<std::vector<Case>(size_t input)>& casesOf) {
  std::vector<Findings> findings(inputs);
  std::vector<size_t> starts;
  for (size_t start = 0; start < inputs; start += kInputsInBatch) starts.push_back(start);
  mapInParallel(starts, [&](size_t start) {
    std::list<std::pair<size_t, Case>> cases;
    for (size_t input = start; input < std::min(start + kInputsInBatch, inputs); ++input) {
      try {
        for (Case& made : casesOf(input)) cases.emplace_back(input, std::move(made));
      } catch (const CannotRun& reason) {
        findings[input].push_back({std::string("not run: ") + reason.what()});
      }
    }
    std::vector<Trial> trials;
    for (const auto& [input, one] : cases) {
      for (const Variant& variant : one.variants) trials.push_back({variant, &one.reference});
    }
    std::vector<Verdict> verdicts = runTrials(trials);
    for (auto next = verdicts.begin(); const auto& [input, one] : cases) {
      auto first = std::exchange(next, next + std::ssize(one.variants));
      std::ranges::move(one.describe(one, {first, next}), std::back_inserter(findings[input]));
      if (!one.note.empty()) findings[input].push_back({one.note});
    }
    return start;
  });
  return findings;
}

}  // namespace sheen::test
