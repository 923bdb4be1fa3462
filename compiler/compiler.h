// The driver. A shader is loaded once, and then emitted for any number of targets, from any number of threads.
#pragma once

#include "compiler/diagnostic.h"
#include "compiler/source.h"
#include "compiler/target.h"
#include "emit/options.h"
#include "emit/report.h"
#include "ir/module.h"
#include "ir/opt/pipeline.h"
#include "ir/opt/specialise.h"

namespace sheen {

struct LoadOptions {
  SourceOptions source;
  bool optimise = true;
  PassObserver afterPass;
  OptimiseOptions optimiser;
};

struct Shader {
  std::string name;
  Module module;
  std::shared_ptr<const SourceFiles> files;
  std::optional<OptimiseOptions> optimiser;  // none at -O0
  bool isForOpenGl = false;                  // see emit/lower/opengl_source.h
};

// `bytes` are SPIR-V if they start with its magic number, and otherwise GLSL or HLSL.
// `files` is given what was read, even if loading fails.
Result<Shader> load(const std::string& name, std::string_view bytes, const LoadOptions& options = {},
                    const std::shared_ptr<SourceFiles>& files = std::make_shared<SourceFiles>());
Result<std::string> preprocess(const std::string& name, std::string_view bytes, const SourceOptions& options);
bool isSpirv(std::string_view bytes);
bool isOpenGlSource(std::string_view bytes, const Module& loaded);

// A copy in which these specialisation constants are fixed, optimised again if the shader was.
Result<Shader> specialise(const Shader& shader, const std::vector<Specialisation>& values,
                          const PassObserver& afterPass = {});

// Gives OpenGL source the interface that it has in the target, and returns the options to emit it with. emit() does
// this by itself; it is for a caller that looks at the module first.
Result<EmitOptions> adaptOpenGlSource(Shader& shader, Target target, const EmitOptions& options);

// Gives text, or the bytes of SPIR-V, and with them fills in `report`. The second form spares a copy of the module.
Result<std::string> emit(const Shader& shader, Target target, const EmitOptions& options = {},
                         EmitReport* report = nullptr);
Result<std::string> emit(Shader&& shader, Target target, const EmitOptions& options = {}, EmitReport* report = nullptr);

}  // namespace sheen
