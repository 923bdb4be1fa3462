// docs/targets.md says what each of these does.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "emit/slot.h"
#include "ir/grammar/enums.h"

namespace sheen {

class CodeObserver;

// A choice for a resource that the shader lacks, or for another API, is passed over. The last one counts.
struct SlotChoice {
  std::string name;    // of the variable or its block
  BindingPoint point;  // if the name is empty
  SlotClass kind = SlotClass::Binding;
  uint32_t index = 0;
  std::optional<uint32_t> space;
};

// Added to the default slots of a class. Of those that apply, the last one counts.
struct SlotShift {
  SlotClass kind = SlotClass::Binding;
  uint32_t amount = 0;
  std::optional<uint32_t> set;  // none for every set
};

enum class DepthRange : uint8_t { Keep, ToGl, ToVulkan };
enum class PointSizeRule : uint8_t { Keep, Ignore, Write };
// Whether the index of a vertex or instance includes the draw's base, counts from 0, or the base is always 0.
enum class BaseRule : uint8_t { Include, Exclude, Zero };

enum class EsPrecision : uint8_t { High, Medium };

// For OpenGL and OpenGL ES; see docs/glsl.md.
struct GlOptions {
  bool hasPlainUniforms = false;
  EsPrecision fragmentPrecision = EsPrecision::High;
  bool usesRareFeatures = false;
};

struct MetalOptions {
  enum class Platform : uint8_t { Both, MacOs, Ios };

  Platform platform = Platform::Both;
  uint32_t argumentBufferSets = 0;  // a bit for each set that is an argument buffer
  bool hasHalfMediump = false;
};

struct LinkedSlots;

struct VertexSemantic {
  uint32_t location = 0;
  std::string semantic;
};

struct HlslOptions {
  std::vector<VertexSemantic> vertexSemantics;
  // What the tessellation evaluation shader says of domain, spacing and winding, for a stage that does not say it.
  std::vector<spv::ExecutionMode> tessellation;
  uint32_t patchVertices = 0;  // that a hull or domain shader is given; 0 to go by the shader
};

// What the caller can choose about the output, besides its target.
struct EmitOptions {
  bool strips = false;  // leaves out names, lines and debug information
  bool stripsUnused = false;
  bool flipsY = false;
  DepthRange depthRange = DepthRange::Keep;
  PointSizeRule pointSize = PointSizeRule::Keep;
  BaseRule baseVertex = BaseRule::Include;
  BaseRule baseInstance = BaseRule::Include;
  std::string entryPointName;  // empty for the target's usual one
  std::vector<SlotChoice> slots;
  std::vector<SlotShift> shifts;
  GlOptions gl;
  MetalOptions metal;
  std::shared_ptr<LinkedSlots> linkedSlots;  // set by link()
  HlslOptions hlsl;
  CodeObserver* observer = nullptr;
};

}  // namespace sheen
