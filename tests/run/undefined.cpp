#include "tests/run/undefined.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <span>
#include <spirv_cross/spirv.hpp>

#include "tests/support/spirv_pass.h"

namespace sheen::test {
namespace {

namespace khr = ::spv;
using enum khr::Op;

constexpr size_t kHeaderWords = 5;
constexpr size_t kBound = 3;
constexpr uint32_t kLongestArray = 4096;

void append(Words& section, khr::Op op, const Words& operands) {
  section.push_back(uint32_t(operands.size() + 1) << 16 | op);
  section.insert(section.end(), operands.begin(), operands.end());
}

template <class Visit>
void forEachInstruction(const Words& spirv, Visit visit) {
  for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> 16)
    visit(khr::Op(spirv[at] & 0xffff), Words(&spirv[at] + 1, &spirv[at] + (spirv[at] >> 16)));
}

class Filler {
 public:
  Filler(const Words& spirv, uint32_t bits) : bits_(bits), head_(spirv.begin(), spirv.begin() + kHeaderWords) {
    forEachInstruction(spirv, [&](khr::Op op, const Words& operands) { copy(op, operands); });
    head_.insert(head_.end(), code_.begin(), code_.end());
  }

  const Words& result() const { return head_; }

 private:
  void copy(khr::Op op, Words operands) {
    if (op >= OpTypeVoid && op <= OpTypePointer) declarations_[operands[0]] = {op, operands};
    if (op == OpConstant && operands[2] <= kLongestArray) lengths_[operands[1]] = operands[2];
    if (op == OpVariable && operands.size() == 3 && isFilled(operands[2])) {
      if (uint32_t value = constantOf(declarations_[operands[0]].second[2])) operands.push_back(value);
    }
    if (op == OpUndef && declareConstant(operands[0], operands[1])) return;
    append(op == OpFunction || !code_.empty() ? code_ : head_, op, operands);
  }

  static bool isFilled(uint32_t storage) {
    return storage == khr::StorageClassFunction || storage == khr::StorageClassPrivate ||
           storage == khr::StorageClassOutput;
  }

  // 0 if the type has none.
  uint32_t constantOf(uint32_t type) {
    if (!constants_.contains(type)) {
      uint32_t id = head_[kBound]++;
      constants_[type] = declareConstant(type, id) ? id : 0;
    }
    return constants_[type];
  }

  bool declareConstant(uint32_t type, uint32_t id) {
    const auto& [op, declared] = declarations_[type];
    Words operands = {type, id};
    switch (op) {
      case OpTypeBool: return append(head_, (bits_ & 1) != 0 ? OpConstantTrue : OpConstantFalse, operands), true;
      case OpTypeInt:
      case OpTypeFloat:
        operands.insert(operands.end(), declared[1] == 64 ? 2 : 1, declared[1] < 32 ? bits_ & 0x7f : bits_);
        return append(head_, OpConstant, operands), true;
      case OpTypeVector:
      case OpTypeMatrix: operands.insert(operands.end(), declared[2], constantOf(declared[1])); break;
      case OpTypeArray: operands.insert(operands.end(), lengths_[declared[2]], constantOf(declared[1])); break;
      case OpTypeStruct:
        for (uint32_t member : std::span(declared).subspan(1)) operands.push_back(constantOf(member));
        break;
      default: return false;
    }
    if (operands.size() == 2 || operands.end() != std::find(operands.begin(), operands.end(), 0)) return false;
    return append(head_, OpConstantComposite, operands), true;
  }

  uint32_t bits_;
  Words head_;  // all before the functions
  Words code_;
  std::map<uint32_t, std::pair<khr::Op, Words>> declarations_;
  std::map<uint32_t, uint32_t> lengths_;
  std::map<uint32_t, uint32_t> constants_;  // by type
};

}  // namespace

Words withUndefinedValues(const Words& spirv, uint32_t bits) { return Filler(spirv, bits).result(); }

// spirv-opt clamps each index. The second module goes back in as far as the index was out.
std::vector<Words> withIndicesInBounds(const Words& spirv) {
  std::optional<Words> clamped = runPass(spirv, spvtools::CreateGraphicsRobustAccessPass());
  if (!clamped) return {};
  Words result(clamped->begin(), clamped->begin() + kHeaderWords);
  forEachInstruction(*clamped, [&](khr::Op op, Words operands) {
    if (op == OpExtInst && operands[1] >= spirv[kBound] && operands[3] == GLSLstd450SClamp) {
      uint32_t type = operands[0];
      auto [inside, excess, reflected] = std::array{result[kBound], result[kBound] + 1, result[kBound] + 2};
      result[kBound] += 3;
      append(result, op, {type, inside, operands[2], operands[3], operands[4], operands[5], operands[6]});
      append(result, OpISub, {type, excess, operands[4], inside});
      append(result, OpISub, {type, reflected, inside, excess});
      operands[4] = reflected;
    }
    append(result, op, operands);
  });
  return {*clamped, result};
}

}  // namespace sheen::test
