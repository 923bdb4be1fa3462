#include "emit/glsl/limits.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/error.h"
#include "ir/image.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

using spv::Decoration;
using spv::StorageClass;
using namespace feature;

bool isSingleWord(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  return format == R32f || format == R32i || format == R32ui;
}

bool isCoreInEs(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  constexpr std::array kFourWide{Rgba32f, Rgba16f, Rgba8,    Rgba8Snorm, Rgba32i,
                                 Rgba16i, Rgba8i,  Rgba32ui, Rgba16ui,   Rgba8ui};
  return isSingleWord(format) || contains(kFourWide, format);
}

// ES has the 16-bit normalised formats only with yet another extension.
bool isNorm16(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  return contains(std::array{Rgba16, Rg16, R16, Rgba16Snorm, Rg16Snorm, R16Snorm}, format);
}

void requireForImageType(const Module& m, Id type, Prelude& prelude) {
  ImageType image = imageType(m, type);
  if (image.dim == spv::Dim::Rect) prelude.require(kRectangle, type);
  if (image.dim == spv::Dim::Buffer) prelude.require(kTexelBuffers, type);
  if (image.dim == spv::Dim::Cube && image.arrayed) prelude.require(kCubeArrays, type);
  if (image.multisampled) prelude.require(image.arrayed ? kMultisampleArrays : kMultisample, type);
  if (bitWidth(m, image.texel) == 64) prelude.require(kImageInt64, type);
  if (!image.storage) return;
  prelude.require(image.multisampled ? kMultisampleImages : kImages, type);
  if (image.format == spv::ImageFormat::Unknown) return prelude.require(kUnformattedWrites, type);
  if (!isCoreInEs(image.format)) prelude.require(isNorm16(image.format) ? kNorm16Formats : kMoreFormats, type);
}

void requireForVariable(const Module& m, Id variable, Prelude& prelude) {
  Id type = storedType(m, variable);
  StorageClass storage = storageAt(m, variable);
  if (m[type].op == Op::TypeRuntimeArray) prelude.require(kUnboundedArrays, variable);
  if (storage == StorageClass::StorageBuffer) prelude.require(kStorageBuffers, variable);
  type = innermostElement(m, type);
  if (m[type].op != Op::TypeImage) return;
  ImageType image = imageType(m, type);
  if (!image.storage || image.dim == spv::Dim::SubpassData || hasDecoration(m, variable, Decoration::NonReadable))
    return;
  if (image.format == spv::ImageFormat::Unknown) prelude.require(kUnformattedReads, variable);
  if (!isSingleWord(image.format) && !hasDecoration(m, variable, Decoration::NonWritable))
    prelude.require(kReadWriteImages, variable);
}

const Feature* featureOf(Op op) {
  using enum Op;
  // clang-format off
  switch (op) {
    case BitFieldInsert: case BitFieldSExtract: case BitFieldUExtract: case BitReverse: case BitCount:
    case FindILsb: case FindSMsb: case FindUMsb:
    case IAddCarry: case ISubBorrow: case UMulExtended: case SMulExtended: return &kBitFunctions;
    case Frexp: case Ldexp: return &kExponentFunctions;
    case PackHalf2x16: case UnpackHalf2x16: case PackSnorm2x16: case UnpackSnorm2x16: return &kPackHalf;
    case PackUnorm2x16: case UnpackUnorm2x16: return &kPackUnorm16;
    case PackSnorm4x8: case UnpackSnorm4x8: case PackUnorm4x8: case UnpackUnorm4x8: return &kPackBytes;
    case DPdxFine: case DPdyFine: case FwidthFine:
    case DPdxCoarse: case DPdyCoarse: case FwidthCoarse: return &kDerivativeControl;
    case InterpolateAtCentroid: case InterpolateAtSample: case InterpolateAtOffset: return &kSampleInterpolation;
    case SubgroupAllKHR: case SubgroupAnyKHR: case SubgroupAllEqualKHR: return &kVote;
    case DemoteToHelperInvocation: case IsHelperInvocationEXT: return &kDemote;
    case NonUniformIndex: return &kNonUniform;
    case ImageQueryLod: return &kQueryLod;
    case ImageQueryLevels: return &kQueryLevels;
    case ImageQuerySamples: return &kQuerySamples;
    case ImageTexelPointer: return &kImageAtomics;
    default: return nullptr;
  }
  // clang-format on
}

void requireForIndex(const Module& m, Id chain, Prelude& prelude) {
  Id base = m[chain].operand(0);
  Id type = storedType(m, base);
  StorageClass storage = storageAt(m, base);
  bool isBlocks = !m[base].parent && (storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer);
  for (Id index : m[chain].operands().subspan(1)) {
    if (isArray(m, type) && m[index].parent && (isBlocks || holdsHandle(m, type))) {
      bool isStorage = storage == StorageClass::StorageBuffer || m[innermostElement(m, type)].op == Op::TypeImage;
      prelude.require(isStorage ? kDynamicStorage : kDynamicResources, chain);
    }
    isBlocks &= isArray(m, type);
    type = indexedType(m, type, index);
  }
}

}  // namespace

void requireForDeclaration(const Module& m, Id id, Prelude& prelude) {
  const Inst& inst = m[id];
  bool isVulkan = prelude.dialect.isVulkan();
  switch (inst.op) {
    case Op::TypeFloat:
      if (inst.literalCount() > 1)
        failAt(m, id, "a float with another encoding than IEEE 754 cannot be written in GLSL");
      if (inst.literal(0) != 32) prelude.require(inst.literal(0) == 16 ? kFloat16 : kDouble, id);
      return;
    case Op::TypeInt:
      if (inst.literal(0) != 32)
        prelude.require(inst.literal(0) == 8 ? kInt8 : inst.literal(0) == 16 ? kInt16 : kInt64, id);
      return;
    case Op::Constant:  // an infinite double is written as its bits
      if (inst.literalCount() == 2 && isFloat(m, inst.type) &&
          !std::isfinite(scalars::toDouble(constantBits(m, id), 64)))
        prelude.require(kInt64, id);
      return;
    case Op::TypeArray:
    case Op::TypeRuntimeArray:
      if (isArray(m, partType(m, id))) prelude.require(kArraysOfArrays, id);
      return;
    case Op::TypePointer:
      if (!isVulkan && isPhysicalPointer(m, id)) prelude.require(kReferences, id);
      return;
    case Op::TypeRayQueryKHR:
    case Op::TypeAccelerationStructureKHR:
      if (!isVulkan) prelude.require(kRayQuery, id);
      return;
    case Op::TypeImage:
      if (!isVulkan) requireForImageType(m, id, prelude);
      return;
    case Op::Variable: return requireForVariable(m, id, prelude);
    default: return;
  }
}

void requireForInstruction(const Module& m, Id id, Prelude& prelude) {
  if (const Feature* feature = featureOf(m[id].op)) prelude.require(*feature, id);
  if (m[id].op == Op::AccessChain) requireForIndex(m, id, prelude);
}

}  // namespace sheen::glsl
