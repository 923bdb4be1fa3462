#pragma once

#include <string_view>

#include "emit/lower/helpers.h"
#include "emit/options.h"
#include "ir/error.h"

namespace sheen::msl {

constexpr uint32_t kDefaultVersion = 23;
// Without it, Metal assumes that there is no NaN or infinity.
constexpr std::string_view kExactMath = "-fno-fast-math";

// The first version with a feature, where the platforms differ.
struct Since {
  uint32_t macOs = 20;
  uint32_t ios = macOs;
};

// What the lowered code needs: helper functions before it, flags, and a language version such as 23 for 2.3.
struct Prelude {
  MetalOptions::Platform platform = MetalOptions::Platform::Both;
  uint32_t requestedVersion = 0;  // 0 lets it rise from the default
  uint32_t lowestVersion = 20;
  std::string_view newestFeature;
  Helpers helpers;
  std::vector<std::string_view> flags;

  void require(uint32_t version, std::string_view feature) {
    if (version <= lowestVersion) return;
    lowestVersion = version;
    newestFeature = feature;
  }

  void require(Since since, std::string_view feature) {
    if (platform != MetalOptions::Platform::Ios) require(since.macOs, feature);
    if (platform != MetalOptions::Platform::MacOs) require(since.ios, feature);
  }

  void needFlag(std::string_view flag) {
    if (!contains(flags, flag)) flags.push_back(flag);
  }

  // Asked last, so that a refusal names a version that is enough for the whole shader.
  uint32_t version() const {
    if (requestedVersion == 0) return std::max(kDefaultVersion, lowestVersion);
    if (requestedVersion < lowestVersion)
      fail("{} needs msl-{}.{}", newestFeature, lowestVersion / 10, lowestVersion % 10);
    return requestedVersion;
  }
};

}  // namespace sheen::msl
