// glslang reads some HLSL as if it were GLSL, and its SPIR-V no longer shows what was written: it has folded constants,
// converted operands and dropped qualifiers. So the text is rewritten first, into what glslang reads rightly, or with
// marks that hlsl_meaning.cpp and hlsl_interface.cpp find in the module and remove.
#pragma once

#include <cstdint>
#include <string>

namespace sheen {

// Static integers that stand for 1. Multiplying by any of them keeps a value from being folded.
constexpr std::string_view kOpaqueOne = "sheen_one";
constexpr std::string_view kUnsignedOne = "sheen_unsignedOne";  // marks a literal above INT_MAX
constexpr std::string_view kProductOne = "sheen_productOne";    // marks the result of mul()
constexpr std::string_view kAssignedOne = "sheen_assignedOne";  // marks the right side of `+=` and the like
// Written where the second arm of a `?:` starts, if either may have an effect.
constexpr std::string_view kSecondArm = "sheen_secondArm";
// Receives the only result of a GetDimensions.
constexpr std::string_view kSizeResult = "sheen_size";

// Added to what vk::location and vk::binding say, to tell those from the numbers that glslang gives out.
constexpr uint32_t kGivenLocation = 2048;
constexpr uint32_t kGivenBinding = 32768;

// Starts the semantic that stands for a register clause, as in SHEEN_T3_SPACE1.
constexpr std::string_view kRegisterMark = "SHEEN_";

constexpr const char* kDxcAdvice = "SPIR-V from dxc is accepted instead";

struct RewrittenHlsl {
  std::string prelude;
  std::string text;
};

// Character literals as numbers. glslang's preprocessor would drop their quotes.
std::string spellOutCharacters(const std::string& text);

// Refuses what it can neither correct nor mark.
RewrittenHlsl rewriteHlsl(std::string_view preprocessed, const std::string& name);

}  // namespace sheen
