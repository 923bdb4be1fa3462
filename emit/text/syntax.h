// All that the shared printer knows of a language as data.
#pragma once

#include <array>
#include <bitset>
#include <string_view>

#include "ir/id.h"
#include "ir/op.h"
#include "ir/strings.h"

namespace sheen {

// C's, from the loosest.
enum class Precedence : uint8_t {
  Lowest,
  Conditional,
  LogicalOr,
  LogicalAnd,
  BitwiseOr,
  BitwiseXor,
  BitwiseAnd,
  Equality,
  Relational,
  Shift,
  Additive,
  Multiplicative,
  Unary,
  Postfix,
};

struct Spelling {
  enum class Form : uint8_t {
    None,
    Infix,
    Prefix,
    Call,     // text(operands...)
    Pattern,  // as for Builder::intrinsic, but no operand may be repeated
  };

  Op op = Op::Nop;
  Form form = Form::None;
  std::string_view text;
  Precedence precedence = Precedence::Postfix;
};

constexpr Spelling infix(Op op, std::string_view text, Precedence precedence) {
  return {op, Spelling::Form::Infix, text, precedence};
}
constexpr Spelling prefix(Op op, std::string_view text) {
  return {op, Spelling::Form::Prefix, text, Precedence::Unary};
}
constexpr Spelling call(Op op, std::string_view name) { return {op, Spelling::Form::Call, name}; }
constexpr Spelling pattern(Op op, std::string_view text) { return {op, Spelling::Form::Pattern, text}; }

// An op that is not here must be lowered before printing, or it is refused by name.
class Spellings {
 public:
  // C's operators and the functions that all three languages share, then `own` on top of them.
  explicit Spellings(List<Spelling> own);

  const Spelling& operator[](Op op) const { return rows_[rowOf_[size_t(op)]]; }

 private:
  std::vector<Spelling> rows_;
  std::array<uint16_t, kOpCount> rowOf_{};
};

// A set of words, given with spaces between them.
class WordSet {
 public:
  explicit WordSet(std::string_view words);
  bool contains(std::string_view word) const { return !word.empty() && sketches_[sketchOf(word)] && words_.find(word); }

 private:
  static constexpr size_t kSketches = 1 << 14;

  static size_t sketchOf(std::string_view word) {
    return mixHash(uint32_t(word.size()),
                   uint8_t(word[0]) << 16 | uint8_t(word[word.size() / 2]) << 8 | uint8_t(word.back())) %
           kSketches;
  }

  std::bitset<kSketches> sketches_;  // small enough to stay in the cache, which the table is not
  Strings words_;
};

// Whether `name` is `stem` followed by nothing, or by a size such as 3 or 4x2.
bool isSizedName(std::string_view name, std::string_view stem);

// How to write a literal of 8, 16, 32 and 64 bits; $ stands for the digits.
using LiteralForms = std::array<std::string_view, 4>;

struct Syntax {
  std::string_view language;  // for messages
  Spellings spellings;
  bool (*isReserved)(std::string_view name);
  LiteralForms signedForms;
  LiteralForms unsignedForms;
  LiteralForms floatForms;
  LiteralForms floatFromBitsForms;  // for infinities and NaN; $ is hexadecimal
};

}  // namespace sheen
