#include "emit/msl/syntax.h"

#include <bit>

#include "ir/types.h"

namespace sheen::msl {
namespace {

// clang-format off
constexpr std::string_view kReserved =
    // C++
    "alignas alignof and and_eq asm auto bitand bitor break case catch char16_t char32_t class compl const const_cast "
    "constexpr continue decltype default defined delete do dynamic_cast else enum explicit export extern false for "
    "friend goto if inline main mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
    "public register reinterpret_cast restrict return signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile "
    "wchar_t while xor xor_eq assert offsetof NULL "
    // Metal's keywords, and the names that the entry point takes
    "coherent constant device fragment kernel object_data ray_data thread threadgroup threadgroup_imageblock vertex "
    "in out main0 main0_in main0_out main0_primitive primitive mesh_grid_properties topology "
    // The library's namespaces and types
    "access address array array_ref atomic bias border_color compare_func component coord fast filter gradient2d "
    "gradient3d gradientcube imageblock int8_t int16_t int32_t int64_t interpolant interpolation intptr_t level "
    "lod_clamp matrix max_anisotropy mem_flags mesh metal min_lod_clamp mip_filter packed_vec precise ptrdiff_t "
    "raytracing sampler simd size_t uint8_t uint16_t uint32_t uint64_t uintptr_t uniform vec "
    "bool_constant command_buffer compute_command conditional conditional_t declval enable_if enable_if_t false_type "
    "is_same mag_filter make_signed make_unsigned min_filter numeric_limits r_address render_command s_address "
    "sparse_color t_address true_type vertex_value visible_function_table "
    // Its functions
    "abs absdiff acos acosh addsat all any as_type asin asinh atan atan2 atanh ceil clamp clz copysign cos cosh cospi "
    "cross ctz determinant dfdx dfdy discard_fragment distance distance_squared divide dot exp exp10 exp2 extract_bits "
    "fabs faceforward fdim floor fma fmax fmax3 fmedian3 fmin fmin3 fmod fract frexp fwidth get_num_samples "
    "get_sample_position hadd ilogb insert_bits is_function_constant_defined isfinite isinf isnan isnormal isordered "
    "isunordered ldexp length length_squared log log10 log2 mad24 madhi madsat max max3 median3 min min3 mix modf mul24 "
    "mulhi nextafter normalize popcount pow powr reflect refract reverse_bits rhadd rint rotate round rsqrt saturate "
    "select sign signbit sin sincos sinh sinpi smoothstep sqrt step subsat tan tanh tanpi threadgroup_barrier transpose "
    "trunc "
    // Its macros
    "CHAR_BIT HUGE_VAL HUGE_VALF HUGE_VALH INFINITY MAXFLOAT MAXHALF NAN";

constexpr std::string_view kReservedPrefixes =
    "atomic memory pack packed quad simd simdgroup unpack texture1d texture2d texture3d texturecube depth2d depthcube "
    "CHAR DBL FLT FP HALF INT LONG M METAL SCHAR SHEEN SHRT UCHAR UINT ULONG USHRT";
// clang-format on

bool isReserved(std::string_view name) {
  static const WordSet kWords(kReserved);
  static const WordSet kPrefixes(kReservedPrefixes);
  static const WordSet kScalars("bfloat bool char double float half int long short uchar uint ulong ushort");
  if (kWords.contains(name) || name == "texture_buffer" || name.starts_with("thread_scope")) return true;
  auto isSize = [](char c) { return c >= '1' && c <= '4'; };
  std::string_view stem = name.substr(0, size_t(std::ranges::find_if(name, isSize) - name.begin()));
  if (stem.size() <= 6 && isSizedName(name, stem) && kScalars.contains(stem)) return true;
  std::string_view prefix = name.substr(0, name.find('_'));
  return (prefix.size() < name.size() || name.ends_with('d') || name.ends_with("cube")) && kPrefixes.contains(prefix);
}

using enum Op;
using P = Precedence;

// clang-format off
constexpr Spelling kSpellings[] = {
    infix(SRem, "%", P::Multiplicative), infix(VectorTimesMatrix, "*", P::Multiplicative),
    infix(MatrixTimesVector, "*", P::Multiplicative), infix(MatrixTimesMatrix, "*", P::Multiplicative),
    call(FRem, "fmod"), call(RoundEven, "rint"), call(FSign, "sign"), call(Fract, "fract"), call(FMix, "mix"),
    call(Fma, "fma"), call(Modf, "modf"), call(Frexp, "frexp"), call(Ldexp, "ldexp"), call(InverseSqrt, "rsqrt"),
    call(Pow, "powr"), call(Asinh, "asinh"), call(Acosh, "acosh"), call(Atanh, "atanh"),
    // The fast forms of these go wrong on ordinary arguments, or on NaN.
    call(Tanh, "precise::tanh"), call(Atan2, "precise::atan2"),
    call(NMin, "precise::min"), call(NMax, "precise::max"), call(NClamp, "precise::clamp"),
    call(BitFieldInsert, "insert_bits"), call(BitFieldSExtract, "extract_bits"), call(BitFieldUExtract, "extract_bits"),
    call(BitReverse, "reverse_bits"),
    pattern(PackSnorm4x8, "pack_float_to_snorm4x8($0)"), pattern(PackUnorm4x8, "pack_float_to_unorm4x8($0)"),
    pattern(PackSnorm2x16, "pack_float_to_snorm2x16($0)"), pattern(PackUnorm2x16, "pack_float_to_unorm2x16($0)"),
    pattern(UnpackSnorm4x8, "unpack_snorm4x8_to_float($0)"), pattern(UnpackUnorm4x8, "unpack_unorm4x8_to_float($0)"),
    pattern(UnpackSnorm2x16, "unpack_snorm2x16_to_float($0)"), pattern(UnpackUnorm2x16, "unpack_unorm2x16_to_float($0)"),
    pattern(PackHalf2x16, "as_type<$T>(half2($0))"), pattern(UnpackHalf2x16, "float2(as_type<half2>($0))"),
    call(DPdx, "dfdx"), call(DPdxFine, "dfdx"), call(DPdxCoarse, "dfdx"),
    call(DPdy, "dfdy"), call(DPdyFine, "dfdy"), call(DPdyCoarse, "dfdy"),
    call(FwidthFine, "fwidth"), call(FwidthCoarse, "fwidth"),
    call(DemoteToHelperInvocation, "discard_fragment"), call(IsHelperInvocationEXT, "simd_is_helper_thread"),
    infix(PtrEqual, "==", P::Equality), infix(PtrNotEqual, "!=", P::Equality),
};
// clang-format on

}  // namespace

const Syntax& syntax() {
  static const Syntax kSyntax{"MSL",
                              Spellings(kSpellings),
                              isReserved,
                              {"char($)", "short($)", "$", "$l"},
                              {"uchar($)", "ushort($)", "$u", "$ul"},
                              {"", "half($)", "$", ""},
                              {"", "as_type<half>(ushort(0x$))", "as_type<float>(0x$u)", ""}};
  return kSyntax;
}

std::string_view scalarName(const Module& m, Id scalar) {
  if (isBool(m, scalar)) return "bool";
  if (isFloat(m, scalar)) return bitWidth(m, scalar) == 16 ? "half" : "float";
  constexpr std::string_view kUnsigned[] = {"uchar", "ushort", "uint", "ulong"};
  return kUnsigned[std::countr_zero(bitWidth(m, scalar) / 8)].substr(isSigned(m, scalar) ? 1 : 0);
}

void printNumericType(TextBuffer& out, const Module& m, Id type) {
  if (isPackedVector(m, type)) out << "packed_";
  out << scalarName(m, scalarOf(m, type));
  if (isVector(m, type)) out << componentCount(m, type);
  if (isMatrix(m, type)) out << columnCount(m, type) << 'x' << rowCount(m, type);
}

std::string_view addressSpace(spv::StorageClass storage) {
  switch (storage) {
    case spv::StorageClass::Uniform:
    case spv::StorageClass::PushConstant: return "constant";
    case spv::StorageClass::StorageBuffer:
    case spv::StorageClass::PhysicalStorageBuffer: return "device";
    case spv::StorageClass::Workgroup: return "threadgroup";
    case spv::StorageClass::TaskPayloadWorkgroupEXT: return "object_data";
    default: return "thread";
  }
}

}  // namespace sheen::msl
