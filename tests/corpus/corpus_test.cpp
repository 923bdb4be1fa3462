#include <doctest/doctest.h>
#include <fmt/core.h>

#include <regex>

#include "bench/peers.h"
#include "tests/corpus/corpus.h"
#include "tests/support/environment.h"
#include "tests/support/msl_judge.h"
#include "tests/support/parallel.h"
#include "tests/support/sweep.h"

namespace sheen::test {
namespace {

using enum spv::ExecutionModel;

// How many files each target takes at -O0 and at -O. These may only rise. They hold for each glslang from 12 on, which
// makes an ordinary varying of SV_ViewID, so that targets without multiview take one file more than with a later one.
constexpr std::tuple<std::string_view, size_t, size_t> kLeastAccepted[] = {
    {"spirv", 1192, 1192},  {"glsl-vk", 1174, 1174}, {"glsl-330", 503, 516},
    {"glsl-460", 973, 977}, {"essl-300", 503, 516},  {"essl-310", 922, 930},
    {"hlsl", 1051, 1055},   {"hlsl-5.0", 838, 847},  {"msl", 963, 967},
};

// Many of these files are there to test what some language cannot express.
bool never(Target::Language /*language*/) { return false; }

Findings sweepModule(const CorpusFile& file) {
  SweepInput input{.name = file.path, .bytes = file.module, .stage = file.stage, .mustReach = never};
  input.languages.insert(input.languages.end(), {Target::Language::OpenGl, Target::Language::Essl});
  return sweep(input);
}

Findings judgePeersMsl(const CorpusFile& file) {
  // Headers that the judge has no need of, and the one qualifier of methods that clang cannot parse.
  static const std::regex kLeftOut(R"(#include <(simd/simd.h|metal_atomic)>| threadgroup(?=\n))");
  if (file.stage != Vertex && file.stage != Fragment && file.stage != GLCompute) return {{"of another stage"}};
  peers::Words words = peers::wordsOf(file.module);
  if (!peers::peerCompiles(words, Target::Language::Msl)) return {{"refused by SPIRV-Cross"}};
  std::string msl = peers::runSpirvCross(words, Target::Language::Msl).value();
  return {{judgeMsl(std::regex_replace(msl, kLeftOut, "")).empty() ? "accepted" : "rejected"}};
}

Findings sweepSource(const CorpusFile& file) {
  SweepInput input{.name = file.path,
                   .bytes = readFile(file.path),
                   .source = {.language = file.language(),
                              .stage = file.stage,
                              .entryPoint = file.entryPoint,
                              .environment = TargetEnvironment::parse(file.environment).value()},
                   .stage = file.stage,
                   .mustReach = never};
  // GLSL gives the module that the other test has, but for line numbers. HLSL gives one that only sheen has legalised.
  if (file.language() == SourceLanguage::Glsl) input.languages = {Target::Language::Spirv};
  return sweep(input);
}

}  // namespace

TEST_CASE("corpus: SPIR-V goes to valid SPIR-V, and to text that is accepted or refused" *
          doctest::skip(!hasCorpus())) {
  std::vector<CorpusFile> files = corpus().files;
  REQUIRE(!files.empty());
  Tally tally = report("the corpus, from SPIR-V", mapInParallel(files, sweepModule));
  for (auto [target, unoptimised, optimised] : kLeastAccepted) {
    for (auto [level, least] : {std::pair("-O0", unoptimised), {"-O", optimised}}) {
      std::string label = fmt::format("{} {}: ", target, level);
      CAPTURE(label);
      CHECK(tally[label + "accepted"] + tally[label + "not judged, for want of dxc"] + corpus().leftOut >= least);
    }
  }
}

// docs/msl.md says why the rest are rejected.
TEST_CASE("corpus: the MSL judge accepts nine in ten of SPIRV-Cross's outputs" * doctest::skip(!hasCorpus())) {
  Tally tally = report("SPIRV-Cross's MSL for the corpus", mapInParallel(corpus().files, judgePeersMsl));
  CHECK(tally["accepted"] > 9 * tally["rejected"]);
}

TEST_CASE("corpus: source goes to valid SPIR-V" * doctest::skip(!hasCorpus())) {
  std::vector<CorpusFile> files = corpus().files;
  std::erase_if(files, [](const CorpusFile& file) { return file.isAssembly(); });
  REQUIRE(!files.empty());
  report("the corpus, from source", mapInParallel(files, sweepSource));
}

}  // namespace sheen::test
