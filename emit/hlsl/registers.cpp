#include "emit/hlsl/registers.h"

#include <tuple>

#include "emit/hlsl/syntax.h"
#include "ir/decorations.h"
#include "ir/types.h"

namespace sheen::hlsl {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr uint64_t kUnbounded = uint64_t{1} << 32;

char registerKind(const Module& m, Id variable) {
  Id type = innermostElement(m, storedType(m, variable));
  switch (storageAt(m, variable)) {
    case StorageClass::Uniform:
    case StorageClass::PushConstant: return 'b';
    case StorageClass::StorageBuffer: return isReadOnlyBuffer(m, variable) ? 't' : 'u';
    case StorageClass::UniformConstant:
      if (m[type].op == Op::TypeSampler) return 's';
      return m[type].op == Op::TypeImage && isWritable(imageType(m, type)) ? 'u' : 't';
    default: return 0;
  }
}

// A length that a macro can change counts as unbounded.
uint64_t registerCount(const Module& m, Id type) {
  uint64_t count = 1;
  for (; isArray(m, type) && count < kUnbounded; type = partType(m, type))
    count = partCount(m, type) == 0 ? kUnbounded : count * partCount(m, type);
  return std::min(count, kUnbounded);
}

}  // namespace

bool isReadOnlyBuffer(const Module& m, Id variable) { return appliesThroughout(m, variable, Decoration::NonWritable); }

IdMap<Register> assignRegisters(const Module& m) {
  IdMap<Register> registers;
  std::vector<Id> resources;
  uint32_t lastSpace = kOwnSpace;
  for (Id global : m.globals) {
    char kind = m[global].op == Op::Variable ? registerKind(m, global) : '\0';
    if (kind == 0) continue;
    resources.push_back(global);
    registers[global] = storageAt(m, global) == StorageClass::PushConstant
                            ? Register{kind, kPushConstantRegister, kOwnSpace}
                            : Register{kind, decorationValue(m, global, Decoration::Binding).value_or(0),
                                       decorationValue(m, global, Decoration::DescriptorSet).value_or(0)};
    lastSpace = std::max(lastSpace, registers[global].space);
  }
  auto order = [&](Id id) {
    return std::tuple(registers[id].kind, registers[id].space, registers[id].index, id.index);
  };
  std::sort(resources.begin(), resources.end(), [&](Id a, Id b) { return order(a) < order(b); });

  Register previous;
  uint64_t firstFree = 0;
  for (Id resource : resources) {
    Register& slot = registers[resource];
    if (slot.kind == previous.kind && slot.space == previous.space && slot.index < firstFree) {
      slot.space = ++lastSpace;
      slot.isDisplaced = true;
    } else {
      previous = slot;
      firstFree = slot.index + registerCount(m, storedType(m, resource));
    }
  }
  return registers;
}

}  // namespace sheen::hlsl
