// The driver. A shader is loaded once, and then emitted for any number of targets, from any number of threads.
#pragma once

#include "compiler/diagnostic.h"
#include "compiler/source.h"
#include "compiler/target.h"
#include "ir/module.h"
#include "ir/opt/pipeline.h"

namespace sheen {

struct LoadOptions {
  SourceOptions source;
  bool optimise = true;
  PassObserver afterPass;
};

struct Shader {
  std::string name;
  Module module;
  SourceFiles files;
  bool isOptimised = false;
};

// `bytes` are SPIR-V if they start with its magic number, and otherwise GLSL or HLSL.
Result<Shader> load(const std::string& name, std::string_view bytes, const LoadOptions& options = {});

// Gives text, or the bytes of SPIR-V. The second form spares a copy of the module.
Result<std::string> emit(const Shader& shader, Target target);
Result<std::string> emit(Shader&& shader, Target target);

}  // namespace sheen
