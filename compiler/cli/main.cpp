#include <iostream>

#include "compiler/cli/batch.h"

int main(int argc, char** argv) {
  using namespace sheen::cli;
  try {
    std::optional<Options> options = parseOptions({argv + 1, argv + argc});
    return !options || runBatch(*options) ? SHEEN_OK : SHEEN_FAILED;
  } catch (const UsageError& error) {
    std::cerr << "sheen: error: " << error.what() << "\nRun sheen --help for the options.\n";
    return SHEEN_WRONG_USAGE;
  } catch (const std::exception& error) {
    std::cerr << "sheen: error: " << error.what() << "\n";
    return SHEEN_FAILED;
  }
}
