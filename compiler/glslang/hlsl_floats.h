// glslang works out constants in double precision. dxc does so only until a literal meets a type, by its suffix, a cast
// or a declaration, and then rounds each step to a float. `(int)(4.35f * 100)` is 434 to one, and 435 to the other.
#pragma once

#include <map>
#include <optional>

#include "compiler/glslang/hlsl_tokens.h"

namespace sheen {

// Finds the values that are floats by their type, and that glslang might fold.
class FloatFinder {
 public:
  explicit FloatFinder(const HlslTokens& tokens) : t(tokens) {}

  // The last token of one that starts at `at`. Every token must be asked about, in order.
  std::optional<size_t> endOfFloat(size_t at);
  // Whether it names a variable that is no constant to glslang, once those floats are hidden from it.
  bool isRunTimeValue(size_t at) const { return t[at - 1] != "." && variableAt(at).isRunTimeValue; }

 private:
  struct Variable {
    bool isFloatConstant = false;
    bool isRunTimeValue = false;
    size_t dimensions = 0;
  };

  struct Declaration {
    size_t type = 0;
    size_t nextName = 0;
    bool isConstant = false;
    size_t name = 0;
    size_t end = 0;
  };

  bool isFloatType(size_t at) const;
  bool isTypedLiteral(size_t at) const;
  Variable& declared(size_t name) { return (name < localUntil_ ? locals_ : globals_)[t[name]]; }
  Variable variableAt(size_t at) const;
  size_t endOfOperand(size_t at) const;
  std::optional<size_t> endOfConstant(size_t at) const;
  std::optional<size_t> endOfValue(size_t at) const;
  bool isOnlyStored(size_t first, size_t end, bool mayCompute) const;
  bool isWholeNumber(size_t first, size_t end) const;
  void noteScope(size_t at);
  void noteVariable(size_t name);

  const HlslTokens& t;
  std::map<std::string_view, Variable> globals_;
  std::map<std::string_view, Variable> locals_;  // of a whole function or struct; the latest of a name counts
  Declaration declaration_;
  size_t localUntil_ = 0;
  size_t parametersUntil_ = 0;
  size_t specialisedUntil_ = 0;
  size_t skipsUntil_ = 0;
  size_t hiddenTypeUntil_ = 0;  // of a constant whose floats are in a struct or behind a typedef
};

}  // namespace sheen
