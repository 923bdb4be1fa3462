// Times sheen beside spirv-opt and SPIRV-Cross: in one process, on one thread, from bytes in memory to bytes in memory.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <ctime>
#include <limits>

#include "bench/code_quality.h"
#include "bench/library.h"
#include "bench/peers.h"
#include "compiler/compiler.h"

namespace sheen {
namespace {

using Language = Target::Language;

struct Job {
  std::string_view name;
  Language language;
  bool optimise;
  std::string_view peer;
};

// Neither side optimises on the way to text, since SPIRV-Cross cannot.
constexpr Job kJobs[] = {
    {"spirv", Language::Spirv, true, "spirv-opt -O"},
    {"glsl", Language::Glsl, false, "SPIRV-Cross"},
    {"hlsl", Language::Hlsl, false, "SPIRV-Cross"},
    {"msl", Language::Msl, false, "SPIRV-Cross"},
};

struct Options {
  std::vector<std::string> directories;
  std::vector<std::string> jobs;
  int runs = 3;
  bool sheenOnly = false;
  bool measuresSize = false;
  bool runsShaders = false;
  bool timesLibrary = false;
};

using inputs::Input;

bool runSheen(const Input& input, const Job& job) {
  Result<Shader> shader = load(input.name, input.bytes, {.optimise = job.optimise});
  return shader.value && emit(std::move(*shader.value), {job.language}).value;
}

bool runPeer(const Input& input, const Job& job) { return peers::runPeer(input.words, job.language); }

// This thread's CPU time leaves out whatever else the machine is doing.
double nanosecondsNow() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return double(now.tv_sec) * 1e9 + double(now.tv_nsec);
}

// Nothing if the side cannot compile the module.
std::optional<double> bestTime(bool (*side)(const Input&, const Job&), const Input& input, const Job& job, int runs) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    double start = nanosecondsNow();
    if (!side(input, job)) return std::nullopt;
    best = std::min(best, nanosecondsNow() - start);
  }
  return best;
}

// The sums are over the modules that both sides compile.
struct Totals {
  size_t bySheen = 0;
  size_t byPeer = 0;
  size_t timed = 0;
  double words = 0;
  double sheenTime = 0;
  double peerTime = 0;
  double worstRatio = std::numeric_limits<double>::infinity();
  std::string worstModule;
};

Totals measure(const std::vector<Input>& modules, const Job& job, const Options& options) {
  // All of these come first, since a fork slows what follows it with page faults.
  std::vector<bool> peerCompiles(modules.size());
  for (size_t i = 0; i < modules.size() && !options.sheenOnly; ++i) {
    peerCompiles[i] = peers::peerCompiles(modules[i].words, job.language);
  }

  Totals totals;
  for (size_t i = 0; i < modules.size(); ++i) {
    const Input& input = modules[i];
    std::optional<double> ours = bestTime(runSheen, input, job, options.runs);
    std::optional<double> theirs = peerCompiles[i] ? bestTime(runPeer, input, job, options.runs) : std::nullopt;
    totals.bySheen += ours ? 1 : 0;
    totals.byPeer += theirs ? 1 : 0;
    if (!ours || (!theirs && !options.sheenOnly)) continue;
    ++totals.timed;
    totals.words += double(input.words.size());
    totals.sheenTime += *ours;
    if (!theirs) continue;
    totals.peerTime += *theirs;
    if (*theirs / *ours < totals.worstRatio) {
      totals.worstRatio = *theirs / *ours;
      totals.worstModule = input.name;
    }
  }
  return totals;
}

void printRow(const Job& job, const Totals& totals, const Options& options) {
  fmt::print("  {:<5} {:<3} {:<12} {:>7} {:>7} {:>7}", job.name, job.optimise ? "-O" : "-O0",
             options.sheenOnly ? "" : job.peer, totals.bySheen, totals.byPeer, totals.timed);
  if (totals.timed > 0) fmt::print(" {:>9.1f}", totals.sheenTime / totals.words);
  if (totals.timed > 0 && !options.sheenOnly) {
    fmt::print(" {:>9.1f} {:>6.1f}x {:>6.1f}x  {}", totals.peerTime / totals.words, totals.peerTime / totals.sheenTime,
               totals.worstRatio, totals.worstModule);
  }
  fmt::print("\n");
  std::fflush(stdout);
}

void report(const std::string& title, const std::vector<Input>& modules, const Options& options) {
  if (modules.empty()) throw std::runtime_error("there is no *.spv file in " + title);
  if (options.measuresSize) reportSizes(title, modules);
  if (options.runsShaders) reportRunTimes(title, modules);
  if (options.measuresSize || options.runsShaders) return;
  size_t words = 0;
  for (const Input& input : modules) words += input.words.size();
  fmt::print("{}: {} modules, {} words, best of {}\n", title, modules.size(), words, options.runs);
  fmt::print("  {:<22} {:>23} {:>19}\n", "", "modules compiled by", "ns per input word");
  fmt::print("  {:<9} {:<12} {:>7} {:>7} {:>7} {:>9} {:>9} {:>7} {:>7}\n", "to", "peer", "sheen", "peer", "both",
             "sheen", "peer", "ratio", "worst");
  for (const Job& job : kJobs) {
    if (options.jobs.empty() || std::count(options.jobs.begin(), options.jobs.end(), job.name) > 0) {
      printRow(job, measure(modules, job, options), options);
    }
  }
}

int run(int argumentCount, char** arguments) {
  Options options;
  CLI::App app("Times sheen beside spirv-opt and SPIRV-Cross.", "sheen_bench");
  app.add_option("DIR", options.directories, "Searched for *.spv, each on its own (default: the shaders in shaders/)")
      ->check(CLI::ExistingPath);
  app.add_option("-t,--target", options.jobs, "Only these targets")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::IsMember({"spirv", "glsl", "hlsl", "msl"}));
  app.add_option("-n,--runs", options.runs, "Take the best of this many runs (default: 3)")->check(CLI::PositiveNumber);
  app.add_flag("--sheen-only", options.sheenOnly, "Leave the peers out, for profiling");
  app.add_flag("--size", options.measuresSize, "Compare the optimised modules' sizes instead");
  app.add_flag("--run", options.runsShaders, "Compare how fast the optimised modules run on Vulkan instead");
  app.add_flag("--library", options.timesLibrary, "Time a variant and a cache hit instead");
  CLI11_PARSE(app, argumentCount, arguments);
  if (options.timesLibrary) return reportLibrary(10 * options.runs), 0;

  if (options.directories.empty()) report("shaders/", inputs::compileShowcase(), options);
  for (const std::string& directory : options.directories) report(directory, inputs::readModules(directory), options);
  return 0;
}

}  // namespace
}  // namespace sheen

int main(int argumentCount, char** arguments) {
  try {
    return sheen::run(argumentCount, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sheen_bench: error: %s\n", error.what());
    return 1;
  }
}
