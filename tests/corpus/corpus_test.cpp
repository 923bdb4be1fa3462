// The corpus, which its README describes.
#include <doctest/doctest.h>

#include <regex>
#include <spirv-tools/libspirv.hpp>
#include <sstream>

#include "bench/peers.h"
#include "tests/support/environment.h"
#include "tests/support/glslang.h"
#include "tests/support/msl_judge.h"
#include "tests/support/parallel.h"
#include "tests/support/sweep.h"

namespace sheen::test {
namespace {

namespace fs = std::filesystem;
using enum spv::ExecutionModel;

struct CorpusFile {
  fs::path path;
  spv::ExecutionModel stage;
  std::string environment;
  std::string entryPoint;

  bool isAssembly() const { return path.parent_path().filename() == "spvasm"; }
  SourceLanguage language() const {
    return path.parent_path().filename() == "hlsl" ? SourceLanguage::Hlsl : SourceLanguage::Glsl;
  }
};

std::vector<CorpusFile> readManifest() {
  std::istringstream manifest(readFile(corpusDirectory() / "MANIFEST.tsv"));
  std::vector<CorpusFile> files;
  for (std::string file, stageName, environment, entryPoint, rest;
       manifest >> file >> stageName >> environment >> entryPoint && std::getline(manifest, rest);) {
    std::optional<spv::ExecutionModel> stage = parseStage(stageName);
    if (stage) files.push_back({corpusDirectory() / file, *stage, environment, entryPoint});
  }
  return files;
}

std::string assemble(const CorpusFile& file) {
  spv_target_env environment{};
  peers::Words words;
  if (!spvParseTargetEnv(file.environment.c_str(), &environment) ||
      !spvtools::SpirvTools(environment).Assemble(readFile(file.path), &words, SPV_TEXT_TO_BINARY_OPTION_NONE)) {
    throw std::runtime_error("cannot assemble " + file.path.string());
  }
  return peers::bytesOf(words);
}

std::string compileWithGlslang(const CorpusFile& file) {
  TargetEnvironment environment = TargetEnvironment::parse(file.environment).value();
  if (environment.spirvMinor == 4) environment.vulkanMinor = 0;  // which is what `--target-env spirv1.4` leaves it at
  GlslangResult result = runGlslang(readFile(file.path), {.language = file.language(),
                                                          .stage = file.stage,
                                                          .environment = environment,
                                                          .entryPoint = file.entryPoint,
                                                          .includeDirectory = file.path.parent_path(),
                                                          .assignsBindings = true,
                                                          .assignsLocations = file.language() == SourceLanguage::Hlsl,
                                                          .legalises = true});
  if (!result.complaint.empty()) throw std::runtime_error(file.path.string() + ": " + result.complaint);
  return result.spirv;
}

// Many of these files are there to test what some language cannot express.
bool never(Target::Language /*language*/) { return false; }

std::string moduleOf(const CorpusFile& file) { return file.isAssembly() ? assemble(file) : compileWithGlslang(file); }

Findings sweepModule(const CorpusFile& file) {
  SweepInput input{.name = file.path, .bytes = moduleOf(file), .stage = file.stage, .mustReach = never};
  input.languages.insert(input.languages.end(), {Target::Language::OpenGl, Target::Language::Essl});
  return sweep(input);
}

Findings judgePeersMsl(const CorpusFile& file) {
  // Headers that the judge has no need of, and the one qualifier of methods that clang cannot parse.
  static const std::regex kLeftOut(R"(#include <(simd/simd.h|metal_atomic)>| threadgroup(?=\n))");
  if (file.stage != Vertex && file.stage != Fragment && file.stage != GLCompute) return {{"of another stage"}};
  peers::Words words = peers::wordsOf(moduleOf(file));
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
  std::vector<CorpusFile> files = readManifest();
  REQUIRE(!files.empty());
  report("the corpus, from SPIR-V", mapInParallel(files, sweepModule));
}

// docs/msl.md says why the rest are rejected.
TEST_CASE("corpus: the MSL judge accepts nine in ten of SPIRV-Cross's outputs" * doctest::skip(!hasCorpus())) {
  Tally tally = report("SPIRV-Cross's MSL for the corpus", mapInParallel(readManifest(), judgePeersMsl));
  CHECK(tally["accepted"] > 9 * tally["rejected"]);
}

TEST_CASE("corpus: source goes to valid SPIR-V" * doctest::skip(!hasCorpus())) {
  std::vector<CorpusFile> files = readManifest();
  std::erase_if(files, [](const CorpusFile& file) { return file.isAssembly(); });
  REQUIRE(!files.empty());
  report("the corpus, from source", mapInParallel(files, sweepSource));
}

}  // namespace sheen::test
