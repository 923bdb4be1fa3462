// Runs what sheen makes of a shader, and compares the results with the original's.
#pragma once

#include "compiler/compiler.h"
#include "tests/run/workload.h"

namespace sheen::test {

// A shader's workload, and what the original module makes of it.
struct Reference {
  enum class Runner : uint8_t { Driver, Interpreter };

  Reference(const Words& original, const WorkloadOptions& options, Runner runner = Runner::Driver);

  // What the interpreter lacks goes to the driver. Nothing if the interpreter meets undefined behaviour.
  std::optional<Outputs> run(const Words& spirv, const Workload& given) const;

  Runner runner;  // of the original, and of each variant that becomes SPIR-V
  Workload workload;
  Outputs outputs;
};

struct Variant {
  std::string name;   // of the input file
  std::string input;  // source or SPIR-V
  Target::Language language = Target::Language::Spirv;
  bool optimise = true;
  bool usesDxc = false;    // in place of glslang, for HLSL
  uint32_t passOrder = 0;  // the seed of a random one, or 0 for the usual
  uint32_t version = 0;

  std::string describe() const;
};

struct Verdict {
  enum class Kind : uint8_t { Same, Refused, Rejected, Different, NeedsDxc, OnlyChecked, NeedsModel6 };

  Kind kind = Kind::Same;
  std::string complaint;
  std::string text;  // what sheen wrote, unless it is SPIR-V
};

// The input in each language, at -O0 and -O, and as SPIR-V and GLSL after random passes. HLSL comes twice where there
// is a dxc, and once more as shader model 5.1. OpenGL comes only at -O0, and ES only at -O.
std::vector<Variant> variantsOf(const std::string& name, const std::string& input,
                                const std::vector<Target::Language>& languages);

// SPIR-V runs as it is, Vulkan GLSL and HLSL through glslang or dxc, other GLSL on Mesa, and MSL on the CPU if it can.
Verdict runVariant(const Variant& variant, const Reference& reference);

struct Trial {
  Variant variant;
  const Reference* reference;
};

// The same verdicts as one at a time, for less: the trials share their loads, their clang, and the run of any module
// that comes out twice.
std::vector<Verdict> runTrials(const std::vector<Trial>& trials);

}  // namespace sheen::test
