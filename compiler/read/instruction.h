#pragma once

#include "ir/error.h"
#include "ir/grammar/grammar.h"
#include "ir/strings.h"

namespace sheen::read {

template <class... Arguments>
[[noreturn, gnu::noinline]] void malformed(const char* format, Arguments... arguments) {
  fail("invalid SPIR-V: {}", fmt::vformat(format, fmt::make_format_args(arguments...)));
}

// The words of one instruction that are still to be read. Running out of them is an error. It fits in two registers.
struct Instruction {
  Op op = Op::Nop;
  uint32_t left = 0;
  const uint32_t* at = nullptr;

  bool more() const { return left != 0; }
  Words rest() const { return {at, left}; }

  uint32_t word() {
    if (!more()) [[unlikely]] {
      malformed("Op{} is too short", spv::nameOf(op));
    }
    --left;
    return *at++;
  }

  std::string_view string() {
    std::string_view text = unpack(rest());
    if (text.size() == rest().size_bytes()) malformed("a string in Op{} has no end", spv::nameOf(op));
    at += text.size() / 4 + 1;
    left -= uint32_t(text.size() / 4 + 1);
    return text;
  }
};

// Cuts the next instruction off the front of `words`.
inline Instruction nextInstruction(Words& words) {
  uint32_t length = words[0] >> 16;
  uint32_t opcode = words[0] & 0xffff;
  if (length == 0 || length > words.size()) malformed("an instruction runs past the end of the module");
  Op op = spv::coreOp(opcode);
  if (op == Op::Nop && opcode != 0) malformed("unknown opcode {}", opcode);
  Instruction instruction{op, length - 1, words.data() + 1};
  words = words.subspan(length);
  return instruction;
}

}  // namespace sheen::read
