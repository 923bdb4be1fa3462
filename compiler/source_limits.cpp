#include "compiler/source_limits.h"

#include <algorithm>
#include <unordered_map>

#include "ir/error.h"
#include "ir/limits.h"

namespace sheen {
namespace {

bool isWordCharacter(char c) {
  return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_';
}

// Cuts a word or a single other character off the front, past any space and comments. Empty at the end.
std::string_view nextToken(std::string_view& text) {
  while (!text.empty() && (text[0] == ' ' || text[0] == '\t' || text.starts_with("//") || text.starts_with("/*"))) {
    size_t end = text[0] != '/' ? 1 : text[1] == '/' ? text.find('\n') : std::min(text.find("*/", 2), text.size()) + 2;
    text.remove_prefix(std::min(end, text.size()));
  }
  auto length = size_t(std::find_if_not(text.begin(), text.end(), isWordCharacter) - text.begin());
  std::string_view token = text.substr(0, std::max(length, size_t{1}));
  text.remove_prefix(token.size());
  return token;
}

class LimitCheck {
 public:
  LimitCheck(const std::string& name, std::string_view text) : name_(name), text_(text) {}

  void run() {
    require(text_.size(), limits::kSourceBytes, "bytes", text_);
    findMacros();
    measure(text_, 0);
  }

 private:
  struct Macro {
    std::string_view body;
    size_t repeats = 1;  // how often it uses an argument, at most
    bool isMeasured = false;
    size_t operators = 0;
  };

  struct Bracket {
    size_t operatorsBefore;
    size_t totalBefore;
    size_t repeats;
  };

  void require(size_t count, size_t limit, std::string_view what, std::string_view where) const {
    if (count <= limit) return;
    auto line = uint32_t(1 + std::count(text_.data(), where.data(), '\n'));
    throw CompileError(fmt::format("the source has more than the limit of {} {}", limit, what), name_, line);
  }

  void findMacros() {
    for (size_t at = text_.find("define"); at != std::string_view::npos; at = text_.find("define", at)) {
      size_t end = at;
      do end = std::min(text_.find('\n', end + 1), text_.size());
      while (end < text_.size() && (text_[end - 1] == '\\' || text_.substr(end - 2, 2) == "\\\r"));
      std::string_view rest = text_.substr(at, end - at);
      at = end;
      if (nextToken(rest) != "define") continue;
      Macro& macro = macros_[nextToken(rest)];
      std::unordered_map<std::string_view, size_t> parameterUses;
      for (bool isListing = rest.starts_with('('); isListing;) {
        std::string_view token = nextToken(rest);
        isListing = !token.empty() && token != ")";
        if (isListing && isWordCharacter(token[0])) parameterUses[token] = 0;
      }
      macro = {rest};
      while (!parameterUses.empty() && !rest.empty()) {
        auto use = parameterUses.find(nextToken(rest));
        if (use != parameterUses.end()) macro.repeats = std::max(macro.repeats, ++use->second);
      }
    }
  }

  const Macro* macroNamed(std::string_view word, uint32_t depth) {
    auto found = macros_.find(word);
    if (found == macros_.end()) return nullptr;
    Macro& macro = found->second;
    require(depth, limits::kTypeNesting, "macros inside each other", macro.body);
    if (!std::exchange(macro.isMeasured, true)) macro.operators = measure(macro.body, depth + 1);
    return &macro;
  }

  // Returns about how many operators the text has once its macros are expanded.
  size_t measure(std::string_view text, uint32_t depth) {
    std::vector<Bracket> open;
    size_t total = 0;
    size_t operators = 0;  // on the way to the current place in its expression
    size_t commas = 0;
    size_t repeats = 1;
    for (std::string_view previous, token; !(token = nextToken(text)).empty(); previous = token) {
      char c = token[0];
      size_t added = 0;
      if (isWordCharacter(c)) {
        const Macro* macro = macros_.empty() || previous == "define" ? nullptr : macroNamed(token, depth);
        added = macro != nullptr ? macro->operators + 1 : 0;
        repeats = macro != nullptr ? macro->repeats : 1;
        if (token == "if" && previous == "else") require(++elseIfs_, limits::kElseIfs, "uses of 'else if'", token);
      } else if (c == ',' || c == ';') {
        commas = c == ',' ? commas + 1 : 0;
        operators = open.empty() ? 0 : open.back().operatorsBefore;
        ++total;
      } else if (c == '(' || c == '[' || c == '{') {
        open.push_back({operators, total, std::exchange(repeats, 1)});
      } else if ((c == ')' || c == ']' || c == '}') && !open.empty()) {
        Bracket bracket = popBack(open);
        operators = c == '}' ? 0 : bracket.operatorsBefore;
        added = 1 + (bracket.repeats - 1) * (1 + total - bracket.totalBefore);
      } else if (c == '#') {
        operators = 0;
      } else {
        added = std::string_view("+-*/%&|^<>=!~?.").find(c) != std::string_view::npos ? 1 : 0;
      }
      require(operators += added, limits::kExpressionOperators, "operators in one expression", token);
      require(total += added, limits::kSourceBytes / 4, "operators", token);
      require(commas, limits::kStatementCommas, "commas in one statement", token);
      require(open.size(), limits::kBracketNesting, "open brackets", token);
    }
    return total;
  }

  const std::string& name_;
  std::string_view text_;
  std::unordered_map<std::string_view, Macro> macros_;
  size_t elseIfs_ = 0;
};

}  // namespace

void checkSourceLimits(const std::string& name, std::string_view text) { LimitCheck(name, text).run(); }

}  // namespace sheen
