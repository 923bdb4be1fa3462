#pragma once

#include "emit/msl/stage.h"
#include "emit/slots.h"

namespace sheen::msl {

// Metal has no global variables. Each function takes those that it or its callees use after its own parameters, under
// their own names.
class PassedGlobals {
 public:
  // Adds them to every call, and takes off the module's list the variables that nothing declares.
  PassedGlobals(Module& m, const Stage& stage, List<PlacedResource> slots);

  Ids of(Id function) const { return Ids(all_).subspan(ranges_.get(function).first, ranges_.get(function).second); }

 private:
  std::vector<Id> all_;
  IdMap<std::pair<uint32_t, uint32_t>> ranges_;  // by function: the start and the count
};

}  // namespace sheen::msl
