// What HLSL says of a variable: its semantic, or its register. Both are kept as the text of a UserSemantic decoration,
// a register in the form "register(t3, space1)".
#pragma once

#include <optional>
#include <string>

#include "ir/module.h"

namespace sheen {

// Empty if there is none.
std::string_view semanticOf(const Module& m, Id target);
void setSemantic(Module& m, Id target, std::string_view text);

struct Semantic {
  std::string_view name;
  uint32_t index = 0;

  std::string text() const { return std::string(name) + std::to_string(index); }
  friend bool operator==(const Semantic&, const Semantic&) = default;
};

Semantic splitSemantic(std::string_view text);

constexpr std::string_view kRegisterClasses = "btsu";

struct SourceRegister {
  char kind = 0;
  uint32_t index = 0;
  uint32_t space = 0;

  // The classes take turns, so that no two registers meet in Vulkan, whatever else is declared.
  uint32_t binding() const { return index * 4 + uint32_t(kRegisterClasses.find(kind)); }
};

std::optional<SourceRegister> sourceRegisterOf(const Module& m, Id resource);
void setSourceRegister(Module& m, Id resource, SourceRegister slot);

// The class of register that the variable takes in Direct3D, or 0 if it is no resource.
char registerClass(const Module& m, Id variable);

}  // namespace sheen
