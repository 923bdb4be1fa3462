#include "bench/scaling.h"

#include <fmt/core.h>

#include <algorithm>
#include <sheen/sheen.hpp>

#include "bench/measure.h"
#include "bench/shapes.h"
#include "tests/support/glslang.h"

namespace sheen::bench {
namespace {

constexpr const char* kTargets[] = {"spirv", "glsl", "hlsl", "msl"};

struct Cost {
  double seconds;
  double bytes;
};

std::string moduleOf(const Shape& shape, int size) {
  test::GlslangResult result = test::runGlslang(shape.source(size), {.stage = spv::ExecutionModel::Fragment});
  if (!result.complaint.empty()) throw std::runtime_error(result.complaint);
  return result.spirv;
}

// Nothing if the target refuses the module.
std::optional<Cost> costOf(const std::string& module, const char* level, const char* target, int runs) {
  Work work = [&] { return bool(api::Shader({"shape.spv", {level}, module}).emit({target})); };
  return work() ? std::optional(Cost{cpuSeconds(runs, work), peakHeapBytes(work)}) : std::nullopt;
}

// The second step takes a module out of the processor's caches, which the first mostly does not.
void reportShape(const Shape& shape, int runs) {
  std::array modules{moduleOf(shape, shape.largeSize / 100), moduleOf(shape, shape.largeSize / 10),
                     moduleOf(shape, shape.largeSize)};
  for (const char* level : {"-O0", "-O"}) {
    fmt::print("  {:<23} {:<3} {:>5}", shape.name, level, modules.back().size() / 1024);
    for (const char* target : kTargets) {
      std::optional<Cost> before = costOf(modules[0], level, target, runs);
      for (size_t i = 1; i < modules.size(); ++i) {
        std::optional<Cost> after = costOf(modules[i], level, target, runs);
        double toTenfold = 10 * double(modules[i - 1].size()) / double(modules[i].size());
        fmt::print("{}{:>9}", i == 1 ? " | " : "  ",
                   before && after ? fmt::format("{:.1f} {:>4.1f}", toTenfold * after->seconds / before->seconds,
                                                 toTenfold * after->bytes / before->bytes)
                                   : "refused");
        before = after;
      }
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
}

}  // namespace

void reportScaling(const std::vector<std::string>& shapes, int runs) {
  fmt::print("How time and heap grow with the input: from a hundredth of the size to a tenth, and from there\n  {:>33}",
             "KiB");
  for (const char* target : kTargets) fmt::print(" | {:<20}", target);
  fmt::print("\n");
  for (const Shape& shape : allShapes()) {
    if (shapes.empty() || std::ranges::count(shapes, shape.name) > 0) reportShape(shape, runs);
  }
}

}  // namespace sheen::bench
