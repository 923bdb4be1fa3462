// The shaders that the benchmark times and the tests sweep.
#pragma once

#include <filesystem>
#include <vector>

namespace sheen::inputs {

// The project's own shaders, without their includes, in order of name.
std::vector<std::filesystem::path> showcaseShaders();

// Every *.spv file at or below the path, in order of name.
std::vector<std::filesystem::path> modulesUnder(const std::filesystem::path& path);

}  // namespace sheen::inputs
