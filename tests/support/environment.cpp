#include "tests/support/environment.h"

#include <cstdlib>
#include <iostream>
#include <numeric>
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

void trace(const std::string& what) {
  if (std::getenv("SHEEN_TRACE") != nullptr) std::cerr << what + "\n";
}

std::vector<uint32_t> seeds(uint32_t count) {
  uint32_t first = 0;
  uint32_t last = count - 1;
  const char* chosen = std::getenv("SHEEN_SEEDS");
  char dash = 0;
  if (chosen != nullptr && (!(std::istringstream(chosen) >> first >> dash >> last) || dash != '-' || last < first)) {
    throw std::runtime_error("SHEEN_SEEDS must be a range, such as 100-199");
  }
  std::vector<uint32_t> all(last - first + 1);
  std::iota(all.begin(), all.end(), first);
  return all;
}

}  // namespace sheen::test
