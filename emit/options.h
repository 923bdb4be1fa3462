#pragma once

namespace sheen {

// What the caller can choose about the output, besides its target.
struct EmitOptions {
  bool strips = false;  // leaves out names, lines and debug information
};

}  // namespace sheen
