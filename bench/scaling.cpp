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

void reportShape(const Shape& shape, int runs) {
  std::string small = moduleOf(shape, shape.largeSize / 10);
  std::string large = moduleOf(shape, shape.largeSize);
  double toTenfold = 10 * double(small.size()) / double(large.size());
  for (const char* level : {"-O0", "-O"}) {
    fmt::print("  {:<23} {:<3}", shape.name, level);
    for (const char* target : kTargets) {
      std::optional<Cost> before = costOf(small, level, target, runs);
      std::optional<Cost> after = costOf(large, level, target, runs);
      if (!before || !after) {
        fmt::print(" {:>20}", "refused");
        continue;
      }
      fmt::print(" {:>7.1f} {:>5.1f}x {:>4.1f}x", after->seconds * 1e3, toTenfold * after->seconds / before->seconds,
                 toTenfold * after->bytes / before->bytes);
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
}

}  // namespace

void reportScaling(const std::vector<std::string>& shapes, int runs) {
  fmt::print("A large module: milliseconds, then its time and its heap over those of one a tenth the size\n  {:<27}",
             "");
  for (const char* target : kTargets) fmt::print(" {:>20}", target);
  fmt::print("\n");
  for (const Shape& shape : allShapes()) {
    if (shapes.empty() || std::ranges::count(shapes, shape.name) > 0) reportShape(shape, runs);
  }
}

}  // namespace sheen::bench
