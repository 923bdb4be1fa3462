// glslang as its own command line would run it, but in process, since starting it takes a tenth of a second. This
// shares nothing with sheen's front end, whose results it is there to check.
#pragma once

#include <filesystem>
#include <string>

#include "compiler/source.h"

namespace sheen::test {

struct GlslangOptions {
  SourceLanguage language = SourceLanguage::Glsl;
  spv::ExecutionModel stage = spv::ExecutionModel::GLCompute;
  TargetEnvironment environment;
  std::string entryPoint = "main";
  std::filesystem::path includeDirectory;
  bool assignsBindings = false;       // --amb
  bool assignsLocations = false;      // --aml
  bool legalises = false;             // runs spirv-opt on what HLSL gives, as the command line does without -Od
  bool hasDirect3DPositionW = false;  // --hlsl-dx-position-w
  bool hasDebugInfo = false;          // -gV
};

struct GlslangResult {
  std::string spirv;
  std::string complaint;  // empty on success
};

GlslangResult runGlslang(const std::string& source, const GlslangOptions& options);

}  // namespace sheen::test
