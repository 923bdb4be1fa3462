#include "compiler/glslang/hlsl_rewrite.h"

#include <fmt/core.h>

#include <cctype>
#include <cstdlib>
#include <map>
#include <set>

#include "compiler/glslang/hlsl_attributes.h"
#include "compiler/glslang/hlsl_floats.h"

namespace sheen {
namespace {

// A call of `name` becomes one of sheen_`name`.
struct Replacement {
  std::string_view name;
  std::string_view definition;
};

constexpr Replacement kFunctions[] = {
    {"fmod", "#define sheen_fmod(x, y) fmod((x) * sheen_one, y)"},
    // Which tells it from `*`, since glslang makes the same of both.
    {"mul", "#define sheen_mul(x, y) (mul(x, y) * sheen_productOne)"},
    {"sign", "#define sheen_sign(x) sheen_toInteger(sign(x))"},
    {"frexp", "#define sheen_frexp(x, exponent) abs(frexp(x, exponent))"},
    {"ldexp", "#define sheen_ldexp(x, exponent) ((x) * exp2(exponent))"},
    {"lit",
     "float4 sheen_lit(float l, float h, float m) {"
     "  return float4(1, max(l, 0), l < 0 || h < 0 ? 0 : pow(h, m), 1); }"},
};

// glslang works the value out again after it has stored each word.
constexpr std::string_view kWideStore =
    "static uint sheen_address{0}; static uint{0} sheen_words{0};\n"
    "#define sheen_Store{0}(address, words) "
    "Store{0}((sheen_address{0} = (address), sheen_words{0} = (words), sheen_address{0}), sheen_words{0})\n";

constexpr std::string_view kSizeQuery =
    "static uint sheen_size;\n#define sheen_GetDimensions(size) GetDimensions(sheen_size), (size) = sheen_size\n";

// sign() gives integers, but for glslang there are no matrices of them.
std::string integerConversions() {
  std::string text;
  for (std::string_view size : {"", "2", "3", "4"}) {
    for (std::string_view scalar : {"float", "int", "uint"})
      text += fmt::format("int{1} sheen_toInteger({0}{1} x) {{ return x; }}\n", scalar, size);
  }
  for (int shape = 0; shape < 9; ++shape)
    text += fmt::format("float{0}x{1} sheen_toInteger(float{0}x{1} x) {{ return x; }}\n", 2 + shape / 3, 2 + shape % 3);
  return text;
}

class Rewriter {
 public:
  Rewriter(std::string_view text, const std::string& name) : t(text), name_(name) {}

  RewrittenHlsl run() {
    translateVulkanAttributes(t, name_);
    for (size_t at = 0; at < t.size(); ++at) {
      noteConstants(at);
      typeShiftedLiteral(at);
      hideFloat(at);
      if (t.isWord(at)) rewriteDeclaration(at);
      if (t.isWord(at) && t[at + 1] == "(") rewriteCall(at);
      if (t.isNumber(at)) rewriteNumber(at);
      if (at >= constantUntil_) rewriteOperator(at);
    }
    std::string prelude =
        fmt::format("static int {}, {}, {}, {};\n", kOpaqueOne, kUnsignedOne, kProductOne, kAssignedOne);
    for (const std::string& definition : definitions_) prelude += definition;
    return {prelude, t.text()};
  }

 private:
  [[noreturn]] void refuse(size_t at, std::string_view what) const {
    t.failAt(at, fmt::format("glslang cannot translate {}; {}", what, kDxcAdvice), name_);
  }

  bool isVectorType(size_t at) const { return t.isNumericType(at) && t[at].back() <= '9'; }
  bool isMatrixType(size_t at) const { return isVectorType(at) && t[at].ends_with(std::string{'x', t[at].back()}); }
  bool isKnown(size_t at) const { return t.isNumber(at) || constants_.contains(t[at]); }

  // Where the type is named, if a constructor or a constant ends before `at`.
  size_t typeBefore(size_t at) const {
    if (t[at - 1] == ")") return t.partner(at - 1) - 1;
    auto constant = constants_.find(t[at - 1]);
    return constant == constants_.end() ? t.size() : constant->second;
  }

  // The value of an integer literal without a suffix, which to dxc has 64 bits until it meets a type.
  std::optional<uint64_t> bareInteger(size_t at) const {
    std::string digits(t[at]);
    char* end = nullptr;
    uint64_t value = std::strtoull(digits.c_str(), &end, 0);
    return t.isNumber(at) && *end == 0 ? std::optional(value) : std::nullopt;
  }

