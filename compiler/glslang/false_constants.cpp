#include "compiler/glslang/false_constants.h"

#include <algorithm>
#include <map>

#include "compiler/read/instruction.h"

namespace sheen {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kBound = 3;

// What a constant's instruction would be in a function.
std::vector<uint32_t> asInstruction(Op op, Words operands) {
  std::vector<uint32_t> words{spv::grammar(Op::CompositeConstruct).opcode, operands[0], operands[1]};
  if (op == Op::SpecConstantOp) words[0] = operands[2];
  words.insert(words.end(), operands.begin() + (op == Op::SpecConstantOp ? 3 : 2), operands.end());
  words[0] |= uint32_t(words.size()) << 16;
  return words;
}

// glslang numbers values in the order in which it computes them. 0 if all are declared.
uint32_t lastUndeclaredOperand(Words instruction, const std::vector<bool>& isDeclared) {
  uint32_t last = 0;
  size_t at = 3;
  auto onId = [&] {
    if (uint32_t id = instruction[at++]; !isDeclared[id]) last = std::max(last, id);
  };
  spv::walkLayout(
      spv::grammar(spv::coreOp(instruction[0] & 0xffff)).layout, [&] { return at < instruction.size(); }, onId,
      [&] { return instruction[at++]; });
  return last;
}

using Waiting = std::multimap<uint32_t, std::vector<uint32_t>>;  // by the operand that each waits for

void appendUsers(std::vector<uint32_t>& words, const Waiting& waiting, uint32_t value) {
  for (std::vector<uint32_t> ready{value}; !ready.empty();) {
    for (auto [user, end] = waiting.equal_range(popBack(ready)); user != end; ++user) {
      words.insert(words.end(), user->second.begin(), user->second.end());
      ready.push_back(user->second[2]);
    }
  }
}

}  // namespace

void computeFalseConstants(std::vector<uint32_t>& words) {
  std::vector<uint32_t> mended(words.begin(), words.begin() + kHeaderWords);
  std::vector<bool> isDeclared(words[kBound]);
  Waiting waiting;
  for (Words rest = Words(words).subspan(kHeaderWords); !rest.empty();) {
    Words whole = rest.first(rest[0] >> 16);
    read::Instruction instruction = read::nextInstruction(rest);
    if (instruction.op == Op::Function && waiting.empty()) return;
    if (instruction.op == Op::SpecConstantOp || instruction.op == Op::SpecConstantComposite) {
      std::vector<uint32_t> computed = asInstruction(instruction.op, instruction.rest());
      if (uint32_t operand = lastUndeclaredOperand(computed, isDeclared)) {
        waiting.emplace(operand, std::move(computed));
        continue;
      }
    }
    mended.insert(mended.end(), whole.begin(), whole.end());
    if (!spv::grammar(instruction.op).hasType) continue;
    isDeclared[whole[2]] = true;
    appendUsers(mended, waiting, whole[2]);
  }
  words = std::move(mended);
}

}  // namespace sheen
