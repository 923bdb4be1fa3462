#pragma once

#include <string_view>

#include "ir/grammar/enums.h"

namespace sheen::hlsl {

// With neither a semantic nor a call, the built-in is computed.
struct SystemValue {
  spv::BuiltIn builtIn;
  std::string_view name;
  std::string_view semantic;
  uint32_t model = 50;
  std::string_view call;
};

// Null if HLSL has nothing for it.
const SystemValue* findSystemValue(spv::BuiltIn builtIn, spv::ExecutionModel stage);

}  // namespace sheen::hlsl
