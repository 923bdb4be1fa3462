#pragma once

#include <spirv-tools/optimizer.hpp>

#include "bench/peers.h"

namespace sheen::test {

// One pass of spirv-opt. Nothing if it fails.
inline std::optional<peers::Words> runPass(const peers::Words& spirv, spvtools::Optimizer::PassToken pass) {
  spvtools::Optimizer optimiser(SPV_ENV_UNIVERSAL_1_6);
  optimiser.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
  optimiser.RegisterPass(std::move(pass));
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  peers::Words result;
  return optimiser.Run(spirv.data(), spirv.size(), &result, options) ? std::optional(result) : std::nullopt;
}

}  // namespace sheen::test
