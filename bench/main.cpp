#include <CLI/CLI.hpp>

#include "bench/code_quality.h"
#include "bench/compile_time.h"
#include "bench/library.h"
#include "bench/processes.h"
#include "bench/scaling.h"
#include "tests/support/scratch.h"

namespace sheen::bench {
namespace {

struct Options {
  std::vector<std::string> directories;
  TableOptions table;
  std::vector<std::string> shapes;
  bool measuresScaling = false;
  bool measuresSize = false;
  bool runsShaders = false;
  bool timesLibrary = false;
  bool timesProcesses = false;
};

void report(const std::string& title, std::vector<inputs::Input> inputs, const Options& options) {
  if (inputs.empty()) throw std::runtime_error("there is no shader in " + title);
  if (options.timesProcesses) return reportProcesses(title, inputs, options.table.runs);
  if (!options.measuresSize && !options.runsShaders) return reportCompileTimes(title, inputs, options.table);
  std::erase_if(inputs, [](const inputs::Input& input) { return input.words.empty(); });
  if (options.measuresSize) reportSizes(title, inputs);
  if (options.runsShaders) reportRunTimes(title, inputs);
}

int run(int argumentCount, char** arguments) {
  Options options;
  CLI::App app("Times sheen beside glslang, spirv-opt and SPIRV-Cross.", "sheen_bench");
  app.add_option("DIR", options.directories, "Searched for *.spv and GLSL, each on its own (default: shaders/)")
      ->check(CLI::ExistingPath);
  app.add_option("-r,--rows", options.table.rows, "These rows in place of the first seven")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::IsMember(rowNames()));
  app.add_option("-n,--runs", options.table.runs, "Take the best of this many runs (default: 3)")
      ->check(CLI::PositiveNumber);
  app.add_option("--worst", options.table.worstCount, "List this many of the worst inputs")->check(CLI::PositiveNumber);
  app.add_flag("--sheen-only", options.table.sheenOnly, "Leave the peers out, for profiling");
  app.add_flag("--processes", options.timesProcesses, "Time the command line, and compare peak memory, instead");
  app.add_flag("--scaling", options.measuresScaling, "Show what ten times the input costs instead");
  app.add_option("--shape", options.shapes, "The same for only this shape")->allow_extra_args(false);
  app.add_flag("--size", options.measuresSize, "Compare the optimised modules' sizes instead");
  app.add_flag("--run", options.runsShaders, "Compare how fast the optimised modules run on Vulkan instead");
  app.add_flag("--library", options.timesLibrary, "Time a variant and a cache hit instead");
  CLI11_PARSE(app, argumentCount, arguments);
  if (options.timesLibrary) return reportLibrary(10 * options.table.runs), 0;
  if (options.measuresScaling || !options.shapes.empty()) return reportScaling(options.shapes, options.table.runs), 0;

  test::ScratchDirectory modules;
  if (options.directories.empty()) report("shaders/", inputs::compileShowcase(modules.path()), options);
  for (const std::string& directory : options.directories) report(directory, inputs::readInputs(directory), options);
  return 0;
}

}  // namespace
}  // namespace sheen::bench

int main(int argumentCount, char** arguments) {
  try {
    return sheen::bench::run(argumentCount, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sheen_bench: error: %s\n", error.what());
    return 1;
  }
}
