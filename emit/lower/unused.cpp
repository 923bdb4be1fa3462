#include "emit/lower/unused.h"

#include "emit/lower/stage_structs.h"
#include "emit/slots.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/image.h"
#include "ir/types.h"

namespace sheen {
namespace {

using spv::StorageClass;

// Well inside what every target takes.
constexpr uint64_t kOrdinaryBytes = 16384;
constexpr uint32_t kOrdinaryLocations = 16;

// Declaring a built-in, a Sample input or a captured output has an effect of its own.
bool isPlainVarying(const Module& m, Id global) {
  if (m[global].op != Op::Variable || m[global].operandCount() > 0) return false;
  if (storageAt(m, global) != StorageClass::Input && storageAt(m, global) != StorageClass::Output) return false;
  auto matters = [&](Id id) {
    return builtInOf(m, id) || hasDecoration(m, id, spv::Decoration::Sample) ||
           hasDecoration(m, id, spv::Decoration::XfbBuffer) || hasDecoration(m, id, spv::Decoration::PassthroughNV);
  };
  Id block = innermostElement(m, storedType(m, global));
  return !matters(global) && (!isStruct(m, block) || std::ranges::none_of(members(m, block), matters));
}

bool isOrdinary(const Module& m, Id type) {
  const Inst& inst = m[type];
  switch (inst.op) {
    case Op::TypeBool:
    case Op::TypeSampler: return true;
    case Op::TypeInt:
    case Op::TypeFloat: return inst.literal(0) == 32;
    case Op::TypeVector:
    case Op::TypeMatrix:
    case Op::TypeSampledImage: return isOrdinary(m, inst.operand(0));
    case Op::TypeImage: {
      ImageType image = imageType(m, type);
      return image.dim <= spv::Dim::Cube && !image.multisampled && isOrdinary(m, image.texel);
    }
    case Op::TypeArray:
      return partCount(m, type) != 0 && uint64_t{partCount(m, type)} * arrayStride(m, type) < kOrdinaryBytes &&
             !isArray(m, inst.operand(0)) && isOrdinary(m, inst.operand(0));
    case Op::TypeStruct:
      for (Id previous; Id member : inst.operands()) {
        if (std::exchange(previous, m.typeOf(member)) != m.typeOf(member) && !isOrdinary(m, previous)) return false;
      }
      return inst.operandCount() > 0 &&
             decorationValue(m, inst.operands().back(), spv::Decoration::Offset) < kOrdinaryBytes;
    default: return false;
  }
}

bool isOdd(const Module& m, Id global) {
  if (m[global].op != Op::Variable) return false;
  Id type = storedType(m, global);
  if (isResource(m, global)) return !isOrdinary(m, type);
  if (!isPlainVarying(m, global)) return false;
  uint64_t location = decorationValue(m, global, spv::Decoration::Location).value_or(kOrdinaryLocations);
  return !isOrdinary(m, type) || location + locationCount(m, type) > kOrdinaryLocations;
}

}  // namespace

void stripUnused(Module& m) {
  IdMap<bool> isUsed = findUsedGlobals(m);
  removeGlobals(m,
                [&](Id global) { return !isUsed.get(global) && (isResource(m, global) || isPlainVarying(m, global)); });
}

std::vector<Id> findUnusedOddities(const Module& m) {
  std::vector<Id> oddities;
  std::ranges::copy_if(m.globals, std::back_inserter(oddities), [&](Id global) { return isOdd(m, global); });
  if (oddities.empty()) return oddities;
  IdMap<bool> isUsed = findUsedGlobals(m);
  std::erase_if(oddities, [&](Id global) { return isUsed.get(global); });
  return oddities;
}

}  // namespace sheen
