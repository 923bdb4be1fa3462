// Every pass must be right in any position.
#pragma once

#include <string>

#include "ir/opt/pipeline.h"
#include "tests/support/random.h"

namespace sheen::test {

// Never 0, and the same on every host.
inline uint32_t seedFor(std::string_view input) {
  uint32_t seed = 0;
  for (char c : input) seed = mixHash(seed, uint8_t(c));
  return seed / 2 + 1;
}

inline std::vector<Pass> randomPasses(uint32_t seed) {
  Random random(seed);
  std::vector<Pass> passes(8 + random.below(24));
  for (Pass& pass : passes) pass = random.pick(allPasses());
  // Most passes find little to do until there are values.
  passes[random.below(passes.size() / 2)] = *findPass("mem2reg");
  return passes;
}

inline std::string flagFor(const std::vector<Pass>& passes) {
  std::string flag = "--passes";
  for (char separator = ' '; const Pass& pass : passes) (flag += std::exchange(separator, ',')) += pass.name;
  return flag;
}

}  // namespace sheen::test
