#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/generate/shrink.h"
#include "tests/interpret/interpret.h"
#include "tests/run/cases.h"
#include "tests/run/execute.h"
#include "tests/support/environment.h"
#include "tests/support/glslang.h"
#include "tests/support/judges.h"
#include "tests/support/process.h"

namespace sheen::test {
namespace {

using enum Target::Language;

// Later seeds are interpreted. lavapipe is several times slower, and miscomputes some originals or never compiles them.
constexpr uint32_t kSeedsOnDriver = 24;
constexpr uint32_t kOriginalsOnDriver = 500;

constexpr const char* kRunnersAgree = "the original: the driver and the interpreter agree";

Reference referenceFor(uint32_t seed, const Words& original) {
  return {original, {}, seed < kSeedsOnDriver ? Reference::Runner::Driver : Reference::Runner::Interpreter};
}

// For some uses of a specialisation constant glslang's module is invalid. A plain constant gives the same results.
GlslangResult originalOf(std::string source) {
  GlslangResult original = runGlslang(source, {});
  if (!original.complaint.empty() || judgeSpirv(original.spirv).empty()) return original;
  constexpr std::string_view kLayout = "layout(constant_id = 0)";
  return runGlslang(source.erase(source.find(kLayout), kLayout.size()), {});
}

// Its control flow is such as no front end writes. Nothing where spirv-opt crashes or changes the results.
std::optional<std::string> throughSpirvOpt(const std::string& module, const Workload& workload) {
  ProcessResult result = runProcess({"spirv-opt", "-O", "--skip-validation", "-", "-o", "-"}, {.input = module});
  bool isRight = result.exitCode == 0 && judgeSpirv(result.output).empty() &&
                 interpret(peers::wordsOf(result.output), workload) == interpret(peers::wordsOf(module), workload);
  return isRight ? std::optional(result.output) : std::nullopt;
}

bool fails(uint32_t seed, Variant variant, const std::string& source) {
  GlslangResult original = originalOf(source);
  if (!original.complaint.empty()) return false;
  Reference reference = referenceFor(seed, peers::wordsOf(original.spirv));
  bool isModule = variant.name.ends_with(".spv");
  variant.input = isModule ? throughSpirvOpt(original.spirv, reference.workload).value_or(original.spirv) : source;
  return runVariant(variant, reference).kind != Verdict::Kind::Same;
}

// It reports the first variant that fails, with the smallest program that it fails on.
Case caseOf(uint32_t seed, const std::string& name, const std::string& input, const Reference& reference) {
  auto describe = [seed](const Case& run, const std::vector<Verdict>& verdicts) -> Findings {
    const std::vector<Variant>& variants = run.variants;
    std::string form = variants[0].name.ends_with(".spv") ? "spirv-opt's output" : "source";
    for (size_t i = 0; i < variants.size(); ++i) {
      if (verdicts[i].kind == Verdict::Kind::Same) continue;
      Statement smallest =
          shrink(generateProgram(seed), [&](const std::string& text) { return fails(seed, variants[i], text); });
      return {{form + ": differs",
               fmt::format("{}: {}\n{}", variants[i].describe(), verdicts[i].complaint, smallest.text())}};
    }
    return {{form + ": agrees everywhere"}};
  };
  return {reference, variantsOf(name, input, {Spirv, Glsl, Hlsl, Msl}), describe};
}

std::vector<Case> casesOf(uint32_t seed) {
  std::string source = generateProgram(seed).text();
  std::string name = fmt::format("program{}.comp", seed);
  GlslangResult original = originalOf(source);
  if (!original.complaint.empty()) throw std::logic_error(original.complaint + source);
  Words words = peers::wordsOf(original.spirv);
  Reference reference = referenceFor(seed, words);
  std::vector cases = {caseOf(seed, name, source, reference)};
  if (seed < kOriginalsOnDriver) {
    bool runnersAgree = interpret(words, reference.workload) == execute(words, reference.workload);
    cases[0].note = runnersAgree ? kRunnersAgree
                                 : fmt::format("the original of seed {}: the driver and the interpreter differ", seed);
  }
  if (std::optional<std::string> module = throughSpirvOpt(original.spirv, reference.workload))
    cases.push_back(caseOf(seed, name + ".spv", *module, reference));
  return cases;
}

}  // namespace

TEST_CASE("generate: programs give their originals' results in every target") {
  std::vector<uint32_t> chosen = seeds(2 * kSeedsOnDriver);
  Tally tally = report("generated programs", runCases(chosen.size(), [&](size_t i) { return casesOf(chosen[i]); }));
  CHECK(tally["source: agrees everywhere"] == chosen.size());
  CHECK(tally["spirv-opt's output: agrees everywhere"] + 1 >= chosen.size() * 9 / 10);
  // Where the two differ, clang's run of the MSL has just sided with the interpreter.
  size_t compared = std::ranges::count_if(chosen, [](uint32_t seed) { return seed < kOriginalsOnDriver; });
  CHECK(tally[kRunnersAgree] + 1 >= compared * 97 / 100);
}

TEST_CASE("generate: shrinking keeps only what the failure needs") {
  Statement program{"{", {{"a;"}, {"if {", {{"b;"}, {"culprit;"}}, "}"}, {"c;"}}, "}"};
  auto fails = [](const std::string& text) { return text.find("culprit") != std::string::npos; };
  CHECK(shrink(program, fails).text() == "{\nif {\nculprit;\n}\n}\n");
}

}  // namespace sheen::test
