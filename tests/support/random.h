#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace sheen::test {

// The standard fixes an engine's numbers but not a distribution's, so this uses none.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  uint32_t below(size_t bound) { return uint32_t(engine_() % bound); }
  bool oneIn(uint32_t odds) { return below(odds) == 0; }
  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(std::size(items))];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace sheen::test
