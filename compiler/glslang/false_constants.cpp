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

// OpAll and OpAny may not be specialised, but `&&` and `||` of the components may.
void appendReduction(std::vector<uint32_t>& words, Words reduction, uint32_t count) {
  auto add = [&](uint32_t id, Op op, uint32_t left, uint32_t right) {
    constexpr uint32_t kLength = 6 << 16;
    words.insert(words.end(), {kLength | spv::grammar(Op::SpecConstantOp).opcode, reduction[1], id,
                               spv::grammar(op).opcode, left, right});
    return id;
  };
  Op joint = spv::coreOp(reduction[3]) == Op::All ? Op::LogicalAnd : Op::LogicalOr;
  uint32_t soFar = add(words[kBound]++, Op::CompositeExtract, reduction[4], 0);
  for (uint32_t i = 1; i < count; ++i) {
    uint32_t part = add(words[kBound]++, Op::CompositeExtract, reduction[4], i);
    soFar = add(i + 1 < count ? words[kBound]++ : reduction[2], joint, soFar, part);
  }
}

bool isReduction(Op op, Words whole) {
  return op == Op::SpecConstantOp && (spv::coreOp(whole[3]) == Op::All || spv::coreOp(whole[3]) == Op::Any);
}

bool hasConstantExpressions(Words words) {
  for (Words rest = words.subspan(kHeaderWords); !rest.empty();) {
    Op op = read::nextInstruction(rest).op;
    if (op == Op::SpecConstantOp || op == Op::SpecConstantComposite || op == Op::Function) return op != Op::Function;
  }
  return false;
}

}  // namespace

void computeFalseConstants(std::vector<uint32_t>& words) {
  if (!hasConstantExpressions(words)) return;
  std::vector<uint32_t> mended(words.begin(), words.begin() + kHeaderWords);
  std::vector<bool> isDeclared(words[kBound]);
  std::vector<uint32_t> components(words[kBound]);  // of each vector and vector type
  Waiting waiting;
  for (Words rest = Words(words).subspan(kHeaderWords); !rest.empty();) {
    Words whole = rest.first(rest[0] >> 16);
    read::Instruction instruction = read::nextInstruction(rest);
    if (instruction.op == Op::Function && waiting.empty() && mended[kBound] == words[kBound]) return;
    if (instruction.op == Op::SpecConstantOp || instruction.op == Op::SpecConstantComposite) {
      std::vector<uint32_t> computed = asInstruction(instruction.op, instruction.rest());
      if (uint32_t operand = lastUndeclaredOperand(computed, isDeclared)) {
        waiting.emplace(operand, std::move(computed));
        continue;
      }
    }
    if (isReduction(instruction.op, whole)) {
      appendReduction(mended, whole, components[whole[4]]);
    } else {
      mended.insert(mended.end(), whole.begin(), whole.end());
    }
    if (instruction.op == Op::TypeVector) components[whole[1]] = whole[3];
    if (!spv::grammar(instruction.op).hasType) continue;
    components[whole[2]] = components[whole[1]];
    isDeclared[whole[2]] = true;
    appendUsers(mended, waiting, whole[2]);
  }
  words = std::move(mended);
}

}  // namespace sheen
