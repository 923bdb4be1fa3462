#pragma once

#include "ir/analysis/cfg.h"
#include "ir/builder.h"

namespace sheen {

// Replaces block parameters with variables, in whichever function `cfg` describes. Blocks and edges stay as they are.
class ParametersToVariables {
 public:
  ParametersToVariables(Module& module, const Cfg& cfg) : m(module), b_(module), cfg_(cfg) {}
  void convert();

 private:
  struct Slot {
    Id leader;     // of the parameters that share a variable; none for the leader itself
    Id shared;     // for a leader: that variable
    Id variable;   // for a value that is not a parameter: the variable that it was put in at once
    Id lastBlock;  // for a variable: the latest block that it serves
    Id bodyLoad;   // for a header's parameter: the load after the loop's test
    bool isExclusive = false;
  };

  // The `if` at the top of a loop that decides whether it goes on.
  struct LoopTest {
    Id exit;  // the branch to the loop's merge
    Id body;
  };

  LoopTest findTest(Id loop) const;
  Id leaderOf(Id parameter);
  void markExclusive(const Cfg::Block& block);
  void shareVariables(Id jump);
  void assignVariables(const Cfg::Block& block);
  void storeAtDefinition(Id value, Id parameter);
  Id placeOfStore(Id jump, Id argument) const;
  void storeArguments(Id jump);
  void loadParameters(const Cfg::Block& block);
  void useBodyLoads();

  Module& m;
  Builder b_;
  const Cfg& cfg_;
  IdMap<Slot> slots_;
  IdMap<LoopTest> tests_;  // by header
  bool hasBodyLoads_ = false;
};

}  // namespace sheen
