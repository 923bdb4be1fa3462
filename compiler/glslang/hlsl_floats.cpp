#include "compiler/glslang/hlsl_floats.h"

namespace sheen {

bool FloatFinder::isFloatType(size_t at) const {
  return t.isSized(at, {"float", "half", "min16float", "min10float"}) && !isRunTimeValue(at);
}

bool FloatFinder::isTypedLiteral(size_t at) const {
  if (!t.isNumber(at) || t[at].find_first_of("xXlL#IN") != std::string_view::npos) return false;
  return t[at].find_first_of(at < hiddenTypeUntil_ ? "fFhH.eE" : "fFhH") != std::string_view::npos;
}

FloatFinder::Variable FloatFinder::variableAt(size_t at) const {
  for (const auto* scope : {&locals_, &globals_}) {
    if (auto found = scope->find(t[at]); found != scope->end()) return found->second;
  }
  return {};
}

// Of a cast: prefixes and further casts, then a value with its calls, indices and members.
size_t FloatFinder::endOfOperand(size_t at) const {
  auto isCast = [&](size_t open) { return t[open] == "(" && t.isNumericType(open + 1) && t[open + 2] == ")"; };
  while (t.isAny(at, {"-", "+", "!", "~", "++", "--"}) || isCast(at)) at = t.partner(at) + 1;
  for (at = t.partner(at);
       t.isAny(at + 1, {"(", "[", ".", "::", "++", "--"}) || t.isWord(at + 1) || t.isNumber(at + 1);)
    at = std::max(at + 1, t.partner(at + 1));
  return at;
}

// A whole array can only be passed on.
std::optional<size_t> FloatFinder::endOfConstant(size_t at) const {
  if (t.isAny(at - 1, {".", "::", "++", "--"})) return std::nullopt;
  while (t[at + 1] == "::") at += 2;
  auto [isFloatConstant, isRunTime, dimensions] = variableAt(at);
  for (; dimensions > 0 && t[at + 1] == "["; --dimensions) at = t.partner(at + 1);
  return isFloatConstant && dimensions == 0 && t[at + 1] != "(" ? std::optional(at) : std::nullopt;
}

std::optional<size_t> FloatFinder::endOfValue(size_t at) const {
  if (isTypedLiteral(at)) return at;
  if (isFloatType(at) && t[at + 1] == "(") return t.partner(at + 1);
  if (t.isWord(at)) return endOfConstant(at);
  bool isCast = t[at] == "(" && isFloatType(at + 1) && t[at + 2] == ")" && !t.isDeclaredName(at - 1);
  if (!isCast || t.isAssignment(endOfOperand(at + 3) + 1)) return std::nullopt;
  return endOfOperand(at + 3);
}

bool FloatFinder::isOnlyStored(size_t first, size_t end, bool mayCompute) const {
  for (size_t at = first; at < end; ++at) {
    bool isSign = t[at] == "-" && t.isAny(at - 1, {"=", "(", "{", ","});
    bool isValue = t.isNumber(at) || isFloatType(at) || variableAt(at).isFloatConstant;
    bool computes = t.isAny(at, {"+", "-", "*", "/"}) || (t.isWord(at) && !t.isNumericType(at));
    if (!isSign && !isValue && !t.isAny(at, {"(", ")", "{", "}", ","}) && !(mayCompute && computes)) return false;
  }
  return true;
}

// Such as `int(8.0f)`, which has nothing to round.
bool FloatFinder::isWholeNumber(size_t first, size_t end) const {
  constexpr size_t kExactDigits = 7;
  while (t.isNumericType(first) || t.isAny(first, {"(", ")", "-"})) ++first;
  size_t point = t[first].find_first_not_of("0123456789");
  bool isWhole =
      t.isNumber(first) && point <= kExactDigits && t[first].find_first_not_of(".0fF", point) == std::string_view::npos;
  for (++first; first < end && t[first] == ")";) ++first;
  return isWhole && first == end;
}

void FloatFinder::noteScope(size_t at) {
  if (at > localUntil_) locals_.clear();
  bool isFunction = t[at] == "(" && t.isDeclaredName(at - 1);
  if (isFunction) parametersUntil_ = t.partner(at);
  if (at <= localUntil_ || !(isFunction || (t[at] == "{" && t.isAny(at - 2, {"struct", "class"})))) return;
  localUntil_ = t.partner(t.find(at, {"{", ";"}));
}

void FloatFinder::noteVariable(size_t name) {
  if (name != declaration_.nextName || t.isDeclaredName(name)) {
    declaration_ = {.type = name - 1};
    for (size_t at = name - 2; t.isWord(at); --at) declaration_.isConstant |= t[at] == "const";
  }
  size_t equals = name + 1;
  Variable variable;
  for (; t[equals] == "["; ++variable.dimensions) equals = t.partner(equals) + 1;
  size_t end = t.find(equals, {",", ";"});
  bool isParameter = name < parametersUntil_;
  declaration_.nextName = t[end] == "," && !isParameter ? end + 1 : 0;
  bool isConstant = declaration_.isConstant && t[equals] == "=" && !isParameter;
  bool isFloat = isFloatType(declaration_.type);
  bool isHidden = !isFloat && !t.isNumericType(declaration_.type);
  variable.isFloatConstant = isConstant && isFloat;
  variable.isRunTimeValue = !isConstant;
  declared(name) = variable;
  declaration_.name = name;
  declaration_.end = end;
  if (isConstant && isHidden) hiddenTypeUntil_ = end;
  if (t[equals] != "=") return;
  // A table stays a constant, and a default must. What is stored is rounded where it is used.
  bool isDefault = isParameter || name < specialisedUntil_;
  bool holdsFloats = isFloat || (isHidden && isDefault);
  if (holdsFloats ? isOnlyStored(equals + 1, end, isDefault) : isWholeNumber(equals + 1, end)) skipsUntil_ = end;
}

std::optional<size_t> FloatFinder::endOfFloat(size_t at) {
  noteScope(at);
  // glslang wants literals in these.
  if (t[at] == "maxtessfactor") skipsUntil_ = t.partner(at + 1);
  if (t.isAny(at, {"SamplerState", "SamplerComparisonState", "sampler"}) && t.isDeclaredName(at + 1) &&
      t[at + 2] != "(")
    skipsUntil_ = t.find(at, {",", ";"});
  if (t[at] == "constant_id") specialisedUntil_ = t.find(t.partner(at + 1) + 3, {";"});
  bool isDeclared = t.isDeclaredName(at) || (t.isWord(at) && at != 0 && at == declaration_.nextName);
  if (isDeclared && t.isAny(at + 1, {"=", "[", ",", ";", ":", ")"})) noteVariable(at);
  if (isDeclared || at < skipsUntil_) return std::nullopt;
  std::optional<size_t> last = endOfValue(at);
  if (at < declaration_.end && (last || isRunTimeValue(at))) declared(declaration_.name).isRunTimeValue = true;
  return last;
}

}  // namespace sheen
