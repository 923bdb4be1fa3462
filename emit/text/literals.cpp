#include <bit>

#include "emit/text/printer.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen {
namespace {

using Digits = std::array<char, 40>;

template <class... Arguments>
std::string_view digitsOf(Digits& buffer, Arguments... arguments) {
  const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size() - 2, arguments...).ptr;
  return {buffer.data(), size_t(end - buffer.data())};
}

// The shortest digits that give the value back, with a point or an exponent.
std::string_view floatDigits(Digits& buffer, double value, uint32_t width) {
  double magnitude = std::fabs(value);
  bool isModest = value == 0 || (magnitude >= 1e-4 && magnitude < 1e9);
  std::chars_format format = isModest ? std::chars_format::fixed : std::chars_format::scientific;
  bool isWhole = isModest && value == std::trunc(value);
  std::string_view digits = isWhole && !std::signbit(value) ? digitsOf(buffer, uint32_t(value))
                            : width == 64                   ? digitsOf(buffer, value, format)
                                                            : digitsOf(buffer, float(value), format);
  if (width == 32 && !isModest) {
    // Compilers read a double and then round it, which the shortest digits do not always survive.
    double reread = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), reread);
    if (float(reread) != float(value)) digits = digitsOf(buffer, value, format, 8);
  }
  if (!isWhole) return digits;
  buffer[digits.size()] = '.';
  buffer[digits.size() + 1] = '0';
  return {buffer.data(), digits.size() + 2};
}

}  // namespace

// A bare number counts as a unary expression: `(1.0).x` needs its parentheses.
void Printer::literalInForm(const LiteralForms& forms, uint32_t width, std::string_view digits, Precedence context) {
  std::string_view form = forms[size_t(std::countr_zero(width / 8))];
  size_t at = form.find('$');
  if (at == std::string_view::npos) refuse(statement_, "a constant of this width");
  Parentheses parentheses(out, at == 0 && context == Precedence::Postfix);
  out << form.substr(0, at) << digits << form.substr(at + 1);
}

void Printer::floatLiteral(uint32_t width, uint64_t bits, Precedence context) {
  Digits buffer;
  double value = scalars::toDouble(bits, width);
  if (!std::isfinite(value))
    return literalInForm(syntax_.floatFromBitsForms, width, digitsOf(buffer, bits, 16), context);
  literalInForm(syntax_.floatForms, width, floatDigits(buffer, value, width), context);
}

void Printer::literal(Id scalarType, uint64_t bits, Precedence context) {
  uint32_t width = bitWidth(m, scalarType);
  Digits buffer;
  if (isBool(m, scalarType)) {
    out << (bits != 0 ? "true" : "false");
  } else if (isFloat(m, scalarType)) {
    floatLiteral(width, bits, context);
  } else if (!isSigned(m, scalarType)) {
    literalInForm(syntax_.unsignedForms, width, digitsOf(buffer, bits), context);
  } else if (width < 32 || bits != uint64_t{1} << (width - 1)) {
    literalInForm(syntax_.signedForms, width, digitsOf(buffer, scalars::signExtend(bits, width)), context);
  } else {  // the most negative number: its digits alone do not fit the type
    typeName(scalarType);
    out << '(';
    literalInForm(syntax_.unsignedForms, width, digitsOf(buffer, bits), Precedence::Lowest);
    out << ')';
  }
}

void Printer::zero(Id type) {
  if (isScalar(m, type)) return literal(type, 0);
  bool splatsByCast = syntax_.spellings[Op::Splat].text != "$T($0)";
  if (splatsByCast || (!isVector(m, type) && !isMatrix(m, type))) return zeroAggregate(type);
  typeName(type);
  out << '(';
  for (uint32_t i = 0; i < (isVector(m, type) ? 1 : partCount(m, type)); ++i) {
    if (i > 0) out << ", ";
    zero(partType(m, type));
  }
  out << ')';
}

}  // namespace sheen
