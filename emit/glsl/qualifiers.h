#pragma once

#include "emit/text/text_buffer.h"
#include "ir/decorations.h"

namespace sheen::glsl {

// Prints `layout(a, b = 1) `, or nothing if it is given nothing.
class Qualifiers {
 public:
  Qualifiers(const Module& module, TextBuffer& out) : m(module), out_(out) {}

  TextBuffer& add(std::string_view word) { return out_ << (std::exchange(isOpen_, true) ? ", " : "layout(") << word; }

  void addFrom(Id id, spv::Decoration decoration, std::string_view word) {
    if (std::optional<uint32_t> value = decorationValue(m, id, decoration)) add(word) << " = " << *value;
  }

  void close() {
    if (isOpen_) out_ << ") ";
  }

 private:
  const Module& m;
  TextBuffer& out_;
  bool isOpen_ = false;
};

}  // namespace sheen::glsl
