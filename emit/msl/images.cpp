#include "emit/msl/images.h"

#include "emit/lower/image_operands.h"
#include "emit/msl/syntax.h"
#include "ir/analysis/call_graph.h"
#include "ir/error.h"

namespace sheen::msl {
namespace {

using Kind = ImageAccess::Kind;
using spv::Dim;

// `object.method(arguments...)`, as the text and operands of an intrinsic.
class MethodCall {
 public:
  MethodCall(Id object, std::string_view method) : operands_{object} { text_.append(method).append("("); }

  void add(Id argument) { add({}, {argument}); }
  // `wrapper(arguments...)`, or the wrapper alone if there are none.
  void add(std::string_view wrapper, Ids arguments) {
    bool isCall = !wrapper.empty() && !arguments.empty();
    text_.append(text_.ends_with('(') ? "" : ", ").append(wrapper).append(isCall ? "(" : "");
    for (std::string_view separator; Id argument : arguments) {
      text_.append(std::exchange(separator, ", ")).append({'$', char('0' + count_)});
      operands_[count_++] = argument;
    }
    if (isCall) text_ += ')';
  }
  Id make(Builder& b, Id type, Op like) { return b.intrinsic(text_ += ')', type, {operands_.data(), count_}, like); }

 private:
  std::string text_ = "$0.";
  std::array<Id, 10> operands_;
  size_t count_ = 1;
};

class ImageLowering {
 public:
  ImageLowering(Builder& builder, Id id, const Textures& textures, Stage& stage, Prelude& prelude)
      : b(builder), m(builder.m), id_(id), inst_(m[id]), textures_(textures), stage_(stage), prelude_(prelude) {
    const Inst& handle = m[inst_.operand(0)];
    texture_ = handle.op == Op::SampledImage ? handle.operand(0) : inst_.operand(0);
    if (handle.op == Op::SampledImage) sampler_ = handle.operand(1);
    resource_ = resourceOf(m, texture_);
    image_ = imageType(m, m.typeOf(texture_));
    isRaised_ = image_.dim == Dim::Dim1D && textures.isDepth(resource_);
  }

