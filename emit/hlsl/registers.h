#pragma once

#include "emit/hlsl/stage_interface.h"

namespace sheen::hlsl {

struct Register {
  char kind = 0;             // b, t, s or u
  bool isDisplaced = false;  // it is not its binding in the space of its set
  uint32_t index = 0;
  uint32_t space = 0;
};

// Whether the variable is a read-only storage buffer, which takes a `t` register.
bool isReadOnlyBuffer(const Module& m, Id variable);

IdMap<Register> assignRegisters(Module& m, const StageInterface& stage, Requirements& needs);

}  // namespace sheen::hlsl
