#include "emit/glsl/syntax.h"

#include <bit>
#include <cctype>

#include "ir/types.h"

namespace sheen::glsl {
namespace {

constexpr std::string_view kKeywords =
    "active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue "
    "default "
    "defined demote devicecoherent discard do double else enum extern external false filter fixed flat float for goto "
    "half highp if in inline inout input int interface invariant layout long lowp main mediump namespace noinline "
    "nonprivate noperspective out output packed partition patch precise precision public queuefamilycoherent readonly "
    "resource restrict return sample sampler samplerShadow shadercallcoherent shared short sizeof smooth static struct "
    "subgroupcoherent subroutine superp switch template this true typedef uint uniform union unsigned using varying "
    "void "
    "volatile while workgroupcoherent writeonly VULKAN "
    "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t float16_t float32_t float64_t bfloat16_t";

constexpr std::string_view kFunctions =
    "abs acos acosh all allInvocations allInvocationsEqual any anyInvocation asin asinh atan atanh barrier bitCount "
    "bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp controlBarrier cos cosh cross degrees determinant dFdx "
    "dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine distance dot doubleBitsToInt64 doubleBitsToUint64 EmitStreamVertex "
    "EmitVertex EndPrimitive EndStreamPrimitive equal exp exp2 faceforward findLSB findMSB floatBitsToInt "
    "floatBitsToUint "
    "float16BitsToInt16 float16BitsToUint16 floor fma fract frexp ftransform fwidth fwidthCoarse fwidthFine "
    "greaterThan "
    "greaterThanEqual groupMemoryBarrier halfBitsToInt16 halfBitsToUint16 imageLoad imageSamples imageSize imageStore "
    "imulExtended int16BitsToFloat16 int16BitsToHalf int64BitsToDouble intBitsToFloat interpolateAtCentroid "
    "interpolateAtOffset interpolateAtSample inverse inversesqrt isinf isnan ldexp length lessThan lessThanEqual log "
    "log2 "
    "matrixCompMult max max3 mid3 min min3 mix mod modf noise1 noise2 noise3 noise4 normalize not notEqual "
    "outerProduct "
    "pack16 pack32 pack64 pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh "
    "texelFetch texelFetchOffset texture transpose trunc uaddCarry uint16BitsToFloat16 uint16BitsToHalf "
    "uint64BitsToDouble uintBitsToFloat umulExtended unpack8 unpack16 unpack32 usubBorrow "
    "textureGather textureGatherOffset textureGatherOffsets textureGrad textureGradOffset textureLod textureLodOffset "
    "textureOffset textureProj textureProjGrad textureProjGradOffset textureProjLod textureProjLodOffset "
    "textureProjOffset textureQueryLevels textureQueryLod textureSamples textureSize "
    "atomicAdd atomicAnd atomicCompSwap atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore atomicXor "
    "packDouble2x32 packFloat2x16 packHalf2x16 packInt2x16 packInt2x32 packInt4x16 packSnorm2x16 packSnorm4x8 "
    "packUint2x16 packUint2x32 packUint4x16 packUnorm2x16 packUnorm4x8 unpackDouble2x32 unpackFloat2x16 unpackHalf2x16 "
    "unpackInt2x16 unpackInt2x32 unpackInt4x16 unpackSnorm2x16 unpackSnorm4x8 unpackUint2x16 unpackUint2x32 "
    "unpackUint4x16 unpackUnorm2x16 unpackUnorm4x8";

bool isNumericTypeName(std::string_view name) {
  if (name.back() < '1' || name.back() > '4') return false;
  static const WordSet kPrefixes("b d f h i u f16 f32 f64 i8 i16 i32 i64 u8 u16 u32 u64");
  for (std::string_view stem : {"vec", "mat"}) {
    size_t at = name.substr(0, 6).find(stem);
    if (at == std::string_view::npos || name.size() == at + 3 || !isSizedName(name.substr(at), stem)) continue;
    if (at == 0 || kPrefixes.contains(name.substr(0, at))) return true;
  }
  return false;
}

bool isOpaqueTypeName(std::string_view name) {
  if (!contains(std::string_view("fistu"), name[0])) return false;
  static const WordSet kPrefixes("i u f16 i64 u64");
  static const WordSet kShapes(
      "1D 1DArray 2D 2DArray 2DMS 2DMSArray 2DRect 3D 3DRect Buffer Cube CubeArray Input InputMS ExternalOES");
  if (name.ends_with("Shadow")) name.remove_suffix(6);
  for (std::string_view stem : {"sampler", "texture", "image", "subpass"}) {
    size_t at = name.substr(0, stem.size() + 3).find(stem);
    if (at == std::string_view::npos || !kShapes.contains(name.substr(at + stem.size()))) continue;
    if (at == 0 || kPrefixes.contains(name.substr(0, at))) return true;
  }
  return false;
}

bool isReserved(std::string_view name) {
  static const WordSet kWords(std::string(kKeywords) + " " + std::string(kFunctions));
  if (kWords.contains(name) || name.starts_with("gl_") || name.starts_with("GL_") || isNumericTypeName(name))
    return true;
  if (name.size() < 7) return false;
  // Extensions' keywords and functions.
  for (std::string_view vendor : {"EXT", "ARB", "AMD", "KHR", "NV"}) {
    if (name.back() == vendor.back() && name.ends_with(vendor) &&
        (name[0] >= 'a' || name.find("Mesh") != std::string_view::npos))
      return true;
  }
  for (std::string_view family :
       {"subgroup", "imageAtomic", "memoryBarrier", "subpassLoad", "spirv_", "webgl_", "SHEEN_", "atomicCounter"}) {
    if (name[0] == family[0] && name.starts_with(family)) return true;
  }
  return isOpaqueTypeName(name);
}

using enum Op;

// clang-format off
constexpr Spelling kSpellings[] = {
    infix(SMod, "%", Precedence::Multiplicative),
    infix(VectorTimesMatrix, "*", Precedence::Multiplicative), infix(MatrixTimesVector, "*", Precedence::Multiplicative),
    infix(MatrixTimesMatrix, "*", Precedence::Multiplicative),
    call(OuterProduct, "outerProduct"), call(MatrixInverse, "inverse"),
    call(FMod, "mod"), call(RoundEven, "roundEven"), call(FSign, "sign"), call(SSign, "sign"), call(Fract, "fract"),
    call(Radians, "radians"), call(Degrees, "degrees"), call(Atan2, "atan"),
    call(Asinh, "asinh"), call(Acosh, "acosh"), call(Atanh, "atanh"), call(InverseSqrt, "inversesqrt"),
    call(FMix, "mix"), call(Fma, "fma"), call(Modf, "modf"), call(Frexp, "frexp"), call(Ldexp, "ldexp"),
    call(PackSnorm4x8, "packSnorm4x8"), call(PackUnorm4x8, "packUnorm4x8"), call(PackSnorm2x16, "packSnorm2x16"),
    call(PackUnorm2x16, "packUnorm2x16"), call(PackHalf2x16, "packHalf2x16"), call(PackDouble2x32, "packDouble2x32"),
    call(UnpackSnorm4x8, "unpackSnorm4x8"), call(UnpackUnorm4x8, "unpackUnorm4x8"),
    call(UnpackSnorm2x16, "unpackSnorm2x16"), call(UnpackUnorm2x16, "unpackUnorm2x16"),
    call(UnpackHalf2x16, "unpackHalf2x16"), call(UnpackDouble2x32, "unpackDouble2x32"),
    call(BitFieldInsert, "bitfieldInsert"), call(BitFieldSExtract, "bitfieldExtract"), call(BitFieldUExtract, "bitfieldExtract"),
    call(BitReverse, "bitfieldReverse"),
    call(DPdx, "dFdx"), call(DPdxFine, "dFdxFine"), call(DPdxCoarse, "dFdxCoarse"),
    call(DPdy, "dFdy"), call(DPdyFine, "dFdyFine"), call(DPdyCoarse, "dFdyCoarse"),
    call(FwidthFine, "fwidthFine"), call(FwidthCoarse, "fwidthCoarse"),
    call(InterpolateAtCentroid, "interpolateAtCentroid"), call(InterpolateAtSample, "interpolateAtSample"),
    call(InterpolateAtOffset, "interpolateAtOffset"),
    call(NonUniformIndex, "nonuniformEXT"), call(ImageSparseTexelsResident, "sparseTexelsResidentARB"),
    pattern(Kill, "discard"), pattern(TerminateInvocation, "discard"), pattern(DemoteToHelperInvocation, "demote"),
    call(IsHelperInvocationEXT, "helperInvocationEXT"),
    call(BeginInvocationInterlockEXT, "beginInvocationInterlockARB"), call(EndInvocationInterlockEXT, "endInvocationInterlockARB"),
    call(SubgroupAllKHR, "allInvocations"), call(SubgroupAnyKHR, "anyInvocation"), call(SubgroupAllEqualKHR, "allInvocationsEqual"),
    call(ConvertUToAccelerationStructureKHR, "accelerationStructureEXT"),

    call(EmitVertex, "EmitVertex"), call(EndPrimitive, "EndPrimitive"),
    call(EmitStreamVertex, "EmitStreamVertex"), call(EndStreamPrimitive, "EndStreamPrimitive"),
    pattern(EmitMeshTasksEXT, "EmitMeshTasksEXT($0, $1, $2)"),
    pattern(IgnoreIntersectionKHR, "ignoreIntersectionEXT"), pattern(TerminateRayKHR, "terminateRayEXT"),
    call(IgnoreIntersectionNV, "ignoreIntersectionNV"), call(TerminateRayNV, "terminateRayNV"),

    call(RayQueryInitializeKHR, "rayQueryInitializeEXT"), call(RayQueryProceedKHR, "rayQueryProceedEXT"),
    call(RayQueryTerminateKHR, "rayQueryTerminateEXT"), call(RayQueryConfirmIntersectionKHR, "rayQueryConfirmIntersectionEXT"),
    call(RayQueryGenerateIntersectionKHR, "rayQueryGenerateIntersectionEXT"), call(RayQueryGetRayTMinKHR, "rayQueryGetRayTMinEXT"),
    call(RayQueryGetWorldRayOriginKHR, "rayQueryGetWorldRayOriginEXT"),
    call(RayQueryGetWorldRayDirectionKHR, "rayQueryGetWorldRayDirectionEXT"),
    call(RayQueryGetIntersectionCandidateAABBOpaqueKHR, "rayQueryGetIntersectionCandidateAABBOpaqueEXT"),
    pattern(RayQueryGetRayFlagsKHR, "$T(rayQueryGetRayFlagsEXT($0))"),
};
// clang-format on

size_t widthIndex(const Module& m, Id type) { return size_t(std::countr_zero(bitWidth(m, type) / 8)); }

using ByWidth = std::array<std::string_view, 4>;

// Before "vec" or "mat".
std::string_view prefixOf(const Module& m, Id type) {
  if (isBool(m, type)) return "b";
  if (isFloat(m, type)) return ByWidth{"", "f16", "", "d"}[widthIndex(m, type)];
  return (isSigned(m, type) ? ByWidth{"i8", "i16", "i", "i64"} : ByWidth{"u8", "u16", "u", "u64"})[widthIndex(m, type)];
}

std::string_view scalarName(const Module& m, Id type) {
  if (isBool(m, type)) return "bool";
  if (isFloat(m, type)) return ByWidth{"", "float16_t", "float", "double"}[widthIndex(m, type)];
  return (isSigned(m, type) ? ByWidth{"int8_t", "int16_t", "int", "int64_t"}
                            : ByWidth{"uint8_t", "uint16_t", "uint", "uint64_t"})[widthIndex(m, type)];
}

}  // namespace

const Syntax& syntax() {
  static const Syntax kSyntax{
      .language = "GLSL",
      .spellings = Spellings(kSpellings),
      .isReserved = isReserved,
      .signedForms = {"int8_t($)", "int16_t($)", "$", "$l"},
      .unsignedForms = {"uint8_t($)", "uint16_t($)", "$u", "$ul"},
      .floatForms = {"", "$hf", "$", "$lf"},
      .floatFromBitsForms = {"", "unpackFloat2x16(0x$u).x", "uintBitsToFloat(0x$u)", "uint64BitsToDouble(0x$ul)"},
  };
  return kSyntax;
}

bool canKeepInOpenGl(std::string_view name) {
  static const WordSet kWords(kKeywords);
  auto isWordCharacter = [](unsigned char c) { return c == '_' || (c < 0x80 && std::isalnum(c)); };
  bool isNumbered = name.find_first_not_of("_0123456789") == std::string_view::npos;  // as temporaries are
  bool isOwn =
      name.starts_with("sheen_") || name.starts_with("SHEEN_") || name.starts_with("gl_") || name.starts_with("GL_");
  return std::ranges::all_of(name, isWordCharacter) && !std::isdigit(static_cast<unsigned char>(name[0])) &&
         !isNumbered && !isOwn && (name == "sampler" || !kWords.contains(name)) && !isNumericTypeName(name) &&
         !isOpaqueTypeName(name);
}

void printNumericType(TextBuffer& out, const Module& m, Id type) {
  if (isVector(m, type)) {
    out << prefixOf(m, type) << "vec" << char('0' + componentCount(m, type));
  } else if (isMatrix(m, type)) {
    out << prefixOf(m, type) << "mat" << columnCount(m, type);
    if (rowCount(m, type) != columnCount(m, type)) out << 'x' << rowCount(m, type);
  } else {
    out << scalarName(m, type);
  }
}

std::string numericTypeName(const Module& m, Id type) {
  TextBuffer out;
  printNumericType(out, m, type);
  return out.text();
}

std::string imageTypeName(const Module& m, const ImageType& image, std::string_view kind) {
  constexpr std::string_view kDims[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer", ""};
  bool isWide = isInteger(m, image.texel) && bitWidth(m, image.texel) == 64;
  std::string name(isWide                       ? prefixOf(m, image.texel)
                   : !isInteger(m, image.texel) ? ""
                   : isSigned(m, image.texel)   ? "i"
                                                : "u");
  name += image.dim == spv::Dim::SubpassData ? "subpassInput" : kind;
  name += kDims[std::min(size_t(image.dim), std::size(kDims) - 1)];
  if (image.multisampled) name += "MS";
  if (image.arrayed && image.dim != spv::Dim::SubpassData) name += "Array";
  if (image.depth && kind == "sampler") name += "Shadow";
  return name;
}

std::string_view formatName(spv::ImageFormat format) {
  constexpr std::string_view kFormats[] = {"",          "rgba32f",      "rgba16f",
                                           "r32f",      "rgba8",        "rgba8_snorm",
                                           "rg32f",     "rg16f",        "r11f_g11f_b10f",
                                           "r16f",      "rgba16",       "rgb10_a2",
                                           "rg16",      "rg8",          "r16",
                                           "r8",        "rgba16_snorm", "rg16_snorm",
                                           "rg8_snorm", "r16_snorm",    "r8_snorm",
                                           "rgba32i",   "rgba16i",      "rgba8i",
                                           "r32i",      "rg32i",        "rg16i",
                                           "rg8i",      "r16i",         "r8i",
                                           "rgba32ui",  "rgba16ui",     "rgba8ui",
                                           "r32ui",     "rgb10_a2ui",   "rg32ui",
                                           "rg16ui",    "rg8ui",        "r16ui",
                                           "r8ui",      "r64ui",        "r64i"};
  return kFormats[size_t(format)];
}

}  // namespace sheen::glsl
