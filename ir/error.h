#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>

#include "ir/id.h"

namespace sheen {

class Module;

// A shader that is wrong, or that a target cannot express. The driver turns it into a diagnostic.
class CompileError : public std::runtime_error {
 public:
  explicit CompileError(const std::string& message, std::string file = {}, uint32_t line = 0)
      : std::runtime_error(message), file(std::move(file)), line(line) {}

  std::string file;
  uint32_t line;  // 0 if unknown
};

[[noreturn]] void throwError(fmt::string_view format, fmt::format_args arguments);
[[noreturn]] void throwErrorAt(const Module& module, Id culprit, fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(fmt::string_view format, const Arguments&... arguments) {
  throwError(format, fmt::make_format_args(arguments...));
}

// Fails at the culprit's source line or, for a type, member or global, at the first line that uses it.
template <class... Arguments>
[[noreturn]] void failAt(const Module& module, Id culprit, fmt::string_view format, const Arguments&... arguments) {
  throwErrorAt(module, culprit, format, fmt::make_format_args(arguments...));
}

}  // namespace sheen
