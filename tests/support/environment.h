// Where the tests find their inputs.
#pragma once

#include <filesystem>
#include <vector>

namespace sheen::test {

// The parts of an environment variable such as PATH.
std::vector<std::filesystem::path> pathsInVariable(const char* name);

// SHEEN_CORPUS, or ../shared/corpus beside the checkout. It may not exist.
std::filesystem::path corpusDirectory();
bool hasCorpus();

}  // namespace sheen::test
