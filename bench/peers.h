// spirv-opt and SPIRV-Cross, in process: the benchmark's peers and the tests' second opinion.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/target.h"

namespace sheen::peers {

using Words = std::vector<uint32_t>;

Words wordsOf(std::string_view bytes);
std::string bytesOf(const Words& words);

// spirv-opt -O, with validation off, and if asked --freeze-spec-const before it. Nothing if it fails.
std::optional<Words> runSpirvOpt(const Words& spirv, bool freezes = false);

// GLSL 460 for Vulkan or OpenGL, ES 310, shader model 6.8 or MSL 3.0. Nothing if it fails.
std::optional<std::string> runSpirvCross(const Words& spirv, Target::Language language);

// spirv-opt for SPIR-V, and SPIRV-Cross for text. Gives whether it succeeded.
bool runPeer(const Words& spirv, Target::Language language);

// SPIRV-Cross's JSON. Nothing if it fails.
std::optional<std::string> reflect(const Words& spirv);

// In a child process, because on some modules the peers abort.
bool succeedsInChild(const std::function<bool()>& work);
bool peerCompiles(const Words& spirv, Target::Language language);

}  // namespace sheen::peers
