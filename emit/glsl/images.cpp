#include "emit/glsl/images.h"

#include "emit/glsl/syntax.h"
#include "emit/lower/image_operands.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/edit/globals.h"
#include "ir/error.h"
#include "ir/opt/passes.h"

namespace sheen::glsl {
namespace {

using Kind = ImageAccess::Kind;

constexpr uint32_t kSampleDrefImplicitLod = 89;
constexpr uint32_t kSampleDrefExplicitLod = 90;

// GLSL's texture functions take the combined sampler itself, and there is no way back from it to its image.
Id withoutImageOp(const Module& m, Id handle) { return m[handle].op == Op::Image ? m[handle].operand(0) : handle; }

Id withDepth(Module& m, Id type, bool depth) {
  if (isArray(m, type)) return withElement(m, type, withDepth(m, partType(m, type), depth));
  ImageType image = imageType(m, type);
  image.depth = depth;
  return m.intern(Op::TypeSampledImage, {}, {makeImageType(m, image)});
}

// Such as textureProjLodOffset or sparseTexelFetchARB.
std::string functionName(const ImageAccess& access) {
  if (access.image.dim == spv::Dim::SubpassData) return "subpassLoad";
  constexpr std::string_view kStems[] = {"texture", "textureGather", "texelFetch", "imageLoad", "imageStore"};
  std::string name(kStems[size_t(access.kind)]);
  if (access.projective) name += "Proj";
  if (access.lod && access.kind != Kind::Fetch) name += "Lod";
  if (access.gradientX) name += "Grad";
  if (access.offset) name += "Offset";
  if (access.offsets) name += "Offsets";
  if (access.minLod) name += "Clamp";
  if (access.sparse) name = "sparse" + std::string(1, char(name[0] - 'a' + 'A')) + name.substr(1);
  return access.sparse || access.minLod ? name + "ARB" : name;
}

// Fits a texel to a type of another size or signedness.
Id resize(Builder& b, Id type, Id texel) {
  Module& m = b.m;
  uint32_t have = componentCount(m, m.typeOf(texel));
  uint32_t want = componentCount(m, type);
  if (want > have)
    texel = b.concatenate({texel, zeroConstant(m, vectorType(m, scalarOf(m, m.typeOf(texel)), want - have))});
  return b.convert(type, b.slice(texel, 0, want));
}

Id texelType(Module& m, const ImageType& image, uint32_t count) {
  bool isWide = bitWidth(m, image.texel) == 64;
  return vectorType(
      m, isInteger(m, image.texel) ? integerType(m, isWide ? 64 : 32, isSigned(m, image.texel)) : floatType(m), count);
}

void widen(Builder& b, ImageAccess& access) {
  access.image.dim = spv::Dim::Dim2D;
  access.coordinate = withSecondAxis(b, access.coordinate, access.kind == Kind::Sample ? 0.5 : 0);
  if (access.projective) {  // the middle of the row, once it is divided
    Id divisor = b.extract(access.coordinate, 2);
    Id middle = b.apply(Op::FMul, {divisor, numberConstant(b.m, b.m.typeOf(divisor), 0.5)});
    access.coordinate = b.concatenate({b.extract(access.coordinate, 0), middle, divisor});
  }
  for (Id* vector : {&access.offset, &access.gradientX, &access.gradientY}) {
    if (*vector) *vector = withSecondAxis(b, *vector, 0);
  }
}

// Core GLSL has no function for these.
bool needsShadowLod(const ImageAccess& access) {
  bool isLayeredShadow = access.reference && access.kind == Kind::Sample && coordinateCount(access.image) >= 3;
  return isLayeredShadow && (access.lod || (access.bias && access.image.arrayed));
}

// The range that every OpenGL has, outside which WebGL refuses the shader.
bool isSmallOffset(Module& m, Id offset) {
  if (m[offset].op == Op::ConstantComposite)
    return std::ranges::all_of(m[offset].operands(), [&](Id part) { return isSmallOffset(m, part); });
  return m[offset].op != Op::Constant || m[offset].literal(0) + 8 < 16;
}

}  // namespace

Id withSecondAxis(Builder& b, Id value, double y) {
  Id type = b.m.typeOf(value);
  std::vector<Id> parts{b.extract(value, 0), numberConstant(b.m, scalarOf(b.m, type), y)};
  for (uint32_t i = 1; i < std::min(componentCount(b.m, type), 2U); ++i) parts.push_back(b.extract(value, i));
  return b.concatenate(parts);
}

class ImageLowering::Call {
 public:
  Builder& b;

