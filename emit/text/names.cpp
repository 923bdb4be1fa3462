#include "emit/text/names.h"

namespace sheen {
namespace {

constexpr size_t kLongestName = 200;

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Letters and digits with single underscores between them: every language keeps some other form for itself.
bool isTidy(std::string_view name) {
  if (name.empty() || name.size() > kLongestName || !isLetter(name[0]) || name.back() == '_') return false;
  for (size_t i = 1; i < name.size(); ++i) {
    if (!isLetter(name[i]) && !isDigit(name[i]) && (name[i] != '_' || name[i - 1] == '_')) return false;
  }
  return true;
}

std::string tidy(std::string_view name) {
  std::string result;
  bool isAfterGap = false;
  for (char c : name.substr(0, kLongestName)) {
    bool isKept = isLetter(c) || isDigit(c);
    if (isKept && isAfterGap && !result.empty()) result += '_';
    if (isKept) result += c;
    isAfterGap = !isKept;
  }
  return result.empty() || isDigit(result[0]) ? "v" + result : result;
}

}  // namespace

Names::Names(const Module& module, bool (*isReserved)(std::string_view))
    : m(module),
      isReserved_(isReserved),
      identifiers_(module.strings),
      assigned_(module.idBound()),
      bases_(module.strings.size()),
      uses_(2 * module.strings.size()) {}

bool Names::isAllowed(std::string_view name) const { return !name.starts_with("sheen") && !isReserved_(name); }

bool Names::isUsable(std::string_view name) const { return isTidy(name) && isAllowed(name); }

std::string Names::mended(std::string_view unusable) const {
  std::string name = tidy(unusable);
  if (name != unusable && isAllowed(name)) return name;
  // A suffix does not help where the prefix is what is reserved.
  return isAllowed(name + "_0") ? name + "_0" : "v_" + name;
}

Name Names::legalise(std::string_view wanted) {
  return isUsable(wanted) ? identifiers_.intern(wanted) : identifiers_.intern(mended(wanted));
}

Name Names::baseOf(Name original) {
  Name& base = bases_[original];
  std::string_view text = m.strings[original];
  if (!base) base = isUsable(text) ? original : identifiers_.intern(mended(text));
  return base;
}

Name Names::claim(Name base, uint32_t scope) {
  Name name = base;
  while (uses_[name].scope == kEverywhere || uses_[name].scope == scope_) {
    Use& use = uses_[base];
    if (std::exchange(use.suffixScope, scope_) != scope_) use.lastSuffix = 0;
    scratch_.clear();
    scratch_ << identifiers_[base] << '_' << ++use.lastSuffix;
    // "gl" is free, but "gl_1" is not.
    name = identifiers_[base].size() > 5 ? identifiers_.intern(scratch_.view()) : legalise(scratch_.view());
  }
  uses_[name].scope = scope;
  return name;
}

void Names::fix(Id id, std::string_view text) {
  Name name = identifiers_.intern(text);
  uses_[name].scope = kEverywhere;
  assigned_[id] = name ? name.index : kTransparent;
}

void Names::assignGlobal(Id id, std::string_view fallback) {
  if (!has(id)) assigned_[id] = claim(m[id].name ? baseOf(m[id].name) : legalise(fallback), kEverywhere).index;
}

std::string_view Names::fresh(std::string_view wanted) { return identifiers_[claim(legalise(wanted), kEverywhere)]; }

void Names::beginScope() {
  ++scope_;
  numbered_ = 0;
}

void Names::assignLocal(Id id) {
  if (!has(id)) assigned_[id] = m[id].name ? claim(baseOf(m[id].name), scope_).index : kNumbered | numbered_++;
}

void Names::print(TextBuffer& out, Id id) {
  assignLocal(id);
  uint32_t name = assigned_.get(id);
  if ((name & kNumbered) == 0) {
    out << identifiers_[Name{name}];
  } else if (name != kTransparent) {
    out << '_' << (name & ~kNumbered);
  }
}

std::string Names::text(Id id) {
  TextBuffer out;
  print(out, id);
  return out.text();
}

}  // namespace sheen
