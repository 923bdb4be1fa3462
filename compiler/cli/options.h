#pragma once

#include <sheen/sheen.hpp>
#include <stdexcept>

namespace sheen::cli {

// A command line that makes no sense: exit code 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Permutation {
  std::string macro;
  std::vector<std::string> values;
};

struct Options {
  enum class Product : uint8_t { Code, Header, Preprocessed, Dependencies };

  std::vector<std::string> inputs;
  std::vector<sheen_target> targets;
  std::vector<Permutation> permutations;
  api::Flags flags;  // for the library, in their order
  std::vector<std::string> specialisations;

  Product product = Product::Code;
  std::string output;
  bool namesEachOutput = false;  // -c
  bool reflects = false;
  bool links = false;
  bool writesDepfiles = false;
  std::string depfile;  // one for all
  std::string depfileTarget;

  unsigned jobs = 0;  // 0: one for each core
  bool watches = false;
};

// Returns nothing if it has answered --help or --version.
std::optional<Options> parseOptions(const std::vector<std::string>& arguments);

}  // namespace sheen::cli
