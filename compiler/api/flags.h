// The options, as the command line and the library both spell them. Each is one row of a table.
#pragma once

#include <sheen/sheen.h>

#include <stdexcept>

#include "compiler/compiler.h"

namespace sheen::api {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Settings {
  LoadOptions load;
  std::string loadFlags;  // all that can change the loaded module, for the cache's key
  std::string cacheDirectory;
  uint64_t cacheBytes = uint64_t{512} << 20;
  bool hidesWarnings = false;
  bool failsOnWarnings = false;
  bool verifies = false;
  bool timesPasses = false;
  std::vector<std::string> dumpsAfter;

  std::vector<Specialisation> specialisations;
  EmitOptions emit;
};

struct Option {
  sheen_flag flag;
  void (*apply)(Settings& settings, const std::string& value);  // throws UsageError
};

// Those that docs/targets.md describes.
std::span<const Option> controlOptions();
const Option* optionAt(size_t index);

enum class Phase : uint8_t { Load, Emit };
void applyFlags(Settings& settings, std::span<const char* const> flags, Phase phase);

// The place of `word` among `words`, which have | between them.
size_t indexOfWord(const std::string& word, std::string_view words);

// Calls `visit` on each part of a list with commas between.
template <class Visit>
void forEachItem(std::string_view list, Visit visit) {
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = list.find(',', start);
    visit(list.substr(start, end - start));
  }
}

}  // namespace sheen::api
