#pragma once

#include "ir/module.h"

namespace sheen::glsl {

struct BuiltIn {
  enum class Sign : uint8_t { None, Signed, Unsigned };

  spv::BuiltIn builtIn;
  std::string_view name;
  Sign sign = Sign::None;
  std::string_view extension;
};

// Of a variable that is decorated as one. Refuses what GLSL lacks.
const BuiltIn& describeBuiltIn(const Module& m, Id variable);

// Gives each built-in variable GLSL's type for it, which followRetypedVariable() then carries to its accesses.
void retypeBuiltIns(Module& m);

}  // namespace sheen::glsl
