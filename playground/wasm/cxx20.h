// What sheen uses of C++20's library and Debian 12's Emscripten, with libc++ 13, does not have. It is precompiled, so
// it also lists the headers that most files need.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <compare>
#include <concepts>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <range/v3/algorithm.hpp>
#include <set>
#include <span>
#include <string>
#include <vector>

#if _LIBCPP_VERSION < 14000
namespace std {

template <class To, class From>
constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

template <floating_point Float>
from_chars_result from_chars(const char* first, const char* last, Float& value,
                             chars_format format = chars_format::general) {
  if (first == last || *first == '+' || isspace(*first) != 0) return {first, errc::invalid_argument};
  string text(first, last);
  size_t prefix = format == chars_format::hex ? 2 : 0;
  text.insert(*first == '-' ? 1 : 0, "0x", prefix);
  char* end = nullptr;
  errno = 0;
  auto read = Float(is_same_v<Float, float> ? strtof(text.c_str(), &end) : strtod(text.c_str(), &end));
  auto length = size_t(end - text.c_str());
  if (length <= prefix) return {first, errc::invalid_argument};
  if (errno == ERANGE && (read == 0 || isinf(read))) return {first + length - prefix, errc::result_out_of_range};
  value = read;
  return {first + length - prefix, errc()};
}

template <floating_point Float>
to_chars_result to_chars(char* first, char* last, Float value, chars_format format, int precision) {
  auto room = size_t(last - first);
  auto [end, size] = format == chars_format::fixed ? fmt::format_to_n(first, room, "{:.{}f}", value, precision)
                                                   : fmt::format_to_n(first, room, "{:.{}e}", value, precision);
  return {end, size <= room ? errc() : errc::value_too_large};
}

// As many digits as fmt's shortest form has.
template <floating_point Float>
to_chars_result to_chars(char* first, char* last, Float value, chars_format format) {
  string digits = fmt::format("{}", fabs(value));
  size_t e = min(digits.find('e'), digits.size());
  int exponent = e < digits.size() ? atoi(&digits[e + 1]) : 0;
  digits.resize(e);
  int decimals = int(e - min(digits.find('.'), e - 1) - 1);
  if (format == chars_format::fixed) return to_chars(first, last, value, format, max(decimals - exponent, 0));
  erase(digits, '.');
  return to_chars(first, last, value, format, int(digits.find_last_not_of('0') - digits.find_first_not_of('0')));
}

namespace ranges {
using namespace ::ranges::cpp20;
}

}  // namespace std
#endif
