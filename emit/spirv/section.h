#pragma once

#include "ir/error.h"
#include "ir/grammar/grammar.h"
#include "ir/strings.h"

namespace sheen::spirv {

// A run of SPIR-V instructions.
class Section {
 public:
  explicit Section(size_t expectedWords = 0) { words_.reserve(expectedWords); }

  const std::vector<uint32_t>& words() const { return words_; }
  std::vector<uint32_t> release() { return std::move(words_); }
  void clear() { words_.clear(); }

  Section& begin(Op op) {
    start_ = words_.size();
    return add(spv::grammar(op).opcode);
  }
  Section& add(uint32_t word) {
    words_.push_back(word);
    return *this;
  }
  Section& add(Words words) {
    words_.insert(words_.end(), words.begin(), words.end());
    return *this;
  }
  Section& addString(std::string_view text) {
    appendPacked(words_, text);
    return *this;
  }
  void end() {
    size_t length = words_.size() - start_;
    if (length > 0xffff) fail("an instruction is longer than SPIR-V's limit of 65535 words");
    words_[start_] |= uint32_t(length) << 16;
  }

  void write(Op op, Words operands = {}) { begin(op).add(operands).end(); }

 private:
  std::vector<uint32_t> words_;
  size_t start_ = 0;
};

}  // namespace sheen::spirv
