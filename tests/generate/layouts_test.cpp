#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/compiler/compile.h"
#include "tests/generate/layout.h"
#include "tests/run/variants.h"
#include "tests/support/environment.h"
#include "tests/support/judges.h"
#include "tests/support/parallel.h"
#include "tests/support/tally.h"

namespace sheen::test {
namespace {

using enum Target::Language;

// Numbers narrower than a word, which OpenGL lacks, and which Vulkan GLSL cannot pick out of an array of words.
bool isBeyondGlsl(const Variant& variant, const Verdict& verdict, const LayoutProgram& program) {
  bool isNarrow = verdict.complaint.find("-bit") != std::string::npos;
  return isNarrow && (variant.language == OpenGl || (variant.language == Glsl && !program.isStandard));
}

Findings checkSeed(uint32_t seed) {
  LayoutProgram program = generateLayoutProgram(seed);
  std::string module = assemble(program.assembly, 4);
  if (std::string complaint = judgeSpirv(module); !complaint.empty()) return {{"not generated", complaint}};
  // No two words are alike, so one that is read from the wrong place, or written to it, shows.
  Reference reference(peers::wordsOf(module), {.floats = {1, 1e6F}, .integers = {1, 1 << 30}, .workgroups = {1, 1, 1}});
  Findings findings;
  for (const Variant& variant :
       variantsOf(fmt::format("layout{}.spv", seed), module, {Spirv, Glsl, OpenGl, Hlsl, Msl})) {
    Verdict verdict = runVariant(variant, reference);
    std::string target = Target{variant.language, variant.version}.name();
    if (verdict.kind == Verdict::Kind::Same) {
      findings.push_back({target + ": agrees"});
    } else if (verdict.kind == Verdict::Kind::Refused && isBeyondGlsl(variant, verdict, program)) {
      findings.push_back({target + ": refused"});
    } else if (verdict.kind == Verdict::Kind::NeedsModel6) {
      findings.push_back({target + ": refused, since it lacks a type"});
    } else {
      findings.push_back(
          {target + ": differs", fmt::format("{}: {}\n{}", variant.describe(), verdict.complaint, verdict.text)});
    }
  }
  return findings;
}

}  // namespace

TEST_CASE("generate: every word of a buffer is read and written where its layout says") {
  std::vector<uint32_t> chosen = seeds(32);
  CHECK(report("generated layouts", mapInParallel(chosen, checkSeed))["spirv: agrees"] >= chosen.size());
}

}  // namespace sheen::test
