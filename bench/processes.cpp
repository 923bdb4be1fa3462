#include "bench/processes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sheen/sheen.hpp>

#include "bench/measure.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen::bench {
namespace {

using inputs::Input;
using Command = std::vector<std::string>;

constexpr size_t kMostSingleRuns = 100;

void printRow(std::string_view work, std::string_view peer, double ours, double theirs, std::string_view note = "") {
  fmt::print("  {:<30} {:<18} {:>9.1f} {:>9.1f} {:>6.2f}x  {}\n", work, peer, ours, theirs, theirs / ours, note);
}

bool reachesAllTargets(const Input& input) {
  api::Shader shader({input.path, {}, input.bytes});
  return std::ranges::all_of(std::array{"glsl", "hlsl", "msl"},
                             [&](auto target) { return bool(shader.emit({target})); });
}

void reportSingleRuns(const std::vector<const Input*>& modules, int runs) {
  double ours = 0;
  double theirs = 0;
  double worst = INFINITY;
  double count = 0;
  for (size_t i = 0; i < modules.size(); i += 1 + modules.size() / kMostSingleRuns) {
    Command peer{"spirv-cross", "--msl", modules[i]->path};
    if (test::runProcess(peer).exitCode != 0) continue;
    double ourTime = processSeconds(runs, {SHEEN_EXECUTABLE, modules[i]->path, "-t", "msl"});
    double theirTime = processSeconds(runs, peer);
    ours += ourTime;
    theirs += theirTime;
    worst = std::min(worst, theirTime / ourTime);
    ++count;
  }
  printRow("one module to MSL, ms", "spirv-cross --msl", ours * 1e3 / count, theirs * 1e3 / count,
           fmt::format("worst {:.2f}x", worst));
}

void reportBatch(std::string_view kind, const std::vector<const Input*>& inputs, int runs) {
  test::ScratchDirectory folder;
  Command command{SHEEN_EXECUTABLE, "-w", "-t", "spirv,glsl,hlsl,msl", "-o", folder / "out/"};
  std::set<std::filesystem::path> names;  // two of one name would have one output
  for (const Input* input : inputs) {
    if (names.insert(input->path.filename()).second) command.push_back(input->path);
  }
  auto timeOn = [&](const char* cores) {
    command.emplace_back(cores);
    double seconds = processSeconds(runs, command);
    command.pop_back();
    return seconds * 1e3;
  };
  printRow(fmt::format("{} {} on two cores, ms", names.size(), kind), "on one", timeOn("-j2"), timeOn("-j1"));
}

// A child's peak would start from this process's, so a small program stands between.
double residentMegabytes(Command command) {
  command.insert(command.begin(), {"time", "-f", "%M"});
  test::ProcessResult result = test::runProcess(command);
  if (result.exitCode != 0) throw std::runtime_error(result.errors);
  return std::stod(result.errors) / 1024;
}

void reportMemory(const Input& input) {
  constexpr double kMegabyte = 1 << 20;
  printRow("the largest -O, heap in MiB", "spirv-opt -O",
           peakHeapBytes([&] {
             return bool(api::Shader({input.path, {}, input.bytes}).emit());
           }) / kMegabyte,
           peakHeapBytes([&] { return peers::runSpirvOpt(input.words).has_value(); }) / kMegabyte, input.name);
  printRow("the same, resident in MiB", "spirv-opt -O", residentMegabytes({SHEEN_EXECUTABLE, input.path, "-o", "-"}),
           residentMegabytes({"spirv-opt", "-O", "--skip-validation", input.path, "-o", "-"}));
}

}  // namespace

void reportProcesses(const std::string& title, const std::vector<Input>& inputs, int runs) {
  std::vector<const Input*> modules;
  std::vector<const Input*> sources;
  for (const Input& input : inputs) {
    if (reachesAllTargets(input)) (input.words.empty() ? sources : modules).push_back(&input);
  }
  fmt::print("{}: best of {}\n  {:<30} {:<18} {:>9} {:>9} {:>7}\n", title, runs, "work", "peer", "sheen", "peer",
             "ratio");
  if (!sources.empty()) reportBatch("sources", sources, runs);
  if (modules.empty()) return;
  reportBatch("modules", modules, runs);
  reportSingleRuns(modules, runs);
  std::ranges::sort(modules, std::greater(), [](const Input* input) { return input->words.size(); });
  auto largest = std::ranges::find_if(
      modules, [](auto input) { return peers::peerCompiles(input->words, Target::Language::Spirv); });
  if (largest != modules.end()) reportMemory(**largest);
}

}  // namespace sheen::bench
