// Types, and the value of each id. SPIR-V has no recursion, so one place for each is enough.
#pragma once

#include <cstdint>
#include <span>
#include <spirv_cross/spirv.hpp>
#include <vector>

namespace sheen::test::interpreter {

using Operands = std::span<const uint32_t>;
using Value = std::span<uint32_t>;  // every scalar of it, without gaps

// Thrown for undefined behaviour.
struct Fault {};

struct Instruction {
  ::spv::Op op = ::spv::OpNop;
  uint32_t type = 0;
  uint32_t result = 0;
  Operands operands;
};

struct Type {
  ::spv::Op op = ::spv::OpNop;
  uint32_t size = 0;   // in words
  uint32_t count = 0;  // of parts
  Operands parts;      // the members of a struct, or one type for all

  uint32_t part(uint32_t index) const { return parts[op == ::spv::OpTypeStruct ? index : 0]; }
};

class Values {
 public:
  explicit Values(uint32_t bound) : types(bound), typeOf(bound), words_(bound) {}

  void declare(uint32_t id, uint32_t type);
  Value operator[](uint32_t id) { return words_[id]; }
  void set(uint32_t id, Operands value) { std::copy(value.begin(), value.end(), words_[id].begin()); }
  uint32_t offsetOfPart(uint32_t type, uint32_t index) const;

  // For an instruction that only makes a value from values.
  void compute(const Instruction& instruction);

  std::vector<Type> types;
  std::vector<uint32_t> typeOf;

 private:
  Value partOf(uint32_t id, Operands path);
  void multiply(Value product, Value left, Value right, size_t inner);
  void computeEach(Value result, uint32_t op, Operands ids);

  std::vector<std::vector<uint32_t>> words_;
};

}  // namespace sheen::test::interpreter
