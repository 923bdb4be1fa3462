// The code around an MSL entry point that lets the CPU call it: what Metal's runtime does by the attributes.
#pragma once

#include <string>

#include "tests/run/other_stages.h"

namespace sheen::test {

constexpr uint32_t kBufferSlots = 31;
constexpr uint32_t kDepthOutput = kPositionLocation;

using Triple = std::array<uint32_t, 3>;
using Locations = std::array<std::array<uint32_t, 4>, kLocations>;

// What one thread is given, and what it gives back. The launcher declares the same.
struct Invocation {
  alignas(16) Triple inGrid;
  alignas(16) Triple inGroup;
  alignas(16) Triple group;
  alignas(16) Triple groupCount;
  alignas(16) Locations inputs;
  Locations outputs;
  uint32_t index;  // of a vertex, or in a threadgroup
  uint32_t isDiscarded;
  std::array<void*, kBufferSlots> buffers;
  void (*waitForThreadgroup)();
};

using Launch = void (*)(Invocation*);

struct MslRun {
  std::string msl;
  const Workload* workload;
};

// Whether it uses only buffers, arithmetic, and the inputs and outputs that a launcher knows.
bool canExecuteMsl(const std::string& msl);

// A fragment function's inputs, as its attributes describe them.
std::vector<Varying> varyingsOf(const std::string& msl);

// One source for all the runs, which exports a Launch for each: sheen_launch0, sheen_launch1 and so on.
std::string withLaunchers(const std::vector<MslRun>& runs);

}  // namespace sheen::test