  Id lower() {
    if (!isImageAccess(inst_.op)) return b.convert(inst_.type, query());
    ImageAccess access = imageAccess(m, inst_);
    if (access.sparse) refuse("sparse residency feedback");
    switch (access.kind) {
      case Kind::Sample: return resize(inst_.type, sample(access));
      case Kind::Gather: return resize(inst_.type, gather(access));
      case Kind::Write: return write(access);
      default: return resize(inst_.type, read(access));
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view feature) const { failAt(m, id_, "{} cannot be written in MSL", feature); }
  // Metal's 1D textures have one level, so whatever chooses a level says nothing there.
  bool hasLevels() const {
    return (image_.dim != Dim::Dim1D || isRaised_) && image_.dim != Dim::Buffer && !image_.multisampled;
  }

  Id raise(Id x, double y = 0) { return isRaised_ ? b.concatenate({x, numberConstant(m, m.typeOf(x), y)}) : x; }

  Id texelType(uint32_t count) {
    return vectorType(m, isFloat(m, image_.texel) ? floatType(m) : integerType(m, 32, isSigned(m, image_.texel)),
                      count);
  }
  Id resultType() { return texelType(textures_.isDepth(resource_) ? 1 : 4); }

  // Missing components are those of (0, 0, 0, 1).
  Id resize(Id type, Id texel) {
    Id scalar = scalarOf(m, m.typeOf(texel));
    uint32_t have = componentCount(m, m.typeOf(texel));
    if (have >= componentCount(m, type)) return b.convert(type, b.slice(texel, 0, componentCount(m, type)));
    std::vector<Id> parts{texel};
    for (uint32_t i = have; i < componentCount(m, type); ++i)
      parts.push_back(numberConstant(m, scalar, i == 3 ? 1 : 0));
    return b.convert(type, b.concatenate(parts));
  }

  MethodCall startSampling(const ImageAccess& access, std::string_view method) {
    uint32_t count = dimensionCount(image_);
    auto [coordinate, reference] = projectedPoint(b, access, count);
    if (access.offset && image_.dim == Dim::Dim1D && !isRaised_) {
      Id shift = b.apply(Op::FDiv, {asFloat(b, asSigned(b, access.offset)), asFloat(b, size("get_width", {}))});
      coordinate = b.apply(Op::FAdd, {coordinate, shift});
    }
    MethodCall call(texture_, method);
    call.add(sampler_);
    call.add(raise(coordinate, 0.5));
    if (image_.arrayed) {  // Vulkan rounds a layer and clamps it; Metal clamps only from above
      Id layer = b.apply(Op::RoundEven, {asFloat(b, b.extract(access.coordinate, count))});
      call.add(asUnsigned(b, b.apply(Op::FMax, {layer, floatConstant(m, 0)})));
    }
    if (reference) call.add(reference);
    return call;
  }

  Id sample(const ImageAccess& access) {
    MethodCall call = startSampling(access, access.reference ? "sample_compare" : "sample");
    if (!hasLevels()) return call.make(b, resultType(), inst_.op);
    if (access.reference && (access.bias || access.gradientX || (access.lod && !isNumber(m, access.lod, 0))))
      prelude_.require({23, 20}, "a depth comparison at a chosen level of detail");
    if (access.bias) call.add("bias", {asFloat(b, access.bias)});
    if (access.lod) call.add("level", {asFloat(b, access.lod)});
    if (access.gradientX) {
      call.add(image_.dim == Dim::Cube    ? "gradientcube"
               : image_.dim == Dim::Dim3D ? "gradient3d"
                                          : "gradient2d",
               {raise(asFloat(b, access.gradientX)), raise(asFloat(b, access.gradientY))});
    }
    if (access.minLod) {
      prelude_.require(22, "a least level of detail");
      call.add("min_lod_clamp", {asFloat(b, access.minLod)});
    }
    if (access.offset) call.add(raise(asSigned(b, access.offset)));
    return call.make(b, resultType(), inst_.op);
  }

  Id gatherAt(const ImageAccess& access, Id offset) {
    std::optional<uint64_t> component = access.component ? uniformBits(m, access.component) : 0;
    if (!component || *component > 3) refuse("a gather of a component that is not a plain constant");
    if (*component != 0 && textures_.isDepth(resource_))
      return numberConstant(m, texelType(4), *component == 3 ? 1 : 0);
    MethodCall call = startSampling(access, access.reference ? "gather_compare" : "gather");
    if (image_.dim != Dim::Cube && (offset || *component != 0))
      call.add(offset ? asSigned(b, offset) : zeroConstant(m, vectorType(m, intType(m), 2)));
    if (*component != 0) call.add(std::array{"component::y", "component::z", "component::w"}[*component - 1], {});
    return call.make(b, texelType(4), inst_.op);
  }

  Id gather(const ImageAccess& access) {
    if (access.lod || access.bias) refuse("a gather at a level of detail");
    if (!access.offsets) return gatherAt(access, access.offset);
    // A gather's last component is the texel at its offset.
    return b.generate(texelType(4),
                      [&](uint32_t i) { return b.extract(gatherAt(access, b.extract(access.offsets, i)), 3); });
  }

  void addTexel(MethodCall& call, const ImageAccess& access) {
    Id coordinate = access.coordinate;
    if (image_.dim == Dim::SubpassData) coordinate = b.slice(stage_.builtIn(b, spv::BuiltIn::FragCoord), 0, 2);
    std::vector<Id> arguments = texelArguments(b, image_, coordinate, access.offset);
    arguments[0] = raise(arguments[0]);
    for (Id argument : arguments) call.add(argument);
    if (access.sample) call.add(asUnsigned(b, access.sample));
    if (access.lod && hasLevels() && !isNumber(m, access.lod, 0)) call.add(asUnsigned(b, access.lod));
  }

  Id read(const ImageAccess& access) {
    if (textures_.isWritten(resource_)) {  // or else an invocation may not see its own write
      prelude_.helpers.require("template <typename Texture>\nvoid sheen_fence(Texture image) { image.fence(); }\n");
      b.intrinsic("sheen_fence($0)", {}, {texture_}, Op::ImageWrite);
    }
    MethodCall call(texture_, "read");
    addTexel(call, access);
    return call.make(b, resultType(), inst_.op);
  }

  Id write(const ImageAccess& access) {
    MethodCall call(texture_, "write");
    call.add(resize(texelType(4), access.texel));
    addTexel(call, access);
    return call.make(b, {}, inst_.op);
  }

  Id size(std::string_view method, Id level) {
    MethodCall call(texture_, method);
    if (level && hasLevels() && !isNumber(m, level, 0)) call.add(level);
    return call.make(b, uintType(m), Op::ImageQuerySize);
  }

  Id queryLevelOfDetail() {
    if (!hasLevels()) refuse("the level of detail of a 1D texture");
    prelude_.require(22, "a query of the level of detail");
    Id operands[] = {texture_, sampler_, raise(asFloat(b, b.slice(inst_.operand(1), 0, dimensionCount(image_))), 0.5)};
    return b.concatenate({b.intrinsic("$0.calculate_clamped_lod($1, $2)", floatType(m), operands, inst_.op),
                          b.intrinsic("$0.calculate_unclamped_lod($1, $2)", floatType(m), operands, inst_.op)});
  }

  Id query() {
    if (inst_.op == Op::ImageQueryLod) return queryLevelOfDetail();
    if (inst_.op == Op::ImageQueryLevels) return size("get_num_mip_levels", {});
    if (inst_.op == Op::ImageQuerySamples) return size("get_num_samples", {});
    Id level = inst_.op == Op::ImageQuerySizeLod ? asUnsigned(b, inst_.operand(1)) : Id{};
    return b.generate(withScalar(m, inst_.type, uintType(m)), [&](uint32_t i) {
      bool isLayers = image_.arrayed && i + 1 == sizeCount(image_);
      return isLayers ? size("get_array_size", {}) : size(std::array{"get_width", "get_height", "get_depth"}[i], level);
    });
  }

  Builder& b;
  Module& m;
  Id id_;
  const Inst& inst_;
  const Textures& textures_;
  Stage& stage_;
  Prelude& prelude_;
  Id texture_;
  Id sampler_;
  Id resource_;
  ImageType image_;
  bool isRaised_ = false;  // a 1D depth texture, which is a 2D one of one row
};

std::string_view shapeName(const Module& m, Id resource, const ImageType& image) {
  switch (image.dim) {
    case Dim::Dim1D: return "1d";
    case Dim::SubpassData:
    case Dim::Dim2D: return image.multisampled ? "2d_ms" : "2d";
    case Dim::Dim3D: return "3d";
    case Dim::Cube: return "cube";
    case Dim::Buffer: return "_buffer";
    default: failAt(m, resource, "a {} texture cannot be written in MSL", spv::nameOf(image.dim));
  }
}

}  // namespace

Textures::Textures(Module& m) : sampling_(inferComparisons(m, ComparisonIsPartOf::Texture)) {
  if (!m.mayHaveAny({Op::ImageWrite, Op::ImageTexelPointer})) return;
  forEachInstruction(m, [&](Id id) {
    Op op = m[id].op;
    if (op != Op::ImageRead && op != Op::ImageWrite && op != Op::ImageTexelPointer) return;
    Access& access = access_[resourceOf(m, m[id].operand(0))];
    access.reads |= op != Op::ImageWrite;
    access.writes |= op != Op::ImageRead;
  });
}

std::string Textures::typeName(const Module& m, Id resource, Id type) const {
  ImageType image = imageType(m, type);
  auto refuse = [&](std::string_view feature) { failAt(m, resource, "{} cannot be written in MSL", feature); };
  if (isDepth(resource) && image.dim == Dim::Dim1D) image.dim = Dim::Dim2D;
  if (isDepth(resource) && image.dim == Dim::Dim3D) refuse("a 3D depth texture");
  if (isDepth(resource) && !isFloat(m, image.texel)) refuse("a depth texture of integers");
  if (bitWidth(m, image.texel) == 64) refuse("a texture of 64-bit texels");
  if (image.multisampled && isWritten(resource)) refuse("a write to a multisampled texture");

  std::string name = isDepth(resource) ? "depth" : "texture";
  name.append(shapeName(m, resource, image)).append(image.arrayed ? "_array<" : "<");
  name += isFloat(m, image.texel) ? "float" : isSigned(m, image.texel) ? "int" : "uint";
  if (isWritten(resource)) return name + (isRead(resource) ? ", access::read_write>" : ", access::write>");
  return name + (image.storage ? ", access::read>" : ">");
}

bool passesStorageImage(const Module& m, Id call) {
  return std::ranges::any_of(callArguments(m[call]), [&](Id argument) {
    Id type = innermostElement(m, isPointer(m, m.typeOf(argument)) ? storedType(m, argument) : m.typeOf(argument));
    return m[type].op == Op::TypeImage && imageType(m, type).storage && imageType(m, type).dim != Dim::SubpassData;
  });
}

Id lowerImageOp(Builder& b, Id id, const Textures& textures, Stage& stage, Prelude& prelude) {
  return ImageLowering(b, id, textures, stage, prelude).lower();
}

std::vector<Id> texelArguments(Builder& b, const ImageType& image, Id coordinate, Id offset) {
  bool isCube = image.dim == Dim::Cube;
  uint32_t count = isCube ? 2 : dimensionCount(image);
  Id position = b.slice(coordinate, 0, count);
  if (offset) position = b.apply(Op::IAdd, {position, offset});
  std::vector<Id> arguments{asUnsigned(b, position)};
  if (!isCube && !image.arrayed) return arguments;
  Id layer = asUnsigned(b, b.extract(coordinate, count));
  if (isCube && image.arrayed) {
    arguments.push_back(b.apply(Op::UMod, {layer, uintConstant(b.m, 6)}));
    layer = b.apply(Op::UDiv, {layer, uintConstant(b.m, 6)});
  }
  arguments.push_back(layer);
  return arguments;
}

}  // namespace sheen::msl
