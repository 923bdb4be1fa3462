// Where the tests find their inputs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace sheen::test {

// The parts of an environment variable such as PATH.
std::vector<std::filesystem::path> pathsInVariable(const char* name);

// SHEEN_CORPUS, or ../shared/corpus beside the checkout. It may not exist.
std::filesystem::path corpusDirectory();
bool hasCorpus();

// Prints what is about to run if SHEEN_TRACE is set, which shows what a driver crashes on.
void trace(const std::string& what);

// The seeds that SHEEN_SEEDS names, as in "100-199", or else the first `count`.
std::vector<uint32_t> seeds(uint32_t count);

}  // namespace sheen::test
