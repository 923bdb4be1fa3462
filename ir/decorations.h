// A decoration is a Decorate, DecorateId or DecorateString instruction whose first literal is its kind.
// Those that are flags (see inst.h) or part of a type's identity (ArrayStride) are not kept here.
#pragma once

#include <optional>

#include "ir/module.h"

namespace sheen {

inline Module::Children decorationsOf(const Module& m, Id target) { return {m, m[target].decorations}; }
inline spv::Decoration kindOf(const Module& m, Id decoration) { return spv::Decoration(m[decoration].literal(0)); }

inline Id findDecoration(const Module& m, Id target, spv::Decoration kind) {
  for (Id decoration : decorationsOf(m, target)) {
    if (kindOf(m, decoration) == kind) return decoration;
  }
  return {};
}

inline bool hasDecoration(const Module& m, Id target, spv::Decoration kind) {
  return bool(findDecoration(m, target, kind));
}

inline std::optional<uint32_t> decorationValue(const Module& m, Id target, spv::Decoration kind) {
  const Inst& found = m[findDecoration(m, target, kind)];
  return found.literalCount() > 1 ? std::optional(found.literal(1)) : std::nullopt;
}

inline std::optional<spv::BuiltIn> builtInOf(const Module& m, Id target) {
  std::optional<uint32_t> value = decorationValue(m, target, spv::Decoration::BuiltIn);
  return value ? std::optional(spv::BuiltIn(*value)) : std::nullopt;
}

// Takes a new decoration instruction.
inline void attachDecoration(Module& m, Id target, Id decoration) {
  m[decoration].next = std::exchange(m[target].decorations, decoration);
}

// These replace a decoration of the same kind.
void decorate(Module& m, Id target, spv::Decoration kind);
void decorate(Module& m, Id target, spv::Decoration kind, uint32_t value);
void removeDecoration(Module& m, Id target, spv::Decoration kind);

// Whether the variable, or every member of the block that it holds, has the decoration.
bool appliesThroughout(const Module& m, Id variable, spv::Decoration kind);

}  // namespace sheen
