#include "compiler/source_limits.h"

#include <algorithm>

#include "ir/error.h"
#include "ir/limits.h"

namespace sheen {

void checkSourceLimits(const std::string& name, std::string_view text) {
  if (text.size() < limits::kBracketNesting) return;
  auto require = [&](size_t count, size_t limit, std::string_view what, size_t at) {
    if (count <= limit) return;
    auto line = uint32_t(1 + std::ranges::count(text.substr(0, at), '\n'));
    throw CompileError(fmt::format("the source has more than the limit of {} {}", limit, what), name, line);
  };
  require(text.size(), limits::kSourceBytes, "bytes", 0);

  std::vector<size_t> outerOperators;  // for each open bracket, the count that it interrupted
  size_t operators = 0;
  size_t commas = 0;
  size_t elses = 0;
  auto startExpression = [&] { operators = outerOperators.empty() ? 0 : outerOperators.back(); };
  for (size_t at = 0; at < text.size(); ++at) {
    std::string_view rest = text.substr(at);
    char c = rest[0];
    if (c == ' ' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z')) {
      if (c == 'e' && rest.starts_with("else")) require(++elses, limits::kExpressionOperators, "uses of 'else'", at);
    } else if (rest.starts_with("//") || rest.starts_with("/*")) {
      at += std::min(rest[1] == '/' ? rest.find('\n') : rest.find("*/", 2), rest.size()) + (rest[1] == '*' ? 1 : 0);
    } else if (c == ',' || c == ';') {
      commas = c == ',' ? commas + 1 : 0;
      require(commas, limits::kStatementCommas, "commas in one statement", at);
      startExpression();
    } else if (c == '(' || c == '[' || c == '{') {
      outerOperators.push_back(++operators);
      require(outerOperators.size(), limits::kBracketNesting, "open brackets", at);
    } else if (c == ')' || c == ']' || c == '}') {
      if (!outerOperators.empty()) operators = popBack(outerOperators);
      if (c == '}') startExpression();
    } else if (std::string_view("+-*/%&|^<>=!~?.").find(c) != std::string_view::npos) {
      ++operators;
    }
    require(operators, limits::kExpressionOperators, "operators in one expression", at);
  }
}

}  // namespace sheen
