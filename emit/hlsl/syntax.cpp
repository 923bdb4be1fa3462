#include "emit/hlsl/syntax.h"

#include <fmt/core.h>

#include <bit>

#include "ir/entry_point.h"
#include "ir/types.h"

namespace sheen::hlsl {
namespace {

// clang-format off
constexpr std::string_view kKeywords =
    "alignas alignof asm asm_fragment auto break case catch cbuffer center centroid char class column_major compile "
    "compile_fragment const const_cast constexpr continue decl decltype default defined delete discard do dynamic_cast "
    "else enum explicit export extern false for friend fxgroup globallycoherent goto groupshared if in indices inline "
    "inout interface layout line lineadj linear long main matrix mutable namespace new noexcept nointerpolation "
    "noperspective nullptr operator out packoffset pass payload pixelfragment pixelshader point precise primitives "
    "private protected public register reinterpret_cast reordercoherent return row_major sample sampler sampler1D "
    "sampler2D sampler3D samplerCUBE sampler_state shared short signed sizeof snorm stateblock stateblock_state static "
    "static_assert static_cast string struct switch tbuffer technique technique10 technique11 Technique template "
    "texture texture1D texture2D texture3D textureCUBE this throw triangle triangleadj true try typedef typeid "
    "typename typeof uniform union unorm unsigned using vector vertexfragment vertexshader vertices virtual void "
    "volatile wchar_t while NULL dx hlsl std vk "
    "input output outputStream patchConstants PatchConstants patchMain primitiveOutput PrimitiveOutput stageInput "
    "StageInput StageOutput";

constexpr std::string_view kTypes =
    "AppendStructuredBuffer BlendState Buffer BuiltInTriangleIntersectionAttributes ByteAddressBuffer CompileShader "
    "ComputeShader ConstantBuffer ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader "
    "FeedbackTexture2D FeedbackTexture2DArray GeometryShader HullShader Hullshader InputPatch LineStream OutputPatch "
    "PixelShader PointStream RasterizerState RayDesc RayQuery RaytracingAccelerationStructure RenderTargetView "
    "ResourceDescriptorHeap RWBuffer RWByteAddressBuffer RWStructuredBuffer RWTexture1D RWTexture1DArray RWTexture2D "
    "RWTexture2DArray RWTexture2DMS RWTexture2DMSArray RWTexture3D Sampler SamplerComparisonState "
    "SamplerDescriptorHeap SamplerState StructuredBuffer SubpassInput SubpassInputMS Texture Texture1D Texture1DArray "
    "Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureBuffer TextureCube TextureCubeArray "
    "TriangleStream VertexShader int8_t4_packed uint8_t4_packed";

constexpr std::string_view kFunctions =
    "abort abs acos all and any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan atan2 ceil clamp "
    "clip cos cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot "
    "dot2add dst errorf exp exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor fma fmod frac frexp "
    "fwidth isfinite isinf isnan isnormal ldexp length lerp lit log log10 log2 mad max min modf msad4 mul noise "
    "normalize or pow printf radians rcp reflect refract reversebits round rsqrt saturate select sign sin sincos sinh "
    "smoothstep sqrt step tan tanh transpose trunc "
    "CallShader DispatchMesh ReportHit SetMeshOutputCounts TraceRay "
    "Barrier CheckAccessFullyMapped D3DCOLORtoUBYTE4 GetAttributeAtVertex IsHelperLane NonUniformResourceIndex";

// These exist in every stage.
constexpr std::string_view kRayAndNodeNames =
    "AcceptHitAndEndSearch ALL_MEMORY BARRIER_SEMANTIC_FLAG BuiltInTrianglePositions CLUSTER_ID_INVALID ClusterID "
    "DebugBreak DEVICE_SCOPE DispatchNodeInputRecord DispatchRaysDimensions DispatchRaysIndex EmptyNodeInput "
    "EmptyNodeOutput EmptyNodeOutputArray GeometryIndex GetGroupWaveCount GetGroupWaveIndex "
    "GetRemainingRecursionLevels GlobalRootSignature GROUP_SCOPE GROUP_SHARED_MEMORY GROUP_SYNC GroupNodeInputRecords "
    "GroupNodeOutputRecords HitKind IgnoreHit InstanceID InstanceIndex LocalRootSignature MEMORY_TYPE_FLAG "
    "NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY NodeOutput NodeOutputArray ObjectRayDirection ObjectRayOrigin ObjectToWorld "
    "ObjectToWorld3x4 ObjectToWorld4x3 PrimitiveIndex ProceduralPrimitiveHitGroup RAY_FLAG RayFlags RayTCurrent "
    "RayTMin RaytracingPipelineConfig RaytracingPipelineConfig1 RaytracingShaderConfig REORDER_SCOPE "
    "RWDispatchNodeInputRecord RWGroupNodeInputRecords RWThreadNodeInputRecord source_mark StateObjectConfig "
    "SubobjectToExportsAssociation ThreadNodeInputRecord ThreadNodeOutputRecords TriangleHitGroup "
    "TriangleObjectPositions UAV_MEMORY WorldRayDirection WorldRayOrigin WorldToObject WorldToObject3x4 "
    "WorldToObject4x3";

constexpr std::string_view kScalars[] = {
    "bool", "double", "dword", "float", "float16_t", "float32_t", "float64_t", "half", "int", "int16_t", "int32_t",
    "int64_t", "min10float", "min12int", "min16float", "min16int", "min16uint", "uint", "uint16_t", "uint32_t",
    "uint64_t"};

constexpr std::string_view kFamilies[] = {
    "AllMemoryBarrier", "CANDIDATE_", "COMMITTED_", "DeviceMemoryBarrier", "EvaluateAttribute", "GetRenderTargetSample",
    "GL_", "GroupMemoryBarrier", "HIT_KIND_", "Interlocked", "QuadRead", "RasterizerOrdered", "RAY_FLAG_", "SHEEN_",
    "RAYQUERY_FLAG", "RAYTRACING_PIPELINE_FLAG_", "SAMPLER_FEEDBACK_", "STATE_OBJECT_FLAG",
    "WaveActive", "WaveGet", "WaveIs", "WaveMulti", "WavePrefix", "WaveRead", "gl_", "tex1D", "tex2D", "tex3D", "texCUBE"};
// clang-format on

// FXC knows these in any mixture of cases.
constexpr std::string_view kEffectWords[] = {"asm",       "decl",        "dword",       "pass",      "pixelshader",
                                             "technique", "technique10", "technique11", "texture1d", "texture2d",
                                             "texture3d", "texturecube", "vertexshader"};

constexpr char lowerCase(char c) { return char(c | 0x20); }
// A hash of the first two letters, in either case.
constexpr uint8_t startOf(std::string_view word) { return uint8_t(lowerCase(word[0]) * 29 + lowerCase(word[1])); }

// Whether `matches` holds for any of the words that start as the name does.
template <const auto& kWords, class Matches>
bool anyWithStartOf(std::string_view name, Matches matches) {
  static_assert(std::size(kWords) <= 32);
  static constexpr auto kByStart = [] {
    std::array<uint32_t, 256> sets{};
    for (size_t i = 0; i < std::size(kWords); ++i) sets[startOf(kWords[i])] |= 1U << i;
    return sets;
  }();
  for (uint32_t set = kByStart[startOf(name)]; set != 0; set &= set - 1) {
    if (matches(kWords[std::countr_zero(set)])) return true;
  }
  return false;
}

bool isReserved(std::string_view name) {
  static const WordSet kWords(fmt::format("{} {} {} {}", kKeywords, kTypes, kFunctions, kRayAndNodeNames));
  if (kWords.contains(name)) return true;
  auto isSized = [&](std::string_view scalar) { return isSizedName(name, scalar); };
  auto isOf = [&](std::string_view family) { return name.starts_with(family); };
  auto isInAnyCase = [&](std::string_view word) { return std::ranges::equal(word, name, {}, {}, lowerCase); };
  return name.size() >= 2 && (anyWithStartOf<kScalars>(name, isSized) || anyWithStartOf<kFamilies>(name, isOf) ||
                              anyWithStartOf<kEffectWords>(name, isInAnyCase));
}

using enum Op;

// clang-format off
constexpr Spelling kSpellings[] = {
    pattern(Splat, "($T)$0"),
    // Every matrix is declared as its transpose, which reverses every product.
    pattern(VectorTimesMatrix, "mul($1, $0)"), pattern(MatrixTimesVector, "mul($1, $0)"),
    pattern(MatrixTimesMatrix, "mul($1, $0)"),
    pattern(FSign, "$T(sign($0))"), pattern(SSign, "$T(sign($0))"),
    call(RoundEven, "round"), call(Fract, "frac"), call(Radians, "radians"), call(Degrees, "degrees"),
    call(Atan2, "atan2"), call(InverseSqrt, "rsqrt"), call(FMix, "lerp"), call(Fma, "mad"), call(Modf, "modf"),
    call(NMin, "min"), call(NMax, "max"), call(NClamp, "clamp"),
    call(DPdx, "ddx"), call(DPdxFine, "ddx_fine"), call(DPdxCoarse, "ddx_coarse"),
    call(DPdy, "ddy"), call(DPdyFine, "ddy_fine"), call(DPdyCoarse, "ddy_coarse"),
    call(InterpolateAtCentroid, "EvaluateAttributeCentroid"), call(InterpolateAtSample, "EvaluateAttributeAtSample"),
    call(NonUniformIndex, "NonUniformResourceIndex"), call(IsHelperInvocationEXT, "IsHelperLane"),
    pattern(ImageSparseTexelsResident, "CheckAccessFullyMapped(uint($0))"),
    pattern(IgnoreIntersectionKHR, "IgnoreHit()"), pattern(TerminateRayKHR, "AcceptHitAndEndSearch()"),
    pattern(IgnoreIntersectionNV, "IgnoreHit()"), pattern(TerminateRayNV, "AcceptHitAndEndSearch()"),
    pattern(Kill, "discard"), pattern(TerminateInvocation, "discard"), pattern(DemoteToHelperInvocation, "discard"),
};
// clang-format on

std::string_view scalarName(const Module& m, Id type) {
  using ByWidth = std::array<std::string_view, 4>;
  if (isBool(m, type)) return "bool";
  ByWidth names = isFloat(m, type)    ? ByWidth{"", "half", "float", "double"}
                  : isSigned(m, type) ? ByWidth{"", "int16_t", "int", "int64_t"}
                                      : ByWidth{"", "uint16_t", "uint", "uint64_t"};
  return names[size_t(std::countr_zero(bitWidth(m, type) / 8))];
}

std::string_view normalisation(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  if (contains(std::array{Rgba8, Rgba16, Rgb10A2, Rg16, Rg8, R16, R8}, format)) return "unorm ";
  return contains(std::array{Rgba8Snorm, Rgba16Snorm, Rg16Snorm, Rg8Snorm, R16Snorm, R8Snorm}, format) ? "snorm " : "";
}

}  // namespace

const Syntax& syntax() {
  static const Syntax kSyntax{
      .language = "HLSL",
      .spellings = Spellings(kSpellings),
      .isReserved = isReserved,
      .signedForms = {"", "int16_t($)", "$", "$ll"},
      .unsignedForms = {"", "uint16_t($)", "$u", "$ull"},
      .floatForms = {"", "$h", "$f", "$L"},
      .floatFromBitsForms = {"", "asfloat16(uint16_t(0x$u))", "asfloat(0x$u)", "sheen_double(0x$ull)"},
  };
  return kSyntax;
}

void printNumericType(TextBuffer& out, const Module& m, Id type) {
  out << scalarName(m, type);
  if (isVector(m, type)) out << char('0' + componentCount(m, type));
  if (isMatrix(m, type)) out << char('0' + columnCount(m, type)) << 'x' << char('0' + rowCount(m, type));
}

std::string numericTypeName(const Module& m, Id type) {
  TextBuffer out;
  printNumericType(out, m, type);
  return out.text();
}

bool isRasteriserOrdered(const Module& m) {
  for (Id mode : m.children(m.entryPoints[0])) {
    if (modeKind(m, mode) >= spv::ExecutionMode::PixelInterlockOrderedEXT &&
        modeKind(m, mode) <= spv::ExecutionMode::SampleInterlockUnorderedEXT)
      return true;
  }
  return false;
}

// A format's name starts with its channels: R32f, Rg8, Rgba16ui.
uint32_t channelCount(const ImageType& image) {
  if (!isWritable(image) || image.format == spv::ImageFormat::Unknown) return 4;
  if (image.format == spv::ImageFormat::R11fG11fB10f) return 3;
  std::string_view name = spv::nameOf(image.format);
  return name.starts_with("Rgb") ? 4 : name.starts_with("Rg") ? 2 : 1;
}

std::string textureTypeName(const Module& m, const ImageType& image) {
  constexpr std::string_view kShapes[] = {"Texture1D", "Texture2D", "Texture3D", "TextureCube",
                                          "Texture2D", "Buffer",    "Texture2D"};
  bool isFaces = isWritable(image) && image.dim == spv::Dim::Cube;  // there is no RWTextureCube
  TextBuffer out;
  out << (isWritable(image) ? writablePrefix(m) : "")
      << kShapes[isFaces ? 1 : std::min(size_t(image.dim), std::size(kShapes) - 1)];
  if (image.multisampled) out << "MS";
  if (isFaces || (image.arrayed && image.dim != spv::Dim::SubpassData)) out << "Array";
  out << '<' << (isWritable(image) ? normalisation(image.format) : "") << scalarName(m, image.texel);
  if (channelCount(image) > 1) out << channelCount(image);
  out << '>';
  return out.text();
}

}  // namespace sheen::hlsl
