// Rules for lowerInstructions(): what Metal spells differently, or lacks.
#pragma once

#include "emit/msl/overflow.h"
#include "emit/msl/stage.h"

namespace sheen::msl {

struct NamedOp {
  Op op;
  std::string_view name;
};

// Refuses an instruction whose op is not listed.
std::string_view nameIn(List<NamedOp> functions, const Module& m, Id id);

// Takes every op but those on images.
class OperationLowering {
 public:
  OperationLowering(const Module& m, Stage& stage, Prelude& prelude) : stage_(stage), prelude_(prelude), wrap_(m) {}
  Id operator()(Builder& b, Id id);

 private:
  Stage& stage_;
  Prelude& prelude_;
  SignedWrapping wrap_;
};

// cooperation.cpp
Id lowerAtomic(Builder& b, Id id, Prelude& prelude);
Id lowerBarrier(Builder& b, Id id, Prelude& prelude);

// A pass: a MemoryBarrier next to a ControlBarrier becomes part of it.
void mergeBarriers(Module& m);
// A pass: a workgroup variable's initialiser becomes a store and a barrier.
void storeWorkgroupInitialisers(Module& m);
// A pass: in workgroup memory, a bool becomes a ushort.
void storeSharedBooleansAsNumbers(Module& m);

// subgroups.cpp
bool isSubgroupOperation(Op op);
Id lowerSubgroupOperation(Builder& b, Id id, Stage& stage, Prelude& prelude);

// ray_queries.cpp
Id lowerRayQuery(Builder& b, Id id, Prelude& prelude);

}  // namespace sheen::msl