  // A mark is not constant, so none may go where a length, a label or an attribute could come from. Of
  // integers alone, glslang folds rightly.
  void noteConstants(size_t at) {
    size_t end = 0;
    if (t[at] == "[") end = t.partner(at);
    if (t[at] == "case") end = t.find(at, {":"});
    if (t[at] == "const") {
      size_t type = at + (t[at + 1] == "static" ? 2 : 1);
      constants_[t[type + 1]] = type;
      if (t.isSized(type, {"int", "uint", "dword", "bool"}) && t[type + 2] == "=") end = t.find(at, {";"});
    }
    if (end <= constantUntil_) return;
    for (size_t i = at; i < end; ++i) {
      bool isFraction = t.isNumber(i) && t[i].find('.') != std::string_view::npos;
      if (isFraction || t.isSized(i, {"float"}) || t.isSized(typeBefore(i + 1), {"float", "half", "double"})) return;
    }
    constantUntil_ = end;
  }

  // glslang crashes on an attribute that is not constant.
  void hideFloat(size_t at) {
    bool isAttribute = t.isAny(at - 1, {"[", "::"}) && t[at + 1] == "(" &&
                       t.isAny(at, {"numthreads", "maxvertexcount", "outputcontrolpoints", "instance", "location",
                                    "binding", "constant_id", "input_attachment_index"});
    if (isAttribute) attributeUntil_ = t.partner(at + 1);
    std::optional<size_t> last = floats_.endOfFloat(at);
    if (at < attributeUntil_ && !isAttribute && (last || floats_.isRunTimeValue(at)))
      refuse(at, "an attribute that is worked out from a float or a variable");
    if (last) t.wrap(at, *last, "(", fmt::format(" * {})", kOpaqueOne));
  }

  void rewriteOperator(size_t at) {
    auto markLeft = [&] { t.replace(at, fmt::format(" * {} {}", kOpaqueOne, t[at])); };
    if (t[at] == "%") return markLeft();
    if (t.isAny(at, {"<<", ">>"})) {
      uint64_t count = bareInteger(at + 1).value_or(0);
      if (count >= 32 && bareInteger(at - 1)) refuse(at, "a shift of an untyped literal by 32 or more");
      if (isKnown(at + 1) && (count == 0 || count >= 32)) markLeft();
    } else if (t.isAny(at, {"<", ">", "<=", ">="})) {
      if (isVectorType(typeBefore(at))) markLeft();  // folded, it would give one boolean
    } else if (t[at] == "*") {
      if (isMatrixType(typeBefore(at))) markLeft();
    } else if (t.isAny(at, {"+=", "-=", "*=", "/=", "%="})) {
      // glslang converts the right side to the type of the left before the operation.
      t.wrap(at + 1, endOfArm(at) - 1, "(", fmt::format(") * {}", kAssignedOne));
    } else if (t.isAny(at, {"&&", "||", "?"})) {
      markChoice(at);
    } else if (t[at] == ")" && t[at - 2] == "(" && isMatrixType(at - 1)) {
      // Folded, a cast of a scalar to a matrix gives rubbish.
      size_t last = at + (t[at + 1] == "-" ? 2 : 1);
      if ((isKnown(last) || t[last] == "(") && !t.isAny(t.partner(last) + 1, {"(", ".", "["}) &&
          !t.isWord(t.partner(last) + 1) && !t.isNumber(t.partner(last) + 1))
        t.wrap(at + 1, t.partner(last), "(", fmt::format(" * 1.0 * {})", kOpaqueOne));
    }
  }

  // The `:` that goes with a `?` before `at`, or else the end of the expression.
  size_t endOfArm(size_t at) const {
    for (size_t open = 0;; ++at) {
      at = t.find(at, {"?", ":", ";", ","});
      if (t[at] != "?" && (t[at] != ":" || open == 0)) return at;
      open = t[at] == "?" ? open + 1 : open - 1;
    }
  }

  bool mayHaveEffect(size_t first, size_t end) const {
    for (size_t at = first; at < end; ++at) {
      bool calls = t[at + 1] == "(" && (declared_.contains(t[at]) || t[at].ends_with("Counter") || t[at] == "Consume");
      if (t.isAssignment(at) || calls || t.isAny(at, {"++", "--"})) return true;
    }
    return false;
  }

  bool mayBeConstant(size_t last) const {
    while (t[last - 1] == ".") last -= 2;
    for (size_t at = t.partner(last) - (t[last] == "]" ? 1 : 0); at <= last && at < t.size(); ++at) {
      if (floats_.isRunTimeValue(at)) return false;
    }
    return !declared_.contains(t[t.partner(last) - 1]);
  }

