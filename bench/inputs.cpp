#include "bench/inputs.h"

#include <algorithm>

#include "compiler/compiler.h"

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

}  // namespace

std::vector<fs::path> showcaseShaders() {
  return filesUnder(SHEEN_SOURCE_DIR "/shaders", [](const fs::path& file) { return stageFromFileName(file); });
}

std::vector<fs::path> modulesUnder(const fs::path& path) {
  if (fs::is_regular_file(path)) return {path};
  return filesUnder(path, [](const fs::path& file) { return file.extension() == ".spv"; });
}

std::vector<Input> readModules(const std::string& directory) {
  std::vector<Input> modules;
  for (const std::filesystem::path& path : modulesUnder(directory)) {
    std::string bytes = readFile(path);
    modules.push_back({path.lexically_proximate(directory), bytes, peers::wordsOf(bytes)});
  }
  return modules;
}

std::vector<Input> compileShowcase() {
  std::vector<Input> modules;
  for (const std::filesystem::path& path : showcaseShaders()) {
    std::string bytes = emit(load(path, readFile(path), {.optimise = false}).value.value(), {}).value.value();
    modules.push_back({path.filename(), bytes, peers::wordsOf(bytes)});
  }
  return modules;
}

}  // namespace sheen::inputs
