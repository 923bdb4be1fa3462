#include "compiler/source_limits.h"

#include <algorithm>
#include <array>
#include <set>

#include "ir/error.h"
#include "ir/limits.h"

namespace sheen {
namespace {

constexpr size_t kSourceOperators = limits::kSourceBytes / 8;
constexpr size_t kRepeatsOfUnknownMacro = 4;  // for one that is passed as an argument
constexpr size_t kMeasuredBytes = size_t{limits::kSourceBytes} * 16;

enum class Character : uint8_t { Other, Word, Space, Operator };

constexpr auto kCharacters = [] {
  std::array<Character, 256> kinds{};
  for (int c = 0; c < 128; ++c) {
    if ((c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_')
      kinds[size_t(c)] = Character::Word;
  }
  for (char c : std::string_view(" \t\r\n")) kinds[uint8_t(c)] = Character::Space;
  for (char c : std::string_view("+-*/%&|^<>=!~?.")) kinds[uint8_t(c)] = Character::Operator;
  return kinds;
}();

Character kindOf(char c) { return kCharacters[uint8_t(c)]; }
bool isWordCharacter(char c) { return kindOf(c) == Character::Word; }

// Cuts a word or a single other character off the front, past any space and comments. Empty at the end.
std::string_view nextToken(std::string_view& text) {
  size_t start = 0;
  while (true) {
    while (start < text.size() && kindOf(text[start]) == Character::Space) ++start;
    if (start + 1 >= text.size() || text[start] != '/' || (text[start + 1] != '/' && text[start + 1] != '*')) break;
    size_t end =
        text[start + 1] == '/' ? text.find('\n', start) : std::min(text.find("*/", start + 2), text.size()) + 2;
    start = std::min(end, text.size());
  }
  size_t end = start;
  while (end < text.size() && isWordCharacter(text[end])) ++end;
  std::string_view token = text.substr(start, std::max(end - start, size_t{1}));
  text.remove_prefix(start + token.size());
  return token;
}

// A hash that spares most words a look in the table of macros.
size_t sketchOf(std::string_view word) { return word.empty() ? 0 : (word.size() * 128 + uint8_t(word[0])) % 4096; }

struct Bracket {
  size_t operatorsBefore;
  size_t totalBefore;
  size_t repeats;
};

// Cuts a macro's parameters off the front of its definition.
std::unordered_map<std::string_view, size_t> takeParameters(std::string_view& definition) {
  std::unordered_map<std::string_view, size_t> parameters;
  for (bool isListing = definition.starts_with('('); isListing;) {
    std::string_view token = nextToken(definition);
    isListing = !token.empty() && token != ")";
    if (isListing && isWordCharacter(token[0])) parameters[token] = 0;
  }
  return parameters;
}

}  // namespace

void SourceLimits::add(const std::string& name, std::string_view text) {
  auto [known, isNew] = files_.try_emplace(name);
  File& file = known->second;
  if (isNew) {
    file = {known->first, text};
    require(text.size(), limits::kSourceBytes, "bytes", file, text);
    findMacros(file);
    remeasureUsersOf(file.macros);
    measureFile(file);
    unindexed_.push_back(&file);
  }
  ++file.inclusions;
  require(operators_ += file.operators, kSourceOperators, "operators", file, file.text);
}

void SourceLimits::restart() {
  for (auto& [name, file] : files_) file.inclusions = 0;
  operators_ = 0;
}

void SourceLimits::refuse(size_t limit, std::string_view what, const File& file, std::string_view where) {
  auto line = uint32_t(1 + std::count(file.text.data(), where.data(), '\n'));
  throw CompileError(fmt::format("the source has more than the limit of {} {}", limit, what), std::string(file.name),
                     line);
}

void SourceLimits::findMacros(File& file) {
  std::string_view text = file.text;
  for (size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at)) {
    size_t end = at;
    do end = std::min(text.find('\n', end + 1), text.size());
    while (end < text.size() && (text[end - 1] == '\\' || text.substr(end - 2, 2) == "\\\r"));
    std::string_view rest = text.substr(at + 1, end - at - 1);
    at = end;
    std::string_view directive = nextToken(rest);
    while (directive == "\\") directive = nextToken(rest);
    if (directive != "define") continue;
    Macro& macro = macros_[file.macros.emplace_back(nextToken(rest))];
    mayBeMacro_.set(sketchOf(file.macros.back()));
    macro.definitions.push_back({&file, rest});
    macro.isMeasured = false;
  }
}

void SourceLimits::indexMentions(File& file) {
  for (std::string_view rest = file.text, word; !(word = nextToken(rest)).empty();) {
    if (!isWordCharacter(word[0])) continue;
    std::vector<File*>& users = mentions_[word];
    if (users.empty() || users.back() != &file) users.push_back(&file);
  }
}

// A file is measured before the files that it includes are known, and so again when they define what it mentions.
void SourceLimits::remeasureUsersOf(std::vector<std::string_view> names) {
  while (!names.empty() && !unindexed_.empty()) indexMentions(*popBack(unindexed_));
  std::vector<File*> users;
  std::set<File*> seen;
  while (!names.empty()) {
    auto mentions = mentions_.find(popBack(names));
    if (mentions == mentions_.end()) continue;
    for (File* user : mentions->second) {
      if (!seen.insert(user).second) continue;
      users.push_back(user);
      for (std::string_view name : user->macros) macros_[names.emplace_back(name)].isMeasured = false;
    }
  }
  for (File* user : users) measureFile(*user);
}

void SourceLimits::measureFile(File& file) {
  require(bytesMeasured_ += file.text.size(), kMeasuredBytes, "bytes that use the macros of later files", file,
          file.text);
  size_t before = std::exchange(file.operators, measure(file, file.text, 0));
  operators_ += (file.operators - before) * file.inclusions;
}

const SourceLimits::Macro* SourceLimits::macroNamed(std::string_view word, uint32_t depth) {
  auto found = mayBeMacro_[sketchOf(word)] ? macros_.find(word) : macros_.end();
  if (found == macros_.end()) return nullptr;
  Macro& macro = found->second;
  if (std::exchange(macro.isMeasured, true)) return &macro;
  size_t most = macro.operators = 0;  // a macro is not expanded within itself
  for (const auto& [file, body] : macro.definitions) {
    require(depth, limits::kTypeNesting, "macros inside each other", *file, body);
    most = std::max(most, measure(*file, body.substr(body.starts_with('(') ? std::min(body.find(')'), body.size()) : 0),
                                  depth + 1));
    macro.repeats = std::max(macro.repeats, countRepeats(body, depth + 1));
  }
  macro.operators = most;
  return &macro;
}

// A use inside another macro's arguments counts as often as that one repeats them.
size_t SourceLimits::countRepeats(std::string_view definition, uint32_t depth) {
  std::unordered_map<std::string_view, size_t> uses = takeParameters(definition);
  std::vector<size_t> weights{1};
  size_t most = 1;
  size_t called = 1;  // the repeats of the macro that the previous token may name
  for (std::string_view token; !(token = nextToken(definition)).empty();) {
    if (token == "(") weights.push_back(std::min(weights.back() * called, kSourceOperators));
    if (token == ")" && weights.size() > 1) weights.pop_back();
    if (auto use = uses.find(token); use != uses.end()) {
      most = std::max(most, use->second += weights.back());
      called = kRepeatsOfUnknownMacro;
    } else {
      const Macro* macro = isWordCharacter(token[0]) ? macroNamed(token, depth) : nullptr;
      called = macro != nullptr ? macro->repeats : 1;
    }
  }
  // A macro without parameters may end in the name of one that has some.
  return std::min(uses.empty() ? called : most, kSourceOperators);
}

// glslang walks a struct as a tree, again and again.
void SourceLimits::countMembers(const File& file, std::string_view definition) {
  std::string_view name = nextToken(definition);
  size_t total = 0;
  size_t each = 1;
  for (std::string_view token; !(token = nextToken(definition)).empty() && token != "}" && token != "struct";) {
    if (auto known = members_.find(token); known != members_.end()) each = known->second;
    if (token == "," || token == ";") require(total += each, limits::kMembers, "members in one struct", file, token);
    if (token == ";") each = 1;
  }
  if (!name.empty() && isWordCharacter(name[0])) members_[name] = total;
}

// Returns about how many operators the text has once its macros are expanded.
size_t SourceLimits::measure(const File& file, std::string_view text, uint32_t depth) {
  std::vector<Bracket> open;
  size_t total = 0;
  size_t operators = 0;  // on the way to the current place in its expression
  size_t commas = 0;
  size_t elseIfs = 0;
  size_t repeats = 1;
  for (std::string_view previous, token; !(token = nextToken(text)).empty(); previous = token) {
    char c = token[0];
    size_t added = 0;
    if (isWordCharacter(c)) {
      const Macro* macro = macros_.empty() || previous == "define" ? nullptr : macroNamed(token, depth);
      added = macro != nullptr ? macro->operators + 1 : 0;
      repeats = macro != nullptr ? macro->repeats : 1;
      if (token == "struct") countMembers(file, text);
      if (token == "if" && previous == "else") require(++elseIfs, limits::kElseIfs, "uses of 'else if'", file, token);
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
      added = kindOf(c) == Character::Operator ? 1 : 0;
    }
    require(operators += added, limits::kExpressionOperators, "operators in one expression", file, token);
    require(total += added, kSourceOperators, "operators", file, token);
    require(commas, limits::kStatementCommas, "commas in one statement", file, token);
    require(open.size(), limits::kBracketNesting, "open brackets", file, token);
  }
  return total;
}

}  // namespace sheen