  // An operand that may be skipped is found by where it starts: after the condition, which a constant has no place for.
  void markChoice(size_t at) {
    if (mayBeConstant(at - 1) && mayHaveEffect(at, endOfArm(at))) {
      t.wrap(at, at, fmt::format(" && {} ", opaqueTrue()), "");
    }
    if (t[at] != "?" || !mayHaveEffect(at, endOfArm(at))) return;
    size_t colon = endOfArm(at + 1);
    t.wrap(colon + 1, endOfArm(colon + 1) - 1, openSecondArm(), ")");
  }

  std::string_view opaqueTrue() {
    definitions_.emplace("static bool sheen_true = true;\n");
    return "sheen_true";
  }

  std::string openSecondArm() {
    definitions_.insert(fmt::format("static int {};\n", kSecondArm));
    return fmt::format("({} = 1, ", kSecondArm);
  }

  // Past the integer literals from `at` on that have no suffix, with their operators and brackets.
  size_t skipUntyped(size_t at, bool isInBrackets) const {
    for (; at < t.size(); at = t.partner(at) + 1) {
      if (t[at] == "(") {
        size_t choice = t.find(at + 1, {"?"});  // whose condition has no say in its type
        if (skipUntyped(t[choice] == "?" ? choice : at + 1, true) != t.partner(at)) break;
      } else if (!bareInteger(at) && !t.isAny(at, {"+", "-", "*", "/", "%", "~", "<<", ">>"}) &&
                 !(isInBrackets && t.isAny(at, {"&", "|", "^", "?", ":"}))) {
        break;
      }
    }
    return at;
  }

