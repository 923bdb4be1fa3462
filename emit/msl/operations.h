// Rules for lowerInstructions(): what Metal spells differently, or lacks.
#pragma once

#include "emit/msl/overflow.h"
#include "emit/msl/stage.h"

namespace sheen::msl {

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
Id lowerSubgroupOperation(Builder& b, Id id, Stage& stage, Prelude& prelude);
// A pass: a MemoryBarrier next to a ControlBarrier becomes part of it.
void mergeBarriers(Module& m);
// A pass: a workgroup variable's initialiser becomes a store and a barrier.
void storeWorkgroupInitialisers(Module& m);

// ray_queries.cpp
Id lowerRayQuery(Builder& b, Id id, Prelude& prelude);

}  // namespace sheen::msl
