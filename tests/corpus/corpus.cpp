#include "tests/corpus/corpus.h"

#include <sstream>

#include "tests/compiler/compile.h"
#include "tests/support/environment.h"
#include "tests/support/glslang.h"
#include "tests/support/parallel.h"

namespace sheen::test {
namespace {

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
  return result.complaint.empty() ? result.spirv : "";
}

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

CorpusFile withModule(CorpusFile file) {
  uint32_t spirvMinor = TargetEnvironment::parse(file.environment).value().spirvMinor;
  file.module = file.isAssembly() ? assemble(readFile(file.path), spirvMinor) : compileWithGlslang(file);
  return file;
}

}  // namespace

const Corpus& corpus() {
  static const Corpus kCorpus = [] {
    Corpus read{mapInParallel(readManifest(), withModule)};
    read.leftOut = std::erase_if(read.files, [](const CorpusFile& file) { return file.module.empty(); });
    if (read.leftOut * 100 > read.files.size()) throw std::runtime_error("glslang refuses over 1% of the corpus");
    return read;
  }();
  return kCorpus;
}

}  // namespace sheen::test
