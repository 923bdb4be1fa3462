#pragma once

#include <optional>

#include "ir/analysis/cfg.h"

namespace sheen {

struct TripCount {
  uint32_t passes = 0;  // how often the header runs, if nothing else leaves first
  Id test;              // the If that leaves in the last pass
  bool leavesIf = false;
  bool isExact = false;  // it is known to stay in every earlier pass
};

// Finds it by running the loop's counters, so any test and any step will do, and wrapping is no special case.
class TripCounter {
 public:
  TripCounter(Module& module, const Cfg& cfg) : m(module), cfg_(cfg) {}

  // Nothing if it is not known to be at most `mostPasses`.
  std::optional<TripCount> count(Id loop, uint32_t mostPasses);

 private:
  struct Known {
    uint32_t pass = 0;
    Id fact;
  };

  std::vector<TripCount> findTests(Id loop) const;
  bool enterHeader(const Inst& jump);
  Id evaluate(Id value, uint32_t depth = 0);
  Id evaluateParameter(Id parameter, uint32_t depth);

  Module& m;
  const Cfg& cfg_;
  IdMap<Known> known_;
  uint32_t pass_ = 0;  // counts on from one loop to the next, which empties `known_`
};

}  // namespace sheen
