#pragma once

#include "compiler/read/id_table.h"

namespace sheen::read {

// Sorts an instruction's remaining words into ids and literals, as the grammar says. The result lasts until the next.
class Decoder {
 public:
  std::span<Id> operands;
  std::span<uint32_t> literals;

  explicit Decoder(IdTable& ids) : ids_(ids) {}

  [[gnu::flatten]] void decode(Instruction instruction) {
    const spv::OpGrammar& grammar = spv::grammar(instruction.op);
    if (instruction.rest().size() >= literalRoom_.size()) [[unlikely]] {
      makeRoom(2 * instruction.rest().size() + 32);
    }
    Id* operand = operandRoom_.data();
    uint32_t* literal = literalRoom_.data();
    spv::walkLayout(
        grammar.layout, [&] { return instruction.more(); }, [&] { *operand++ = ids_.value(instruction.word()); },
        [&] { return *literal++ = instruction.word(); });
    operands = {operandRoom_.data(), operand};
    literals = {literalRoom_.data(), literal};
    if (instruction.more() || operands.size() + literals.size() < grammar.requiredOperands) [[unlikely]] {
      malformed("Op{} has the wrong number of operands", grammar.name);
    }
  }

  // There is room for one.
  void addLiteral(uint32_t word) {
    literals = {literals.data(), literals.size() + 1};
    literals.back() = word;
  }

 private:
  [[gnu::noinline]] void makeRoom(size_t words) {
    operandRoom_.resize(words);
    literalRoom_.resize(words);
  }

  IdTable& ids_;
  std::vector<Id> operandRoom_;
  std::vector<uint32_t> literalRoom_;
};

}  // namespace sheen::read
