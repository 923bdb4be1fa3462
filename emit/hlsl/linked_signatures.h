// A linked stage declares all that the stage before it gives, in that order, so that their registers cannot differ.
#pragma once

#include "emit/hlsl/stage_interface.h"

namespace sheen::hlsl {

void recordOutputs(const Module& m, const StageInterface& stage, LinkedSlots& linked);

// Null if no stage comes before `stage`, or a mesh shader does.
const OutputSignatures* findEarlierOutputs(const LinkedSlots& linked, spv::ExecutionModel stage);
bool hasLaterStage(const LinkedSlots& linked, spv::ExecutionModel stage);

// Fields that `given` lacks come last. `vertices` is 0 unless each field is an array over them.
void followSignature(Module& m, std::vector<Field>& fields, List<SignatureElement> given, uint32_t vertices);

}  // namespace sheen::hlsl
