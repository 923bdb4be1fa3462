#pragma once

#include "compiler/read/id_table.h"

namespace sheen::read {

// Sorts an instruction's remaining words into ids and literals, as the grammar says. The result lasts until the next.
class Decoder {
 public:
  std::vector<Id> operands;
  std::vector<uint32_t> literals;

  explicit Decoder(IdTable& ids) : ids_(ids) {
    operands.reserve(16);
    literals.reserve(16);
  }

  void decode(Instruction instruction) {
    const spv::OpGrammar& grammar = spv::grammar(instruction.op);
    operands.clear();
    literals.clear();
    spv::walkLayout(
        grammar.layout, [&] { return instruction.more(); }, [&] { operands.push_back(ids_.value(instruction.word())); },
        [&] { return literals.emplace_back(instruction.word()); });
    if (instruction.more() || operands.size() + literals.size() < grammar.requiredOperands) [[unlikely]] {
      malformed("Op{} has the wrong number of operands", grammar.name);
    }
  }

 private:
  IdTable& ids_;
};

}  // namespace sheen::read
