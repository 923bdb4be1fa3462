#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/compiler/compile.h"
#include "tests/generate/layout.h"
#include "tests/run/cases.h"
#include "tests/support/environment.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

using enum Target::Language;

Findings describe(const Case& run, const std::vector<Verdict>& verdicts) {
  const std::vector<Variant>& variants = run.variants;
  Findings findings;
  for (size_t i = 0; i < variants.size(); ++i) {
    const auto& [kind, complaint, text] = verdicts[i];
    std::string target = Target{variants[i].language, variants[i].version}.name();
    if (kind == Verdict::Kind::Same) {
      findings.push_back({target + ": agrees"});
    } else {
      findings.push_back({target + ": differs", fmt::format("{}: {}\n{}", variants[i].describe(), complaint, text)});
    }
  }
  return findings;
}

Case caseOf(uint32_t seed) {
  std::string module = assemble(generateLayoutProgram(seed), 4);
  if (std::string complaint = judgeSpirv(module); !complaint.empty()) throw std::logic_error(complaint);
  // No two words are alike, so one that is read from the wrong place, or written to it, shows.
  return {Reference(peers::wordsOf(module), {.floats = {1, 1e6F}, .integers = {1, 1 << 30}, .workgroups = {1, 1, 1}}),
          variantsOf(fmt::format("layout{}.spv", seed), module, {Spirv, Glsl, OpenGl, Hlsl, Msl}), describe};
}

}  // namespace

TEST_CASE("generate: every word of a buffer is read and written where its layout says") {
  std::vector<uint32_t> chosen = seeds(32);
  auto casesOf = [&](size_t i) { return std::vector{caseOf(chosen[i])}; };
  CHECK(report("generated layouts", runCases(chosen.size(), casesOf))["spirv: agrees"] >= chosen.size());
}

}  // namespace sheen::test
