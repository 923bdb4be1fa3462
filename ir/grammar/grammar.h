#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ir/grammar/enums.h"
#include "ir/op.h"

namespace sheen::spv {

constexpr uint32_t kMagicNumber = 0x07230203;
constexpr uint32_t kNotInCore = 0xffffffff;

constexpr uint32_t version(uint32_t major, uint32_t minor) { return major << 16 | minor << 8; }

struct Availability {
  uint32_t coreSince;
  const char* extension;  // what provides it before that, or ""
};

struct OpGrammar {
  const char* name;
  // What follows the result: i an id, l a literal, s a string, m memory operands; a capital repeats to the end.
  const char* layout;
  uint16_t opcode;
  uint8_t requiredOperands;
  bool hasType;
  bool hasResult;
  Availability availability;
};

struct Enumerant {
  uint32_t value;
  const char* name;
  Availability availability;
};

extern const std::array<OpGrammar, kOpCount> kGrammar;
extern const std::array<bool, kOpCount> kDeclaresType;

inline const OpGrammar& grammar(Op op) { return kGrammar[size_t(op)]; }
inline bool declaresType(Op op) { return kDeclaresType[size_t(op)]; }
// Nop for an unknown opcode too.
Op coreOp(uint32_t opcode);
std::optional<Op> extendedOp(uint32_t glslInstruction);

// Calls `id()` and `literal()` in the order in which an instruction's words come, for as long as `more()`.
// `literal()` returns the word.
template <class More, class OnId, class OnLiteral>
void walkLayout(const char* layout, More more, OnId id, OnLiteral literal) {
  for (; *layout != 0 && more(); layout += *layout >= 'a' ? 1 : 0) {
    if (*layout == 'i' || *layout == 'I') {
      id();
      continue;
    }
    uint32_t word = literal();
    if (*layout == 's' || *layout == 'S') {
      while (word >> 24 != 0) word = literal();
    } else if (*layout == 'm') {
      if ((word & MemoryAccess::Aligned) != 0) literal();
      for (uint32_t withId : {MemoryAccess::MakePointerAvailable, MemoryAccess::MakePointerVisible,
                              MemoryAccess::AliasScopeINTELMask, MemoryAccess::NoAliasINTELMask}) {
        if ((word & withId) != 0) id();
      }
    }
  }
}

template <class Enum>
std::span<const Enumerant> enumerants();

const Enumerant* findEnumerant(std::span<const Enumerant> all, uint32_t value);

template <class Enum>
const Enumerant* enumerant(Enum value) {
  return findEnumerant(enumerants<Enum>(), uint32_t(value));
}

template <class Enum>
std::string_view nameOf(Enum value) {
  const Enumerant* found = enumerant(value);
  return found ? found->name : "unknown";
}

inline std::string_view nameOf(Op op) { return grammar(op).name; }

}  // namespace sheen::spv
