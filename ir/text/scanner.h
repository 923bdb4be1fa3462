#pragma once

#include <charconv>
#include <string>

#include "ir/error.h"

namespace sheen {

// The tokens of the IR's text form. A line is a unit: only endLine() moves past its end. `;` starts a comment.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) { skipBlankLines(); }

  template <class... Arguments>
  [[noreturn]] void error(fmt::string_view format, const Arguments&... arguments) const {
    throw CompileError(fmt::vformat(format, fmt::make_format_args(arguments...)), {}, line_);
  }

  uint32_t line() const { return line_; }
  bool atEnd() const { return rest_.empty(); }

  // The next character, which is a newline at the end of a line or of the text.
  char peek() {
    skipWhile([](char c) { return c == ' ' || c == '\t' || c == '\r'; });
    if (rest_.starts_with(';')) skipWhile([](char c) { return c != '\n'; });
    return rest_.empty() ? '\n' : rest_[0];
  }

  bool accept(char wanted) {
    if (peek() != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char wanted) {
    if (!accept(wanted)) error("expected '{}'", wanted);
  }

  void endLine() {
    if (peek() != '\n') error("unexpected '{}'", peek());
    skipBlankLines();
  }

  // A name or a number.
  std::string_view word() {
    peek();
    std::string_view found = skipWhile(isWordCharacter);
    if (found.empty()) error("expected a word");
    return found;
  }

  bool acceptWord(std::string_view wanted) {
    peek();
    bool matches =
        rest_.starts_with(wanted) && (rest_.size() == wanted.size() || !isWordCharacter(rest_[wanted.size()]));
    if (matches) rest_.remove_prefix(wanted.size());
    return matches;
  }

  template <class Number, class... Format>
  Number number(std::string_view digits, Format... format) const {
    Number value{};
    auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), value, format...);
    if (problem != std::errc() || end != digits.data() + digits.size()) error("'{}' is not a number that fits", digits);
    return value;
  }

  // A backslash is followed by a byte in two hex digits.
  std::string string() {
    expect('"');
    std::string text;
    while (true) {
      text += skipWhile([](char c) { return c != '"' && c != '\\' && c != '\n'; });
      if (!rest_.starts_with('\\') || rest_.size() < 3) break;
      text += char(number<uint8_t>(rest_.substr(1, 2), 16));
      rest_.remove_prefix(3);
    }
    expect('"');
    return text;
  }

 private:
  static bool isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.' ||
           c == '-' || c == '+';
  }

  template <class Test>
  std::string_view skipWhile(Test test) {
    std::string_view skipped =
        rest_.substr(0, size_t(std::find_if_not(rest_.begin(), rest_.end(), test) - rest_.begin()));
    rest_.remove_prefix(skipped.size());
    return skipped;
  }

  void skipBlankLines() {
    for (; peek() == '\n' && !rest_.empty(); ++line_) rest_.remove_prefix(1);
  }

  std::string_view rest_;
  uint32_t line_ = 1;
};

}  // namespace sheen
