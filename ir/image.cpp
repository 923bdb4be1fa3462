#include "ir/image.h"

namespace sheen {
namespace {

using Kind = ImageAccess::Kind;
using spv::ImageOperands;

struct Form {
  Kind kind;
  Id ImageAccess::*third = nullptr;  // the operand after the coordinate
  bool projective = false;
};

std::optional<Form> formOf(Op op) {
  switch (op) {
    case Op::ImageSampleImplicitLod:
    case Op::ImageSampleExplicitLod:
    case Op::ImageSparseSampleImplicitLod:
    case Op::ImageSparseSampleExplicitLod: return Form{Kind::Sample};
    case Op::ImageSampleDrefImplicitLod:
    case Op::ImageSampleDrefExplicitLod:
    case Op::ImageSparseSampleDrefImplicitLod:
    case Op::ImageSparseSampleDrefExplicitLod: return Form{Kind::Sample, &ImageAccess::reference};
    case Op::ImageSampleProjImplicitLod:
    case Op::ImageSampleProjExplicitLod: return Form{Kind::Sample, nullptr, true};
    case Op::ImageSampleProjDrefImplicitLod:
    case Op::ImageSampleProjDrefExplicitLod: return Form{Kind::Sample, &ImageAccess::reference, true};
    case Op::ImageGather:
    case Op::ImageSparseGather: return Form{Kind::Gather, &ImageAccess::component};
    case Op::ImageDrefGather:
    case Op::ImageSparseDrefGather: return Form{Kind::Gather, &ImageAccess::reference};
    case Op::ImageFetch:
    case Op::ImageSparseFetch: return Form{Kind::Fetch};
    case Op::ImageRead:
    case Op::ImageSparseRead: return Form{Kind::Read};
    case Op::ImageWrite: return Form{Kind::Write, &ImageAccess::texel};
    default: return std::nullopt;
  }
}

// In the order in which they follow the mask.
constexpr std::pair<uint32_t, Id ImageAccess::*> kOptionalOperands[] = {
    {ImageOperands::Bias, &ImageAccess::bias},
    {ImageOperands::Lod, &ImageAccess::lod},
    {ImageOperands::Grad, &ImageAccess::gradientX},
    {ImageOperands::Grad, &ImageAccess::gradientY},
    {ImageOperands::ConstOffset, &ImageAccess::offset},
    {ImageOperands::Offset, &ImageAccess::offset},
    {ImageOperands::ConstOffsets, &ImageAccess::offsets},
    {ImageOperands::Sample, &ImageAccess::sample},
    {ImageOperands::MinLod, &ImageAccess::minLod},
    {ImageOperands::MakeTexelAvailable, nullptr},
    {ImageOperands::MakeTexelVisible, nullptr},
    {ImageOperands::Offsets, &ImageAccess::offsets},
};

uint32_t maskOf(const Inst& inst) { return inst.literalCount() > 0 ? inst.literal(0) : 0; }
Form formOf(const Inst& access) { return formOf(access.op).value_or(Form{Kind::Sample}); }

}  // namespace

ImageType imageType(const Module& m, Id type) {
  const Inst& image = m[m[type].op == Op::TypeSampledImage ? m[type].operand(0) : type];
  return {image.operand(0),
          spv::Dim(image.literal(0)),
          image.literal(1) == 1,
          image.literal(2) != 0,
          image.literal(3) != 0,
          image.literal(4) == 2,
          spv::ImageFormat(image.literal(5))};
}

Id makeImageType(Module& m, const ImageType& image) {
  return m.intern(Op::TypeImage, {}, {image.texel},
                  {uint32_t(image.dim), uint32_t(image.depth), uint32_t(image.arrayed), uint32_t(image.multisampled),
                   image.storage ? 2U : 1U, uint32_t(image.format)});
}

uint32_t dimensionCount(const ImageType& image) {
  switch (image.dim) {
    case spv::Dim::Dim1D:
    case spv::Dim::Buffer: return 1;
    case spv::Dim::Dim3D:
    case spv::Dim::Cube: return 3;
    default: return 2;
  }
}

bool isImageAccess(Op op) { return formOf(op).has_value(); }

bool hasItsImageOperands(const Inst& inst) {
  size_t count = formOf(inst).third ? 3 : 2;
  for (auto [bit, field] : kOptionalOperands) count += (maskOf(inst) & bit) != 0 ? 1 : 0;
  return inst.operandCount() == count;
}

ImageAccess imageAccess(const Module& m, const Inst& inst) {
  Form form = formOf(inst);
  ImageAccess access;
  access.kind = form.kind;
  access.projective = form.projective;
  access.sparse = inst.op >= Op::ImageSparseSampleImplicitLod;
  access.handle = inst.operand(0);
  access.image = imageType(m, m.typeOf(access.handle));
  access.coordinate = inst.operand(1);
  size_t next = 2;
  if (form.third) access.*form.third = inst.operand(next++);
  for (auto [bit, field] : kOptionalOperands) {
    if ((maskOf(inst) & bit) == 0) continue;
    if (field) access.*field = inst.operand(next);
    ++next;
  }
  return access;
}

}  // namespace sheen
