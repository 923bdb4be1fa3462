#include "bench/library.h"

#include <fmt/core.h>

#include <sheen/sheen.hpp>

#include "bench/measure.h"
#include "bench/peers.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen::bench {
namespace {

constexpr const char* kUberShader = SHEEN_SOURCE_DIR "/shaders/uber.frag";

void printRow(std::string_view work, std::string_view peer, double ours, double theirs) {
  fmt::print("  {:<18} {:<28} {:>9.0f} {:>9.0f} {:>6.1f}x\n", work, peer, ours * 1e6, theirs * 1e6, theirs / ours);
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
             cpuSeconds(runs, [&] { return bool(shader.emit(variant)); }), cpuSeconds(runs, [&] {
               return peers::runSpirvCross(peers::runSpirvOpt(module, true).value(), language).has_value();
             }));
  }
}

void reportCache(int runs) {
  if (!test::isOnPath("glslc")) return fmt::print("  a cache hit is not timed: there is no glslc\n");
  test::ScratchDirectory folder;
  printRow("a cache hit", "glslc",
           processSeconds(runs, {SHEEN_EXECUTABLE, kUberShader, "--cache", folder / "cache", "-o", folder / "a.spv"}),
           processSeconds(runs, {"glslc", kUberShader, "-o", folder / "b.spv"}));
}

}  // namespace

void reportLibrary(int runs) {
  fmt::print("uber.frag: microseconds, best of {}\n  {:<18} {:<28} {:>9} {:>9} {:>7}\n", runs, "work", "peer", "sheen",
             "peer", "ratio");
  reportVariants(runs);
  reportCache(runs);
}

}  // namespace sheen::bench
