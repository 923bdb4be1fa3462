#include "compiler/glslang/hlsl_tokens.h"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

#include "emit/text/syntax.h"
#include "ir/error.h"

namespace sheen {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isWordCharacter(char c) { return std::isalnum(uint8_t(c)) != 0 || c == '_'; }
bool startsNumber(std::string_view text) {
  return !text.empty() && (isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1])));
}

size_t gapLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && (std::isspace(uint8_t(text[length])) != 0 || text[length] == '#'))
    length = text[length] == '#' ? text.find('\n', length) : length + 1;
  return std::min(length, text.size());
}

size_t tokenLength(std::string_view text) {
  size_t length = 1;
  if (bool isNumber = startsNumber(text); isNumber || isWordCharacter(text[0])) {
    auto continuesNumber = [&](char c) {
      return c == '.' || c == '#' || ((c == '+' || c == '-') && std::tolower(text[length - 1]) == 'e');
    };
    while (length < text.size() && (isWordCharacter(text[length]) || (isNumber && continuesNumber(text[length]))))
      ++length;
    return length;
  }
  if (text[0] == '"') {
    while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  if (text.starts_with("<<=") || text.starts_with(">>=")) return 3;
  auto isOf = [&](std::string_view characters) { return characters.find(text[0]) != std::string_view::npos; };
  return text.size() > 1 && ((text[1] == '=' && isOf("+-*/%&|^<>=!")) || (text[1] == text[0] && isOf("+-&|<>:"))) ? 2
                                                                                                                  : 1;
}

}  // namespace

HlslTokens::HlslTokens(std::string_view text) {
  std::vector<size_t> open;
  for (size_t gap = gapLength(text); gap < text.size(); gap = gapLength(text)) {
    size_t at = size();
    tokens_.push_back({text.substr(0, gap), text.substr(gap, tokenLength(text.substr(gap))), at});
    text.remove_prefix(gap + tokens_[at].text.size());
    if (isAny(at, {"(", "[", "{"})) open.push_back(at);
    if (!isAny(at, {")", "]", "}"}) || open.empty()) continue;
    std::swap(tokens_[at].partner, tokens_[open.back()].partner);
    open.pop_back();
  }
}

bool HlslTokens::isAny(size_t at, std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, (*this)[at]) != texts.end();
}

bool HlslTokens::isWord(size_t at) const { return at < size() && isWordCharacter((*this)[at][0]) && !isNumber(at); }
bool HlslTokens::isNumber(size_t at) const { return startsNumber((*this)[at]); }

bool HlslTokens::isAssignment(size_t at) const {
  return (*this)[at].ends_with('=') && !isAny(at, {"==", "!=", "<=", ">="});
}

bool HlslTokens::isSized(size_t at, std::initializer_list<std::string_view> scalars) const {
  return std::ranges::any_of(scalars, [&](std::string_view scalar) { return isSizedName((*this)[at], scalar); });
}

bool HlslTokens::isDeclaredName(size_t at) const {
  return isWord(at) && isWord(at - 1) && !isAny(at - 1, {"return", "else", "do", "case"});
}

size_t HlslTokens::find(size_t at, std::initializer_list<std::string_view> ends) const {
  while (at < size() && !isAny(at, ends) && partner(at) >= at) at = partner(at) + 1;
  return at;
}

void HlslTokens::replace(size_t at, std::string_view text) {
  tokens_[at].before += text;
  tokens_[at].isReplaced = true;
}

void HlslTokens::wrap(size_t first, size_t last, std::string_view before, std::string_view after) {
  if (first > last || last >= size()) return;  // a syntax error, which is glslang's to report
  tokens_[first].before += before;
  tokens_[last].after.insert(0, after);
}

std::string HlslTokens::text() const {
  std::string all;
  for (const Token& token : tokens_)
    all.append(token.gap).append(token.before).append(token.isReplaced ? "" : token.text).append(token.after);
  return all + '\n';
}

void HlslTokens::failAt(size_t at, const std::string& message, const std::string& mainFile) const {
  std::istringstream lines(std::string(tokens_[0].gap.data(), tokens_[at].text.data()) + ' ');
  std::string file = mainFile;
  uint32_t number = 0;
  for (std::string line, directive; std::getline(lines, line);) {
    std::istringstream words(line);
    bool renumbers = words >> directive && directive == "#line" && words >> number;
    if (renumbers) words >> std::quoted(file, '"', '\0');
    number = renumbers ? number - 1 : number + 1;
  }
  throw CompileError(message, file, number);
}

}  // namespace sheen
