#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/generate/shrink.h"
#include "tests/run/variants.h"
#include "tests/support/environment.h"
#include "tests/support/glslang.h"
#include "tests/support/parallel.h"
#include "tests/support/tally.h"

namespace sheen::test {
namespace {

using enum Target::Language;

bool fails(Variant variant, const std::string& source) {
  GlslangResult original = runGlslang(source, {});
  if (!original.complaint.empty()) return false;
  Words words = peers::wordsOf(original.spirv);
  variant.input = variant.name.ends_with(".spv") ? peers::bytesOf(peers::runSpirvOpt(words).value_or(words)) : source;
  return runVariant(variant, Reference(words, {})).kind != Verdict::Kind::Same;
}

// Gives the first variant that fails, with the smallest program that it fails on.
Finding check(const Statement& program, const std::string& name, const std::string& input, const Reference& reference) {
  for (const Variant& variant : variantsOf(name, input, {Spirv, Glsl, Hlsl, Msl})) {
    Verdict verdict = runVariant(variant, reference);
    if (verdict.kind == Verdict::Kind::Same) continue;
    Statement smallest = shrink(program, [&](const std::string& text) { return fails(variant, text); });
    return {"differs", fmt::format("{}: {}\n{}", variant.describe(), verdict.complaint, smallest.text())};
  }
  return {"agrees everywhere"};
}

Findings checkSeed(uint32_t seed) {
  Statement program = generateProgram(seed);
  std::string name = fmt::format("program{}.comp", seed);
  GlslangResult original = runGlslang(program.text(), {});
  if (!original.complaint.empty()) return {{"not generated", original.complaint + program.text()}};
  Words words = peers::wordsOf(original.spirv);
  Reference reference(words, {});
  Findings findings = {check(program, name, program.text(), reference)};
  findings[0].outcome.insert(0, "source: ");

  // Its control flow is such as no front end writes. It is its own reference, since spirv-opt has faults too.
  Words optimised = peers::runSpirvOpt(words).value();
  findings.push_back(check(program, name + ".spv", peers::bytesOf(optimised), Reference(optimised, {})));
  findings[1].outcome.insert(0, "spirv-opt's output: ");
  return findings;
}

}  // namespace

TEST_CASE("generate: programs give their originals' results in every target") {
  std::vector<uint32_t> chosen = seeds(24);
  CHECK(report("generated programs", mapInParallel(chosen, checkSeed))["source: agrees everywhere"] == chosen.size());
}

TEST_CASE("generate: shrinking keeps only what the failure needs") {
  Statement program{"{", {{"a;"}, {"if {", {{"b;"}, {"culprit;"}}, "}"}, {"c;"}}, "}"};
  auto fails = [](const std::string& text) { return text.find("culprit") != std::string::npos; };
  CHECK(shrink(program, fails).text() == "{\nif {\nculprit;\n}\n}\n");
}

}  // namespace sheen::test
