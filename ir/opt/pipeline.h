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
// Null if there is none of that name.
const Pass* findPass(std::string_view name);

// Called after each pass, if given. Tests verify there.
using PassObserver = std::function<void(std::string_view pass, const Module&)>;

struct OptimiseOptions {
  bool inlinesAll = false;
  bool fastMath = false;
  std::vector<Pass> passes;  // in place of the usual schedule, if there are any
};

void optimise(Module& m, const OptimiseOptions& options = {}, const PassObserver& afterPass = {});

// HLSL can keep textures and samplers in variables, structs and results, and glslang leaves them there; SPIR-V and the
// text targets cannot. This resolves each to its resource, and refuses a choice that is made only at run time.
// It does nothing to a module that is legal already.
void legalise(Module& m, const PassObserver& afterPass = {});

// Verifies the module, and names the pass in any error.
void verifyAfterPass(std::string_view pass, const Module& m);

}  // namespace sheen
