#include "bench/inputs.h"

#include <algorithm>

#include "compiler/compiler.h"
#include "compiler/write_file.h"

namespace sheen::inputs {
namespace {

namespace fs = std::filesystem;

template <class Predicate>
std::vector<fs::path> filesUnder(const fs::path& directory, Predicate isWanted) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.is_regular_file() && isWanted(entry.path())) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

bool isGlsl(const fs::path& file) {
  return stageFromFileName(file) && languageFromFileName(file) == SourceLanguage::Glsl;
}

}  // namespace

std::vector<fs::path> showcaseShaders() {
  return filesUnder(SHEEN_SOURCE_DIR "/shaders", [](const fs::path& file) { return stageFromFileName(file); });
}

std::vector<fs::path> modulesUnder(const fs::path& path) {
  if (fs::is_regular_file(path)) return {path};
  return filesUnder(path, [](const fs::path& file) { return file.extension() == ".spv"; });
}

std::vector<Input> readInputs(const fs::path& path) {
  std::vector<Input> inputs;
  auto isInput = [](const fs::path& file) { return file.extension() == ".spv" || isGlsl(file); };
  for (const fs::path& file : fs::is_regular_file(path) ? std::vector{path} : filesUnder(path, isInput)) {
    std::string bytes = readFile(file);
    inputs.push_back(
        {file.lexically_proximate(path), file, bytes, isGlsl(file) ? peers::Words() : peers::wordsOf(bytes)});
  }
  return inputs;
}

std::vector<Input> compileShowcase(const fs::path& folder) {
  std::vector<Input> inputs = readInputs(SHEEN_SOURCE_DIR "/shaders");
  for (const fs::path& source : showcaseShaders()) {
    std::string bytes = emit(load(source, readFile(source), {.optimise = false}).value.value(), {}).value.value();
    fs::path file = (folder / source.filename()) += ".spv";
    replaceFile(file, bytes);
    inputs.push_back({source.filename(), file, bytes, peers::wordsOf(bytes)});
  }
  return inputs;
}

}  // namespace sheen::inputs
