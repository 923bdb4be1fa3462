// The shaders that the benchmark times and the tests sweep.
#pragma once

#include <filesystem>
#include <vector>

#include "bench/peers.h"

namespace sheen::inputs {

// The project's own shaders, without their includes, in order of name.
std::vector<std::filesystem::path> showcaseShaders();

// Every *.spv file at or below the path, in order of name.
std::vector<std::filesystem::path> modulesUnder(const std::filesystem::path& path);

// Each side gets the module in the form that it takes.
struct Input {
  std::string name;
  std::filesystem::path path;
  std::string bytes;
  peers::Words words;  // empty for source
};

// SPIR-V and GLSL.
std::vector<Input> readInputs(const std::filesystem::path& path);
// The GLSL, and all as modules, which are written into `folder`: unoptimised, but made legal, which the peers need.
std::vector<Input> compileShowcase(const std::filesystem::path& folder);

}  // namespace sheen::inputs
