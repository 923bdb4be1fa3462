#include "emit/text/syntax.h"

namespace sheen {
namespace {

using enum Op;
using P = Precedence;

// clang-format off
constexpr Spelling kShared[] = {
    {},
    prefix(SNegate, "-"), prefix(FNegate, "-"), prefix(Not, "~"), prefix(LogicalNot, "!"),
    infix(IAdd, "+", P::Additive), infix(FAdd, "+", P::Additive),
    infix(ISub, "-", P::Additive), infix(FSub, "-", P::Additive),
    infix(IMul, "*", P::Multiplicative), infix(FMul, "*", P::Multiplicative),
    infix(VectorTimesScalar, "*", P::Multiplicative), infix(MatrixTimesScalar, "*", P::Multiplicative),
    infix(UDiv, "/", P::Multiplicative), infix(SDiv, "/", P::Multiplicative), infix(FDiv, "/", P::Multiplicative),
    infix(UMod, "%", P::Multiplicative),
    infix(ShiftLeftLogical, "<<", P::Shift), infix(ShiftRightLogical, ">>", P::Shift),
    infix(ShiftRightArithmetic, ">>", P::Shift),
    infix(BitwiseAnd, "&", P::BitwiseAnd), infix(BitwiseXor, "^", P::BitwiseXor), infix(BitwiseOr, "|", P::BitwiseOr),
    infix(LogicalAnd, "&&", P::LogicalAnd), infix(LogicalOr, "||", P::LogicalOr),
    infix(LogicalEqual, "==", P::Equality), infix(LogicalNotEqual, "!=", P::Equality),
    infix(IEqual, "==", P::Equality), infix(INotEqual, "!=", P::Equality),
    infix(FOrdEqual, "==", P::Equality), infix(FUnordNotEqual, "!=", P::Equality),
    infix(SLessThan, "<", P::Relational), infix(ULessThan, "<", P::Relational), infix(FOrdLessThan, "<", P::Relational),
    infix(SLessThanEqual, "<=", P::Relational), infix(ULessThanEqual, "<=", P::Relational),
    infix(FOrdLessThanEqual, "<=", P::Relational),
    infix(SGreaterThan, ">", P::Relational), infix(UGreaterThan, ">", P::Relational),
    infix(FOrdGreaterThan, ">", P::Relational),
    infix(SGreaterThanEqual, ">=", P::Relational), infix(UGreaterThanEqual, ">=", P::Relational),
    infix(FOrdGreaterThanEqual, ">=", P::Relational),

    pattern(ConvertFToU, "$T($0)"), pattern(ConvertFToS, "$T($0)"), pattern(ConvertSToF, "$T($0)"),
    pattern(ConvertUToF, "$T($0)"), pattern(UConvert, "$T($0)"), pattern(SConvert, "$T($0)"), pattern(FConvert, "$T($0)"),
    pattern(Bitcast, "$T($0)"),  // right only between integers of one width
    pattern(Splat, "$T($0)"), pattern(VectorExtractDynamic, "$0[$1]"),

    call(Any, "any"), call(All, "all"), call(IsNan, "isnan"), call(IsInf, "isinf"),
    call(FAbs, "abs"), call(SAbs, "abs"), call(Round, "round"), call(Trunc, "trunc"), call(Floor, "floor"), call(Ceil, "ceil"),
    call(FMin, "min"), call(UMin, "min"), call(SMin, "min"), call(FMax, "max"), call(UMax, "max"), call(SMax, "max"),
    call(FClamp, "clamp"), call(UClamp, "clamp"), call(SClamp, "clamp"), call(Step, "step"), call(SmoothStep, "smoothstep"),
    call(Sin, "sin"), call(Cos, "cos"), call(Tan, "tan"), call(Asin, "asin"), call(Acos, "acos"), call(Atan, "atan"),
    call(Sinh, "sinh"), call(Cosh, "cosh"), call(Tanh, "tanh"),
    call(Pow, "pow"), call(Exp, "exp"), call(Log, "log"), call(Exp2, "exp2"), call(Log2, "log2"), call(Sqrt, "sqrt"),
    call(Dot, "dot"), call(Length, "length"), call(Distance, "distance"), call(Cross, "cross"), call(Normalize, "normalize"),
    call(FaceForward, "faceforward"), call(Reflect, "reflect"), call(Refract, "refract"),
    call(Transpose, "transpose"), call(Determinant, "determinant"), call(Fwidth, "fwidth"),
};
// clang-format on

}  // namespace

Spellings::Spellings(List<Spelling> own) : rows_(std::begin(kShared), std::end(kShared)) {
  rows_.insert(rows_.end(), own.begin(), own.end());
  for (size_t row = 0; row < rows_.size(); ++row) rowOf_[size_t(rows_[row].op)] = uint16_t(row);
}

WordSet::WordSet(std::string_view words) {
  while (!words.empty()) {
    size_t length = std::min(words.find(' '), words.size() - 1) + 1;
    std::string_view word = words.substr(0, length);
    words_.intern(word.substr(0, word.find(' ')));
    words.remove_prefix(length);
  }
  for (uint32_t index = 1; index < words_.size(); ++index) sketches_.set(sketchOf(words_[{index}]));
}

bool isSizedName(std::string_view name, std::string_view stem) {
  if (!name.starts_with(stem)) return false;
  std::string_view size = name.substr(stem.size());
  auto isDigit = [](char c) { return c >= '1' && c <= '4'; };
  return size.empty() ||
         (isDigit(size[0]) && (size.size() == 1 || (size.size() == 3 && size[1] == 'x' && isDigit(size[2]))));
}

}  // namespace sheen
