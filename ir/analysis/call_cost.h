#pragma once

#include "ir/module.h"

namespace sheen {

// How much of a function is left once its constant arguments have been folded through it.
class CallCost {
 public:
  explicit CallCost(Module& module) : m(module) {}

  // In instructions. The function must not change after it is first measured.
  uint32_t ofFunction(Id function);
  uint32_t ofCall(Id call);

 private:
  uint32_t measure(Id function, Ids arguments);

  Module& m;
  IdMap<uint32_t> sizes_;
  IdMap<Id> facts_;
  IdMap<bool> isReached_;
  std::vector<Id> operands_;
};

}  // namespace sheen
