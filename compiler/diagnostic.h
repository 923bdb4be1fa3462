#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sheen {

struct Diagnostic {
  enum class Severity : uint8_t { Warning, Error };

  Severity severity = Severity::Error;
  std::string file;
  uint32_t line = 0;  // 0 if unknown
  std::string message;
  std::string sourceLine;  // empty if unknown

  // `file:line: error: message`, then the source line. Control characters are shown as '?'.
  std::string text() const;
};

// A value, or the errors that say why there is none. Warnings may come with either.
template <class T>
struct Result {
  std::optional<T> value;
  std::vector<Diagnostic> diagnostics;
};

}  // namespace sheen
