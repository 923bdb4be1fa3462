#pragma once

#include "emit/options.h"
#include "ir/module.h"

namespace sheen {

// Which indices a target counts from 0, and so adds the base to by itself.
struct ZeroBased {
  bool vertices = false;
  bool instances = false;
};

// The options that mean the same for every target: clip space, point size, bases and --strip-unused. The module stays
// valid, and may have any number of entry points.
void applyControls(Module& m, const EmitOptions& options, ZeroBased zeroBased);

}  // namespace sheen
