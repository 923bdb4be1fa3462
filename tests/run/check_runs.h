// An execution test in one call:
//
//   checkRuns("swap.comp", R"(#version 450 ...)");
//
// The shader's inputs are filled with seeded data, so it needs only to declare them, and to write varied results.
#pragma once

#include "tests/run/workload.h"

namespace sheen::test {

struct RunOptions {
  WorkloadOptions workload;
  // For what glslang's HLSL parser lacks or gets wrong. The HLSL is then run only where there is a dxc.
  bool hlslNeedsDxc = false;
  // GLSL that gives the right results, for HLSL source that glslang misreads.
  std::string reference;
  // For what MSL cannot express, or lavapipe only approximates.
  bool leavesOutMsl = false;
  // OpenGL and ES lack much, so usually they are held to the results only if they take the shader.
  enum class OpenGl : uint8_t { IfTaken, Required, LeftOut } openGl = OpenGl::IfTaken;
};

// Checks that SPIR-V, GLSL, HLSL and MSL, at -O0 and -O, give the results of glslang's module for the source. sheen is
// given the source, and also spirv-opt's form of that module, whose control flow and phis are of quite another shape.
// The name gives the stage and the language. MSL that cannot run on the CPU is only type-checked.
void checkRuns(const std::string& name, const std::string& source, const RunOptions& options = {});

// The same for a SPIR-V module, for what no source gives.
void checkModuleRuns(const std::string& name, const std::string& bytes, const RunOptions& options = {});

}  // namespace sheen::test
