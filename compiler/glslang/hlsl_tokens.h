// Preprocessed HLSL as a list of tokens that can be edited in place. No edit moves anything to another line.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

namespace sheen {

class HlslTokens {
 public:
  explicit HlslTokens(std::string_view text);

  size_t size() const { return tokens_.size(); }
  // As it was before any edit. Empty outside the list, which includes the index before 0.
  std::string_view operator[](size_t at) const { return at < size() ? tokens_[at].text : ""; }
  bool isAny(size_t at, std::initializer_list<std::string_view> texts) const;
  bool isWord(size_t at) const;
  bool isNumber(size_t at) const;
  bool isAssignment(size_t at) const;
  // One of the scalar types, or a vector or matrix of it.
  bool isSized(size_t at, std::initializer_list<std::string_view> scalars) const;
  bool isNumericType(size_t at) const { return isSized(at, {"float", "half", "double", "int", "uint", "bool"}); }
  // A word that follows its type.
  bool isDeclaredName(size_t at) const;
  // The other bracket of a pair; any other token is its own.
  size_t partner(size_t at) const { return at < size() ? tokens_[at].partner : at; }
  // The first of `ends` from `at` on that is not in brackets, or else the bracket that closes around `at`.
  size_t find(size_t at, std::initializer_list<std::string_view> ends) const;

  void replace(size_t at, std::string_view text);
  // Outer ones must be made first. `last` is included.
  void wrap(size_t first, size_t last, std::string_view before, std::string_view after);
  std::string text() const;

  [[noreturn]] void failAt(size_t at, const std::string& message, const std::string& mainFile) const;

 private:
  struct Token {
    std::string_view gap;  // spaces, lines and directives before it
    std::string_view text;
    size_t partner = 0;
    std::string before;
    std::string after;
    bool isReplaced = false;
  };

  std::vector<Token> tokens_;
};

}  // namespace sheen
