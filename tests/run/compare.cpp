#include "tests/run/compare.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace sheen::test {
namespace {

bool matches(uint32_t expectedBits, uint32_t actualBits, bool isFloat) {
  if (expectedBits == actualBits || !isFloat) return expectedBits == actualBits;
  auto expected = std::bit_cast<float>(expectedBits);
  auto actual = std::bit_cast<float>(actualBits);
  if (!std::isfinite(expected)) return std::isnan(expected) && std::isnan(actual);
  return std::abs(expected - actual) <= kTolerance * std::max(1.0F, std::abs(expected));
}

bool isExcused(const Resource& resource, size_t word) {
  return !resource.isUndefined.empty() && resource.isUndefined[word];
}

std::string show(uint32_t bits, bool isFloat) {
  return isFloat ? fmt::format("{}", std::bit_cast<float>(bits)) : fmt::format("{} ({:#x})", int32_t(bits), bits);
}

bool isVaried(const Resource& resource, const Words& words) {
  std::map<std::pair<size_t, bool>, uint32_t> firstWritten;  // by channel, floats apart from integers
  for (size_t i = 0; i < words.size(); ++i) {
    bool isFloat = resource.isFloat[i];
    if (isExcused(resource, i)) continue;
    if (words[i] == resource.words[i] || (isFloat && !std::isfinite(std::bit_cast<float>(words[i])))) continue;
    uint32_t first = firstWritten.try_emplace({i % resource.channels, isFloat}, words[i]).first->second;
    if (!matches(first, words[i], isFloat)) return true;
  }
  return false;
}

}  // namespace

std::string compareOutputs(const Workload& workload, const Outputs& expected, const Outputs& actual) {
  std::string first;
  size_t count = 0;
  for (size_t r = 0; r < workload.resources.size(); ++r) {
    const Resource& resource = workload.resources[r];
    for (size_t i = 0; i < resource.words.size(); ++i) {
      bool isFloat = resource.isFloat[i];
      if (matches(expected[r][i], actual[r][i], isFloat) || isExcused(resource, i) || count++ > 0) continue;
      first = fmt::format("word {} of '{}' is {}, not {}", i, resource.name, show(actual[r][i], isFloat),
                          show(expected[r][i], isFloat));
    }
  }
  return count == 0 ? "" : fmt::format("{} words differ; {}", count, first);
}

void excuseDifferences(Workload& workload, const Outputs& one, const Outputs& other) {
  for (size_t r = 0; r < workload.resources.size(); ++r) {
    Resource& resource = workload.resources[r];
    resource.isUndefined.resize(resource.words.size());
    for (size_t i = 0; i < resource.words.size(); ++i) {
      if (!matches(one[r][i], other[r][i], resource.isFloat[i])) resource.isUndefined[i] = true;
    }
  }
}

bool isVaried(const Workload& workload, const Outputs& outputs) {
  for (size_t r = 0; r < workload.resources.size(); ++r) {
    if (isVaried(workload.resources[r], outputs[r])) return true;
  }
  return false;
}

}  // namespace sheen::test
