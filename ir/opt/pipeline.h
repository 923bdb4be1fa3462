#pragma once

#include <functional>
#include <string_view>

#include "ir/module.h"

namespace sheen {

struct Pass {
  std::string_view name;
  void (*run)(Module&);
};

// Every pass that takes no more than the module.
std::span<const Pass> allPasses();

// Called after each pass, if given. Tests verify there.
using PassObserver = std::function<void(std::string_view pass, const Module&)>;

void optimise(Module& m, const PassObserver& afterPass = {});

// HLSL can keep textures and samplers in variables, structs and results, and glslang leaves them there; SPIR-V and the
// text targets cannot. This resolves each to its resource, and refuses a choice that is made only at run time.
// It does nothing to a module that is legal already.
void legalise(Module& m, const PassObserver& afterPass = {});

// Verifies the module, and names the pass in any error.
void verifyAfterPass(std::string_view pass, const Module& m);

}  // namespace sheen
