#pragma once

#include <string_view>

#include "emit/lower/helpers.h"

namespace sheen::msl {

// What the lowered code needs before it: helper functions, and a language version such as 23 for 2.3.
struct Prelude {
  Helpers helpers;
  uint32_t lowestVersion = 20;
  std::string_view newestFeature;

  void require(uint32_t version, std::string_view feature) {
    if (version <= lowestVersion) return;
    lowestVersion = version;
    newestFeature = feature;
  }
};

}  // namespace sheen::msl
