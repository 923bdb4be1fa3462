#include "tests/support/environment.h"

#include <cstdlib>
#include <sstream>

namespace sheen::test {

namespace fs = std::filesystem;

std::vector<fs::path> pathsInVariable(const char* name) {
  const char* value = std::getenv(name);
  std::istringstream parts(value != nullptr ? value : "");
  std::vector<fs::path> paths;
  for (std::string part; std::getline(parts, part, ':');) {
    if (!part.empty()) paths.emplace_back(part);
  }
  return paths;
}

fs::path corpusDirectory() {
  const char* chosen = std::getenv("SHEEN_CORPUS");
  return chosen != nullptr ? fs::path(chosen) : fs::path(SHEEN_SOURCE_DIR).parent_path() / "shared/corpus";
}

bool hasCorpus() { return fs::exists(corpusDirectory() / "MANIFEST.tsv"); }

}  // namespace sheen::test
