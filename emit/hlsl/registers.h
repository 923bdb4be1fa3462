#pragma once

#include "ir/module.h"

namespace sheen::hlsl {

// No device has a descriptor set with this number, so every stage can keep what has no binding here.
constexpr uint32_t kOwnSpace = 32;
constexpr uint32_t kPushConstantRegister = 0;
constexpr uint32_t kHostValuesRegister = 1;

struct Register {
  char kind = 0;  // b, t, s or u
  uint32_t index = 0;
  uint32_t space = 0;
  bool isDisplaced = false;
};

// Whether the variable is a read-only storage buffer, which takes a `t` register.
bool isReadOnlyBuffer(const Module& m, Id variable);

// A resource's register is its binding and its space is its set. An array takes a register for each element, though;
// a resource whose registers are taken by an earlier binding is displaced to a space of its own, above kOwnSpace.
IdMap<Register> assignRegisters(const Module& m);

}  // namespace sheen::hlsl
