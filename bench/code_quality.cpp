#include "bench/code_quality.h"

#include <fmt/core.h>

#include <cmath>

#include "compiler/compiler.h"
#include "compiler/read/instruction.h"
#include "tests/run/execute.h"

namespace sheen::bench {
namespace {

using inputs::Input;

constexpr double kNotableSize = 1.15;
constexpr double kSecondsPerTry = 0.02;
constexpr uint32_t kRounds = 3;
constexpr uint32_t kTries = 5;

std::optional<peers::Words> optimised(const Input& input, bool inlinesAll) {
  Result<Shader> shader = load(input.name, input.bytes, {.optimiser = {.inlinesAll = inlinesAll}});
  std::optional<std::string> bytes = shader.value ? emit(std::move(*shader.value), {}).value : std::nullopt;
  return bytes ? std::optional(peers::wordsOf(*bytes)) : std::nullopt;
}

std::optional<peers::Words> optimisedByPeer(const Input& input) {
  return peers::peerCompiles(input.words, Target::Language::Spirv) ? peers::runSpirvOpt(input.words) : std::nullopt;
}

double countInstructions(const peers::Words& module) {
  std::vector<uint32_t> debugSets;
  size_t count = 0;
  for (Words words = Words(module).subspan(5); !words.empty();) {
    read::Instruction instruction = read::nextInstruction(words);
    if (instruction.op == Op::ExtInstImport) {
      uint32_t id = instruction.word();
      if (instruction.string().find("DebugInfo") != std::string_view::npos) debugSets.push_back(id);
    }
    bool isDebug = instruction.op == Op::Line || instruction.op == Op::NoLine ||
                   (instruction.op == Op::ExtInst && contains(debugSets, instruction.rest()[2]));
    if ((count > 0 || instruction.op == Op::Function) && !isDebug) ++count;
  }
  return double(count);
}

class GeometricMean {
 public:
  void add(double ratio) {
    sum_ += std::log(ratio);
    ++count_;
  }
  double value() const { return std::exp(sum_ / double(count_)); }
  size_t count() const { return count_; }

 private:
  double sum_ = 0;
  size_t count_ = 0;
};

}  // namespace

void reportSizes(const std::string& title, const std::vector<Input>& modules) {
  fmt::print("{}: sheen's instructions over spirv-opt's\n", title);
  GeometricMean usual;
  GeometricMean inlined;
  for (const Input& input : modules) {
    std::optional<peers::Words> theirs = optimisedByPeer(input);
    std::optional<peers::Words> ours = optimised(input, false);
    if (!theirs || !ours) continue;
    double ratio = countInstructions(*ours) / countInstructions(*theirs);
    usual.add(ratio);
    inlined.add(countInstructions(optimised(input, true).value()) / countInstructions(*theirs));
    if (ratio > kNotableSize) fmt::print("  {:.2f}   {}\n", ratio, input.name);
  }
  fmt::print("  {:.3f}  geometric mean of {}\n  {:.3f}  with --inline all\n", usual.value(), usual.count(),
             inlined.value());
}

void reportRunTimes(const std::string& title, const std::vector<Input>& modules) {
  fmt::print("{}: the time that sheen's code takes over spirv-opt's\n", title);
  GeometricMean mean;
  for (const Input& input : modules) {
    std::optional<peers::Words> theirs = optimisedByPeer(input);
    std::optional<peers::Words> ours = optimised(input, false);
    if (!theirs || !ours) continue;
    try {
      test::Workload workload = test::makeWorkload(input.words, {.workgroups = {16, 1, 1}});
      if (workload.isVertex()) throw test::CannotRun("this stage");
      auto repeats = uint32_t(1 + 4 * kSecondsPerTry / test::timeExecution(*theirs, workload, 4, 1));
      double ourTime = HUGE_VAL;
      double theirTime = HUGE_VAL;
      for (uint32_t round = 0; round < kRounds; ++round) {
        ourTime = std::min(ourTime, test::timeExecution(*ours, workload, repeats, kTries));
        theirTime = std::min(theirTime, test::timeExecution(*theirs, workload, repeats, kTries));
      }
      mean.add(ourTime / theirTime);
      fmt::print("  {:.2f}   {}\n", ourTime / theirTime, input.name);
    } catch (const test::CannotRun& reason) {
      fmt::print("         {} is not run: {}\n", input.name, reason.what());
    }
  }
  fmt::print("  {:.3f}  geometric mean of {}\n", mean.value(), mean.count());
}

}  // namespace sheen::bench
