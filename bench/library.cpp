#include "bench/library.h"

#include <fmt/core.h>

#include <chrono>
#include <sheen/sheen.hpp>

#include "bench/peers.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen {
namespace {

constexpr const char* kUberShader = SHEEN_SOURCE_DIR "/shaders/uber.frag";

template <class Work>
double bestMicroseconds(int runs, Work work) {
  auto best = std::chrono::steady_clock::duration::max();
  while (runs-- > 0) {
    auto start = std::chrono::steady_clock::now();
    if (!work()) throw std::runtime_error("a step of the benchmark failed");
    best = std::min(best, std::chrono::steady_clock::now() - start);
  }
  return std::chrono::duration<double, std::micro>(best).count();
}

void printRow(std::string_view work, std::string_view peer, double ours, double theirs) {
  fmt::print("  {:<18} {:<28} {:>9.0f} {:>9.0f} {:>6.1f}x\n", work, peer, ours, theirs, theirs / ours);
}

// Every constant is frozen at its default, on both sides.
void reportVariants(int runs) {
  api::Shader shader({kUberShader});
  peers::Words module = peers::wordsOf(api::Shader({kUberShader, {"-O0"}}).emit().text());
  api::Variant variant;
  for (const sheen_constant& constant : std::span(shader->constants, shader->constant_count)) {
    variant.specialisations.push_back({nullptr, constant.id, constant.default_value});
  }
  for (const char* target : {"glsl", "hlsl", "msl"}) {
    variant.target = target;
    Target::Language language = Target::parse(target)->language;
    printRow("a variant, to " + variant.target, "spirv-opt, then SPIRV-Cross",
             bestMicroseconds(runs, [&] { return bool(shader.emit(variant)); }), bestMicroseconds(runs, [&] {
               return peers::runSpirvCross(peers::runSpirvOpt(module, true).value(), language);
             }));
  }
}

void reportCache(int runs) {
  if (!test::isOnPath("glslc")) return fmt::print("  a cache hit is not timed: there is no glslc\n");
  test::ScratchDirectory folder;
  auto timeOf = [&](const std::vector<std::string>& command) {
    return bestMicroseconds(runs, [&] { return test::runProcess(command).exitCode == 0; });
  };
  printRow("a cache hit", "glslc",
           timeOf({SHEEN_EXECUTABLE, kUberShader, "--cache", folder / "cache", "-o", folder / "a.spv"}),
           timeOf({"glslc", kUberShader, "-o", folder / "b.spv"}));
}

}  // namespace

void reportLibrary(int runs) {
  fmt::print("uber.frag: microseconds, best of {}\n  {:<18} {:<28} {:>9} {:>9} {:>7}\n", runs, "work", "peer", "sheen",
             "peer", "ratio");
  reportVariants(runs);
  reportCache(runs);
}

}  // namespace sheen
