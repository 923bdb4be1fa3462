// The arithmetic of constant folding: reading an operand's bits as a number, and a result back into bits.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "ir/op.h"

namespace sheen::scalars {

using Bits = std::optional<uint64_t>;

constexpr uint64_t truncate(uint64_t bits, uint32_t width) {
  return width >= 64 ? bits : bits & ((uint64_t{1} << width) - 1);
}

constexpr int64_t signExtend(uint64_t bits, uint32_t width) { return int64_t(bits << (64 - width)) >> (64 - width); }

inline double toDouble(uint64_t bits, uint32_t width) {
  if (width == 64) return std::bit_cast<double>(bits);
  if (width == 32) return std::bit_cast<float>(uint32_t(bits));
  int exponent = int(bits >> 10 & 31);
  auto fraction = double(bits & 1023);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

// Rounds to nearest, ties to even.
inline uint64_t fromDouble(double value, uint32_t width) {
  if (width == 64) return std::bit_cast<uint64_t>(value);
  if (width == 32) return std::bit_cast<uint32_t>(float(value));
  uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  double magnitude = std::fabs(value);
  if (!(magnitude < 65520)) return sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
  int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  return sign | ((uint64_t(exponent + 14) << 10) + uint64_t(std::nearbyint(std::ldexp(magnitude, 10 - exponent))));
}

// Devices differ on denormals, infinities and NaN, so only zero and normal numbers are folded.
inline bool isOrdinary(double value, uint32_t width) {
  double smallest = width == 64 ? 0x1p-1022 : width == 32 ? 0x1p-126 : 0x1p-14;
  return value == 0 || (std::isfinite(value) && std::fabs(value) >= smallest);
}

inline uint64_t u(const Scalars& x, size_t operand) { return x.bits[operand]; }
inline int64_t s(const Scalars& x, size_t operand) { return signExtend(x.bits[operand], x.width); }
inline double f(const Scalars& x, size_t operand) { return toDouble(x.bits[operand], x.width); }

// A float result. Computing in double and then rounding gives the correctly rounded +, -, *, / and square root.
inline Bits real(const Scalars& x, double value) {
  uint64_t bits = fromDouble(value, x.resultWidth);
  bool ordinary = isOrdinary(value, x.resultWidth) && std::isfinite(toDouble(bits, x.resultWidth));
  return ordinary ? Bits(bits) : std::nullopt;
}

// The same for a result of the C library, which may be a little off, and differently on each host. It is taken only if
// that cannot change how it rounds.
inline Bits nearly(const Scalars& x, double value) {
  constexpr double kError = 0x1p-44;
  return real(x, value * (1 - kError)) == real(x, value * (1 + kError)) ? real(x, value) : std::nullopt;
}

}  // namespace sheen::scalars
