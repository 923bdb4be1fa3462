#include "emit/lower/image_operands.h"

namespace sheen {
namespace {

Id convertTo(Builder& b, Id scalar, Id value) { return b.convert(withScalar(b.m, b.m.typeOf(value), scalar), value); }

}  // namespace

Id asFloat(Builder& b, Id value) { return convertTo(b, floatType(b.m), value); }
Id asSigned(Builder& b, Id value) { return convertTo(b, intType(b.m), value); }
Id asUnsigned(Builder& b, Id value) { return convertTo(b, uintType(b.m), value); }

SamplePoint projectedPoint(Builder& b, const ImageAccess& access, uint32_t count) {
  Id coordinate = asFloat(b, b.slice(access.coordinate, 0, count));
  Id reference = access.reference ? asFloat(b, access.reference) : Id{};
  if (access.projective) {
    Id divisor = asFloat(b, b.extract(access.coordinate, count));
    coordinate = b.apply(Op::FDiv, {coordinate, b.splat(divisor, count)});
    if (reference) reference = b.apply(Op::FDiv, {reference, divisor});
  }
  return {coordinate, reference};
}

}  // namespace sheen
