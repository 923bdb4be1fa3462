#include "ir/grammar/grammar.h"

#include <algorithm>

namespace sheen::spv {

#include "ir/grammar/tables.inc"

namespace {

constexpr OpGrammar own(const char* name, bool isValue) { return {name, "I", 0, 0, isValue, isValue, {0, ""}}; }

constexpr OpGrammar kOwnGrammar[] = {
    own("Block", false), own("Member", true),      own("Alias", true),           own("If", false),
    own("Loop", false),  own("Once", false),       own("DebugDeclare", false),   own("DebugValue", false),
    own("Splat", true),  own("Dereference", true), own("NonUniformIndex", true), own("Intrinsic", true),
};
static_assert(std::size(kOpGrammar) + std::size(kOwnGrammar) == kOpCount);

constexpr size_t kCoreOps = size_t(kFirstExtendedOp);

constexpr auto kOpOfOpcode = [] {
  std::array<Op, kOpGrammar[kCoreOps - 1].opcode + 1> ops{};
  for (size_t op = 0; op < kCoreOps; ++op) ops.at(kOpGrammar[op].opcode) = Op(op);
  return ops;
}();

}  // namespace

constexpr std::array<OpGrammar, kOpCount> kGrammar = [] {
  std::array<OpGrammar, kOpCount> all{};
  std::copy(std::begin(kOwnGrammar), std::end(kOwnGrammar),
            std::copy(std::begin(kOpGrammar), std::end(kOpGrammar), all.begin()));
  return all;
}();

constexpr std::array<bool, kOpCount> kDeclaresType = [] {
  std::array<bool, kOpCount> table{};
  for (size_t i = 0; i < kCoreOps; ++i) table[i] = std::string_view(kOpGrammar[i].name).starts_with("Type");
  return table;
}();

Op coreOp(uint32_t opcode) { return opcode < kOpOfOpcode.size() ? kOpOfOpcode[opcode] : Op::Nop; }

std::optional<Op> extendedOp(uint32_t glslInstruction) {
  if (glslInstruction == 0 || glslInstruction > size_t(kFirstOwnOp) - kCoreOps) return std::nullopt;
  return Op(kCoreOps + glslInstruction - 1);
}

const Enumerant* findEnumerant(std::span<const Enumerant> all, uint32_t value) {
  auto found = std::partition_point(all.begin(), all.end(), [&](const Enumerant& e) { return e.value < value; });
  return found != all.end() && found->value == value ? &*found : nullptr;
}

}  // namespace sheen::spv
