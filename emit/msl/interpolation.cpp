// The stage's part for reading inputs. One that is interpolated at a chosen position is an `interpolant`, and each read
// of it is a method call.
#include "emit/lower/pointers.h"
#include "emit/msl/stage.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"

namespace sheen::msl {

using spv::BuiltIn;
using spv::Decoration;
using spv::StorageClass;

void Stage::findInterpolants() {
  if (!m.mayHaveAny({Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset})) return;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op < Op::InterpolateAtCentroid || m[id].op > Op::InterpolateAtOffset) return;
    Id input = rootOf(m, m[id].operand(0));
    if (storageAt(m, input) != StorageClass::Input || builtInOf(m, input))
      failAt(m, id, "interpolating anything but a plain input cannot be written in MSL");
    if (hasDecoration(m, input, Decoration::Flat)) return;
    prelude_.require(23, "interpolating at a chosen position");
    interpolants_[input] = true;
  });
}

Id Stage::lowerRead(Builder& b, Id id) {
  const Inst& inst = m[id];
  Id input = rootOf(m, inst.operand(0));
  if (builtInOf(m, input) == BuiltIn::HelperInvocation) return b.emit(Op::IsHelperInvocationEXT, inst.type);
  if (builtInOf(m, input)) return followRetypedVariable(b, id);
  if (inst.op == Op::AccessChain) return {};
  if (!isInterpolant(input)) return inst.op == Op::Load ? Id{} : b.load(inst.operand(0));

  auto interpolate = [&](std::string_view spelling, Ids operands) {
    Id whole = b.intrinsic(spelling, storedType(m, input), operands, Op::InterpolateAtOffset);
    std::vector<Id> component = accessPath(m, inst.operand(0)).indices;
    return component.empty() ? whole : b.make(Op::VectorExtractDynamic, inst.type, {whole, component[0]});
  };
  bool isLoad = inst.op == Op::Load;
  if (inst.op ==
      Op::InterpolateAtOffset)  // Metal counts from the pixel's corner, in sixteenths of which 7 is the centre
    return interpolate("$0.interpolate_at_offset($1 + 0.4375)",
                       {input, b.convert(vectorType(m, floatType(m), 2), inst.operand(1))});
  if (inst.op == Op::InterpolateAtSample || (isLoad && hasDecoration(m, input, Decoration::Sample))) {
    Id sample = isLoad ? builtIn(b, BuiltIn::SampleId) : b.convert(uintType(m), inst.operand(1));
    return interpolate("$0.interpolate_at_sample($1)", {input, sample});
  }
  bool isAtCentroid = !isLoad || hasDecoration(m, input, Decoration::Centroid);
  return interpolate(isAtCentroid ? "$0.interpolate_at_centroid()" : "$0.interpolate_at_center()", {input});
}

}  // namespace sheen::msl
