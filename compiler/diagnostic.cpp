#include "compiler/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>

namespace sheen {
namespace {

constexpr size_t kLongestQuote = 240;

// Names and source lines are the user's text, and must not drive a terminal.
std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; }, '?');
  return text;
}

}  // namespace

std::string Diagnostic::text() const {
  std::string place = line == 0 ? file : fmt::format("{}:{}", file, line);
  std::string result =
      printable(fmt::format("{}: {}: {}", place, severity == Severity::Error ? "error" : "warning", message)) + "\n";
  if (sourceLine.empty()) return result;
  return result + fmt::format("{:5} | {}{}\n", line, printable(sourceLine.substr(0, kLongestQuote)),
                              sourceLine.size() > kLongestQuote ? "..." : "");
}

}  // namespace sheen