  explicit Call(Builder& builder) : b(builder) {}
  void add(Id argument) { arguments_[count_++] = argument; }
  Id make(const std::string& name, Id type, Op like) {
    return b.intrinsic(name + "($*)", type, {arguments_.data(), count_}, like);
  }

 private:
  std::array<Id, 12> arguments_;
  size_t count_ = 0;
};

bool ImageLowering::changesShadow(Id function) {
  auto [known, isNew] = changesShadow_.try_emplace(function.index, false);
  bool& changes = known->second;
  if (!isNew) return changes;
  forEachInstruction(m, function, [&](Id id) {
    if (!isImageAccess(m[id].op)) return;
    ImageAccess access = imageAccess(m, m[id]);
    Id handle = withoutImageOp(m, access.handle);
    bool isCombined = m[m.typeOf(handle)].op == Op::TypeSampledImage && m[handle].op != Op::SampledImage;
    changes |= isCombined && access.image.depth != bool(access.reference);
  });
  return changes;
}

// A storage image's format is no part of a parameter's type, and a sampler can be constructed only where it is used.
// OpenGL has no separate images and samplers to pass.
bool ImageLowering::needsInlining(Id call) {
  Ids arguments = callArguments(m[call]);
  return std::any_of(arguments.begin(), arguments.end(), [&](Id argument) {
    Id type = innermostElement(m, isPointer(m, m.typeOf(argument)) ? storedType(m, argument) : m.typeOf(argument));
    if (m[argument].op == Op::SampledImage || m[argument].op == Op::Image) return true;
    if (m[type].op == Op::TypeSampledImage) return changesShadow(calleeOf(m[call]));
    if (!prelude_.dialect.isVulkan() && (m[type].op == Op::TypeImage || m[type].op == Op::TypeSampler)) return true;
    return m[type].op == Op::TypeImage && imageType(m, type).storage && imageType(m, type).dim != spv::Dim::SubpassData;
  });
}

Id ImageLowering::twinOf(Builder& b, Id handle, bool shadow) {
  auto [root, indices] = accessPath(m, m[handle].op == Op::Load ? m[handle].operand(0) : handle);
  if (!isGlobalVariable(m, root))
    failAt(m, handle, "a sampler parameter that is used with and without comparison cannot be written in GLSL");
  Id& twin = twins_[root.index];
  if (!twin) {
    twin = m.globals.emplace_back(m.duplicate(root));
    m[twin].type = pointerType(m, storageAt(m, root), withDepth(m, storedType(m, root), shadow));
  }
  return b.load(b.chain(twin, indices));
}

void ImageLowering::dropReplacedSamplers() {
  if (twins_.empty()) return;
  removeDeadCode(m);
  IdMap<bool> used = findUsedGlobals(m);
  removeGlobals(m, [&](Id global) { return twins_.contains(global.index) && !used[global]; });
}

// `shadow` is none where either kind will do.
Id ImageLowering::sampler(Builder& b, Id handle, std::optional<bool> shadow) {
  Id combined = withoutImageOp(m, handle);
  const Inst& source = m[combined];
  ImageType image = imageType(m, source.type);
  if (source.op == Op::SampledImage && combined != handle) return sampler(b, source.operand(0), shadow);
  if (source.op == Op::SampledImage) {
    image.depth = shadow.value_or(false);
    std::string text = imageTypeName(m, image, "sampler") + "($*)";
    return b.intrinsic(source.has(Flag::NonUniform) ? "nonuniformEXT(" + text + ")" : text, source.type,
                       source.operands());
  }
  if (m[source.type].op == Op::TypeSampledImage)
    return shadow && *shadow != image.depth ? twinOf(b, combined, *shadow) : combined;
  if (!image.storage) prelude_.require(feature::kSamplerless, handle);
  return combined;
}

Id ImageLowering::lowerQuery(Builder& b, Id id) {
  const Inst& inst = m[id];
  ImageType image = imageType(m, m.typeOf(inst.operand(0)));
  Call call(b);
  call.add(sampler(b, inst.operand(0), std::nullopt));
  if (inst.op == Op::ImageQueryLod) {
    call.add(asFloat(b, b.slice(inst.operand(1), 0, dimensionCount(image))));
    return b.convert(inst.type, call.make("textureQueryLod", vectorType(m, floatType(m), 2), inst.op));
  }
  if (inst.op == Op::ImageQuerySizeLod && !image.storage) call.add(asSigned(b, inst.operand(1)));
  std::string name = image.storage ? "image" : "texture";
  name += inst.op == Op::ImageQueryLevels ? "QueryLevels" : inst.op == Op::ImageQuerySamples ? "Samples" : "Size";
  if (image.storage) prelude_.require(feature::kImageSize, id);
  if (!isWidened(image, prelude_.dialect))
    return b.convert(inst.type, call.make(name, withScalar(m, inst.type, intType(m)), inst.op));
  Id size = call.make(name, vectorType(m, intType(m), sizeCount(image) + 1), inst.op);
  return b.convert(inst.type, image.arrayed ? b.swizzle(size, {0, 2}) : b.extract(size, 0));
}

// A shadow sampler's reference goes in the coordinate's third or fourth component, if there is room.
void ImageLowering::addCoordinate(Call& call, const ImageAccess& access) {
  Builder& b = call.b;
  if (access.image.dim == spv::Dim::SubpassData) return;
  uint32_t count = coordinateCount(access.image);
  Id coordinate = b.slice(access.coordinate, 0, count + (access.projective && !access.reference ? 1 : 0));
  if (access.kind != Kind::Sample && access.kind != Kind::Gather) return call.add(asSigned(b, coordinate));
  coordinate = asFloat(b, coordinate);
  if (!access.reference) return call.add(coordinate);
  Id reference = asFloat(b, access.reference);
  if (access.kind == Kind::Gather || count == 4) {
    call.add(coordinate);
    return call.add(reference);
  }
  std::vector<Id> parts{coordinate};
  if (count == 1) parts.push_back(floatConstant(m, 0));
  parts.push_back(reference);
  if (access.projective) parts.push_back(asFloat(b, b.extract(access.coordinate, count)));
  call.add(b.concatenate(parts));
}

void ImageLowering::addLevel(Call& call, Id id, const ImageAccess& access) {
  Builder& b = call.b;
  const ImageType& image = access.image;
  if (access.sample) return call.add(asSigned(b, access.sample));
  if (access.kind == Kind::Fetch) {
    if (image.dim != spv::Dim::Buffer && image.dim != spv::Dim::Rect)
      call.add(access.lod ? asSigned(b, access.lod) : intConstant(m, 0));
    return;
  }
  if (access.kind != Kind::Sample && (access.lod || access.bias)) {
    failAt(m, id, "a gather or a storage image access at a level of detail cannot be written in GLSL");
  }
  if (access.lod) call.add(asFloat(b, access.lod));
  if (access.gradientX) call.add(asFloat(b, access.gradientX));
  if (access.gradientY) call.add(asFloat(b, access.gradientY));
}

// Older versions of glslang lack GL_EXT_texture_shadow_lod, but can be told the instruction itself.
Id ImageLowering::sampleAsInSpirv(Builder& b, Id id, const ImageAccess& access) {
  ImageType image = access.image;
  image.depth = true;
  std::string name = access.lod ? "sheen_shadowLod" : "sheen_shadowBias";
  prelude_.require(feature::kSpirvIntrinsics, id);
  prelude_.helpers.require(fmt::format(
      "spirv_instruction(id = {}) float {}({} s, vec{} at, float reference, spirv_literal int mask, float level{});\n",
      access.lod ? kSampleDrefExplicitLod : kSampleDrefImplicitLod, name, imageTypeName(m, image, "sampler"),
      coordinateCount(image), access.offset ? ", ivec2 offset" : ""));
  uint32_t mask = (access.lod ? spv::ImageOperands::Lod : spv::ImageOperands::Bias) |
                  (access.offset ? spv::ImageOperands::ConstOffset : 0);
  Call call(b);
  call.add(sampler(b, access.handle, true));
  call.add(asFloat(b, b.slice(access.coordinate, 0, coordinateCount(image))));
  call.add(asFloat(b, access.reference));
  call.add(intConstant(m, int32_t(mask)));
  call.add(asFloat(b, access.lod ? access.lod : access.bias));
  if (access.offset) call.add(asSigned(b, access.offset));
  return resize(b, m.typeOf(id), call.make(name, floatType(m), m[id].op));
}

void ImageLowering::require(Id id, const ImageAccess& access) {
  const ImageType& image = access.image;
  bool isLayeredShadow = access.reference && access.kind == Kind::Sample && coordinateCount(image) >= 3;
  if (needsShadowLod(access)) prelude_.require(feature::kShadowLod, id);
  if (isLayeredShadow && access.offset && !access.gradientX) prelude_.require(feature::kShadowArrayOffset, id);
  if (isLayeredShadow && access.gradientX && coordinateCount(image) == 4)
    failAt(m, id, "gradients with a cube array shadow sampler cannot be written in GLSL");
  if (access.sparse) prelude_.require(feature::kSparse, id);
  if (access.minLod) prelude_.require(feature::kLodClamp, id);
  if (access.kind == Kind::Gather) {
    prelude_.require(access.offsets || m[access.offset].parent ? feature::kGatherOffsets : feature::kGather, id);
  } else if (access.offset && !prelude_.dialect.isVulkan() &&
             (m[access.offset].parent || !isSmallOffset(m, access.offset))) {
    failAt(m, id, "a texel offset that is not a constant from -8 to 7 cannot be written for OpenGL");
  }
}

Id ImageLowering::lower(Builder& b, Id id) {
  const Inst& inst = m[id];
  if (!isImageAccess(inst.op)) return lowerQuery(b, id);
  ImageAccess access = imageAccess(m, inst);
  const ImageType& image = access.image;

  if (access.offset && (image.multisampled || image.dim == spv::Dim::Buffer)) {  // no function takes one
    Id position = asSigned(b, b.slice(access.coordinate, 0, coordinateCount(image)));
    Id offset = asSigned(b, std::exchange(access.offset, {}));
    access.coordinate =
        b.apply(Op::IAdd, {position, image.arrayed ? b.concatenate({offset, intConstant(m, 0)}) : offset});
  }

  if (isWidened(image, prelude_.dialect)) widen(b, access);
  if (access.reference && access.lod && isNumber(m, access.lod, 0) && coordinateCount(image) == 3) {
    // Core GLSL has no textureLod for these, but zero gradients say the same.
    access.gradientX = access.gradientY = zeroConstant(m, vectorType(m, floatType(m), dimensionCount(image)));
    access.lod = {};
  }
  if (prelude_.dialect.isVulkan() && needsShadowLod(access) && !access.sparse && !access.minLod)
    return sampleAsInSpirv(b, id, access);
  require(id, access);

  Id texel = texelType(m, image, access.reference && access.kind == Kind::Sample ? 1 : 4);
  Id sparseTexel = access.sparse ? b.variable(texel, m.strings.intern("texel")) : Id{};
  Call call(b);
  call.add(sampler(b, access.handle, bool(access.reference)));
  addCoordinate(call, access);
  addLevel(call, id, access);
  if (access.offset) call.add(asSigned(b, access.offset));
  if (access.offsets) call.add(access.offsets);
  if (access.minLod) call.add(asFloat(b, access.minLod));
  if (access.sparse) call.add(sparseTexel);
  if (access.bias) call.add(asFloat(b, access.bias));
  if (access.component && !isNumber(m, access.component, 0)) call.add(asSigned(b, access.component));
  if (access.texel) call.add(resize(b, texel, access.texel));

  std::string name = functionName(access);
  if (access.texel) return call.make(name, {}, inst.op);
  if (!access.sparse) return resize(b, inst.type, call.make(name, texel, inst.op));
  Id residency = b.convert(partType(m, inst.type, 0), call.make(name, intType(m), Op::FunctionCall));
  return b.construct(inst.type, {residency, resize(b, partType(m, inst.type, 1), b.load(sparseTexel))});
}

}  // namespace sheen::glsl