  // To dxc a literal takes the type of the count that it is shifted by, so `-8 >> 1u` is unsigned. A choice between
  // the two has that type to glslang as well.
  void typeShiftedLiteral(size_t at) {
    if (!t.isAssignment(at - 1) && !t.isAny(at - 1, {"(", "[", "{", ",", "?", ":", "<", ">", "<=", ">=", "==", "!=",
                                                     "&", "|", "^", "&&", "||", "return", "case"}))
      return;
    size_t typed = skipUntyped(at, false);
    size_t shift = at;
    for (size_t i = at; i < typed; i = t.partner(i) + 1) shift = t.isAny(i, {"<<", ">>"}) ? i : shift;
    if (shift == at) return;
    size_t end = t.find(shift + 1,
                        {"<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "||", "?", ":", ",", ";"});
    if (typed >= end) return;
    std::string count;
    for (size_t i = shift + 1; i < end; ++i) count.append(t[i]) += ' ';
    bool mustNotRun = mayHaveEffect(shift + 1, end);
    t.wrap(at, shift - 1, fmt::format("({} ? ", mustNotRun ? opaqueTrue() : "true"),
           fmt::format(" : {}{}))", mustNotRun ? openSecondArm() : "(", count));
  }

  void rewriteNumber(size_t at) {
    if (t[at].ends_with(".INF")) return t.replace(at, "1.#INF");  // as it was before the preprocessor
    // A half is a float, but glslang gives such a literal 16 bits.
    if (std::tolower(t[at].back()) == 'h') return t.replace(at, fmt::format("{}f", t[at].substr(0, t[at].size() - 1)));
    uint64_t value = bareInteger(at).value_or(0);
    // To glslang a literal above INT_MAX is negative.
    if (value <= INT32_MAX || (value == uint64_t{INT32_MAX} + 1 && t[at - 1] == "-")) return;
    auto isOperator = [&](size_t i) { return t.isAny(i, {"/", "%", "<<", ">>", "<", ">", "<=", ">="}); };
    if ((isOperator(at + 1) && t.isNumber(at + 2)) || (isOperator(at - 1) && t.isNumber(at - 2))) {
      t.wrap(at, at, "", "u");
    } else if (at >= constantUntil_ && !(t[at - 1] == "=" && t.isSized(at - 3, {"int", "uint"}))) {
      t.wrap(at, at, "(", fmt::format(" * {})", kUnsignedOne));
    }
  }

  void rewriteCall(size_t at) {
    auto redirect = [&](std::string definition) {
      t.replace(at, fmt::format("sheen_{}", t[at]));
      definitions_.insert(std::move(definition));
    };
    if (t.isDeclaredName(at)) declared_.insert(t[at]);
    if (declared_.contains(t[at]) || t[at - 1] == "::") return;
    if (t[at] == "msad4") refuse(at, "msad4");
    if (t[at - 1] == ".") {
      if (t.isAny(at, {"Store2", "Store3", "Store4"})) redirect(fmt::format(kWideStore, t[at].back()));
      // A raw buffer's size is in bytes.
      if (t[at] == "GetDimensions" && t[t.find(at + 2, {","})] == ")") redirect(std::string(kSizeQuery));
      return;
    }
    for (auto [name, definition] : kFunctions) {
      if (t[at] == name) redirect((name == "sign" ? integerConversions() : "") + std::string(definition) + '\n');
    }
  }

  void rewriteDeclaration(size_t at) {
    if (t[at] == "register" && t[at + 1] == "(") return markRegister(at + 1);
    if (t.isAny(at, {"location", "binding"}) && t.isAny(at + 1, {"(", "="})) return markGivenNumber(at);
    if (t[at] == "ConstantBuffer" && orderedStructs_.contains(t[at + 2])) return wrapInCbuffer(at);
    if (t[at] == "typedef" && t.isAny(at + 1, {"row_major", "column_major"})) orderedTypes_[t[at + 3]] = t[at + 1];
    if (auto type = orderedTypes_.find(t[at]); type != orderedTypes_.end() && t.isAny(at - 1, {";", "{"}))
      t.wrap(at, at, std::string(type->second) + ' ', "");
    if (t[at] == "struct" && t[at + 2] == "{") {
      for (size_t i = at + 3; i < t.partner(at + 2); i = std::max(i, t.partner(i)) + 1) {
        if (t.isAny(i, {"row_major", "column_major"}) || orderedTypes_.contains(t[i]))
          orderedStructs_.insert(t[at + 1]);
      }
    }
    // glslang would make an element of each number.
    if (isVectorType(at) && t[at + 2] == "[" && t[at + 3] == "]" && t[at + 5] == "{" &&
        t.isNumber(at + (t[at + 6] == "-" ? 7 : 6)))
      refuse(at, "an array of vectors that takes its length from a flat list");
  }

  // register(t3, space1), where a profile may come first and an offset may follow the number.
  void markRegister(size_t open) {
    std::string slot;
    std::string space = "space0";
    for (size_t i = open + 1; i < t.partner(open); ++i) {
      bool isSlot = t[i].size() > 1 && t.isWord(i) && t[i].find_first_not_of("0123456789", 1) == std::string_view::npos;
      if (isSlot && std::string_view("btsuBTSU").find(t[i][0]) != std::string_view::npos) slot = t[i];
      if (t[i].starts_with("space")) space = t[i];
    }
    if (!slot.empty()) t.wrap(open, t.partner(open), "", fmt::format(" : {}{}_{}", kRegisterMark, slot, space));
  }

  void markGivenNumber(size_t at) {
    bool isAttribute = t[at - 2] == "vk" && t[at + 1] == "(";
    if (!isAttribute && t[t.partner(t.find(at, {";"})) - 1] != "layout") return;
    t.wrap(at + 1, at + 1, "", fmt::format("{} + ", t[at] == "location" ? kGivenLocation : kGivenBinding));
  }

  // A struct keeps its row_major members only as a member of a block, not as the block itself.
  void wrapInCbuffer(size_t at) {
    size_t name = at + 4;
    if (!t.isAny(name + 1, {":", ";"})) refuse(at, "row_major or column_major in an array of ConstantBuffer<T>");
    t.replace(at, fmt::format("cbuffer {}_block", t[name]));
    for (size_t i = at + 1; i <= name; ++i) t.replace(i, "");
    size_t end = t.find(name, {";"});
    t.wrap(end, end, fmt::format(" {{ {} {}; }}", t[at + 2], t[name]), "");
  }

  HlslTokens t;
  FloatFinder floats_{t};
  const std::string& name_;
  size_t constantUntil_ = 0;
  size_t attributeUntil_ = 0;
  std::map<std::string_view, size_t> constants_;  // and where their types are
  std::set<std::string_view> declared_;           // the source's own functions
  std::map<std::string_view, std::string_view> orderedTypes_;
  std::set<std::string_view> orderedStructs_;
  std::set<std::string> definitions_;
};

}  // namespace

std::string spellOutCharacters(const std::string& text) {
  constexpr std::string_view kEscapes = "0abfnrtv";
  constexpr std::string_view kEscaped{"\0\a\b\f\n\r\t\v", kEscapes.size()};
  std::string result;
  size_t done = 0;
  for (size_t at = text.find('\''); at != std::string::npos && at + 2 < text.size();
       at = text.find('\'', std::max(done, at + 1))) {
    size_t inner = at + (text[at + 1] == '\\' ? 2 : 1);
    if (text[inner + 1] != '\'' || text[inner] == '\n') continue;
    size_t escape = inner == at + 2 ? kEscapes.find(text[inner]) : std::string::npos;
    result.append(text, done, at - done) +=
        fmt::format("({})", int(escape == std::string::npos ? text[inner] : kEscaped[escape]));
    done = inner + 2;
  }
  return result.append(text, done);
}

RewrittenHlsl rewriteHlsl(std::string_view preprocessed, const std::string& name) {
  return Rewriter(preprocessed, name).run();
}

}  // namespace sheen
