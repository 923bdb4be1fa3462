#include "emit/hlsl/images.h"

#include "emit/hlsl/stages.h"
#include "emit/hlsl/syntax.h"
#include "emit/lower/globals.h"
#include "emit/lower/image_operands.h"
#include "ir/analysis/memory.h"
#include "ir/scalars.h"

namespace sheen::hlsl {
namespace {

using Kind = ImageAccess::Kind;

// For an argument that few readers would know by its position.
Id labelled(Builder& b, std::string_view name, Id value) {
  Id variable = b.variable(b.m.typeOf(value), b.m.strings.intern(name));
  b.store(variable, value);
  return b.load(variable);
}

Id textureOf(const Module& m, Id handle) { return m[handle].op == Op::SampledImage ? m[handle].operand(0) : handle; }
Id elementType(Module& m, const ImageType& image) { return vectorType(m, image.texel, channelCount(image)); }

// Fits a texel to a type of another size. Channels that a format lacks read as (0, 0, 0, 1).
Id resize(Builder& b, Id type, Id texel) {
  Module& m = b.m;
  uint32_t count = componentCount(m, type);
  uint32_t channels = componentCount(m, m.typeOf(texel));
  if (count <= channels) return b.convert(type, b.slice(texel, 0, count));
  std::vector<Id> parts{texel};
  for (uint32_t i = channels; i < count; ++i)
    parts.push_back(numberConstant(m, scalarOf(m, m.typeOf(texel)), i == 3 ? 1 : 0));
  return b.convert(type, b.concatenate(parts));
}

bool isImmediateOffset(Module& m, Id offset) {
  for (uint32_t i = 0; i < componentCount(m, m.typeOf(offset)); ++i) {
    Id part = m[offset].op == Op::ConstantComposite ? m[offset].operand(i) : offset;
    if (m[part].op != Op::Constant) return false;
    int64_t texels = scalars::signExtend(constantBits(m, part), bitWidth(m, m.typeOf(part)));
    if (texels < -8 || texels > 7) return false;
  }
  return true;
}

std::string eachComponent(std::string_view vector, uint32_t count) {
  return fmt::format(fmt::runtime(std::array{"{0}", "{0}.x, {0}.y", "{0}.x, {0}.y, {0}.z"}[count - 1]), vector);
}

// No helper could take it: overloads cannot tell `unorm` from plain, and yet DXC wants a parameter to say which.
Id measureStorageImage(Builder& b, const Inst& query, const ImageType& image) {
  Module& m = b.m;
  bool isFaces = image.dim == spv::Dim::Cube;
  uint32_t count = isFaces ? 3 : sizeCount(image);
  std::vector<Id> operands{query.operand(0), b.variable(vectorType(m, uintType(m), count), m.strings.intern("size"))};
  if (image.multisampled) operands.push_back(b.variable(uintType(m), m.strings.intern("samples")));
  b.intrinsic(fmt::format("$0.GetDimensions({}{})", eachComponent("$1", count), image.multisampled ? ", $2" : ""), {},
              operands, Op::Modf);
  Id result = b.load(query.op == Op::ImageQuerySamples ? operands.back() : operands[1]);
  if (isFaces && image.arrayed)
    result = b.concatenate({b.slice(result, 0, 2), b.apply(Op::UDiv, {b.extract(result, 2), uintConstant(m, 6)})});
  return resize(b, query.type, result);
}

void readSubpassesAtPixel(Module& m) {
  auto isSubpass = [&](Id type) {
    return m[type].op == Op::TypeImage && imageType(m, type).dim == spv::Dim::SubpassData;
  };
  if (!m.mayHave(Op::ImageRead)) return;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op != Op::ImageRead || !isSubpass(m.typeOf(m[id].operand(0)))) return;
    Builder b(m);
    Id position = b.before(id).load(builtInInput(m, spv::BuiltIn::FragCoord, vectorType(m, floatType(m), 4)));
    m[id].operands()[1] = asSigned(b, b.slice(position, 0, 2));
  });
}

}  // namespace

// A method call on a texture.
class ImageLowering::Call {
 public:
  Call(Builder& builder, Id handle) : b(builder) { add(textureOf(b.m, handle)); }

  void add(Id argument) { arguments_[count_++] = argument; }

  // Optional arguments are positional: a later one needs those before it. Cubes and buffers take no offset.
  void addOffset(const ImageAccess& access) {
    if (access.offset) return add(asSigned(b, access.offset));
    bool hasPlace = access.image.dim != spv::Dim::Cube && access.image.dim != spv::Dim::Buffer;
    if (hasPlace && (access.minLod || access.sparse))
      add(zeroConstant(b.m, vectorType(b.m, intType(b.m), dimensionCount(access.image))));
  }

  Id make(std::string_view method, Id type, Op like) {
    TextBuffer spelling;
    spelling << "$0." << method << '(';
    for (size_t i = 1; i < count_; ++i) spelling << (i > 1 ? ", $" : "$") << char('0' + i);
    return b.intrinsic((spelling << ')').view(), type, {arguments_.data(), count_}, like);
  }

  // The result of the access `id`, whose method gives a `texel`. A sparse one also takes a status.
  Id finish(std::string_view method, Id texel, Id id, const ImageAccess& access) {
    Module& m = b.m;
    Id type = m.typeOf(id);
    if (!access.sparse) return resize(b, type, make(method, texel, m[id].op));
    Id status = b.variable(uintType(m), m.strings.intern("status"));
    add(status);
    Id value = resize(b, partType(m, type, 1), make(method, texel, Op::FunctionCall));
    return b.construct(type, {b.convert(partType(m, type, 0), b.load(status)), value});
  }

 private:
  Builder& b;
  std::array<Id, 10> arguments_;
  size_t count_ = 0;
};

ImageLowering::ImageLowering(Module& module, Requirements& needs) : m(module), needs_(needs) {
  splitCombinedSamplers(m);
  sampling_ = inferComparisons(m, ComparisonIsPartOf::Sampler);
  readSubpassesAtPixel(m);
}

// A comparison sampler cannot sample plainly, so that use gets a SamplerState of its own.
Id ImageLowering::samplerOf(Builder& b, Id combined, bool compares) {
  Id sampler = m[combined].operand(1);
  if (compares || !sampling_.get(resourceOf(m, sampler)).withComparison) return sampler;
  auto [root, indices] = accessPath(m, m[sampler].op == Op::Load ? m[sampler].operand(0) : sampler);
  if (!isGlobalVariable(m, root)) refuse(m, sampler, "a sampler parameter that is used with and without comparison");
  if (!plainTwins_.get(root)) {
    Id twin = plainTwins_[root] = m.globals.emplace_back(m.duplicate(root));
    m[twin].name = m.strings.intern(std::string(m.nameOf(root)) + "_plain");
  }
  return b.load(b.chain(plainTwins_[root], indices));
}

Id ImageLowering::lowerSample(Builder& b, Id id, const ImageAccess& access) {
  uint32_t count = coordinateCount(access.image);
  auto [coordinate, reference] = projectedPoint(b, access, count);
  bool isFlat =
      access.gradientX && !access.minLod && isNumber(m, access.gradientX, 0) && isNumber(m, access.gradientY, 0);
  bool isLevelZero = reference && (isFlat || (access.lod && isNumber(m, access.lod, 0)));

  Call call(b, access.handle);
  call.add(samplerOf(b, access.handle, bool(reference)));
  call.add(coordinate);
  if (reference) call.add(reference);
  for (Id level : {access.bias, access.lod, access.gradientX, access.gradientY}) {
    if (level && !isLevelZero) call.add(asFloat(b, level));
  }
  call.addOffset(access);
  if (access.minLod || (access.sparse && !access.lod && !isLevelZero))
    call.add(labelled(b, "minLod", access.minLod ? asFloat(b, access.minLod) : floatConstant(m, 0)));

  if (isInteger(m, access.image.texel)) needs_.needModel(67, id, "sampling an integer texture");
  if (access.offset && !isImmediateOffset(m, access.offset))
    needs_.needModel(67, id, "a texel offset that is not a constant from -8 to 7");
  if (reference && !isLevelZero && access.lod) needs_.needModel(67, id, "a depth comparison at a level other than 0");
  if (reference && !isLevelZero && (access.bias || access.gradientX))
    needs_.needModel(68, id, "a depth comparison with a bias or gradients");

  std::string method = reference ? "SampleCmp" : "Sample";
  method += isLevelZero ? "LevelZero" : access.lod ? "Level" : access.bias ? "Bias" : access.gradientX ? "Grad" : "";
  return call.finish(method, reference ? floatType(m) : elementType(m, access.image), id, access);
}

Id ImageLowering::lowerGather(Builder& b, Id id, const ImageAccess& access) {
  if (access.lod || access.bias) refuse(m, id, "a gather at a level of detail");
  if (access.offsets) {
    // HLSL's own form takes another corner from each of the four footprints.
    if (access.sparse) refuse(m, id, "a sparse gather with four offsets");
    return b.generate(m.typeOf(id), [&](uint32_t i) {
      ImageAccess single = access;
      single.offset = b.extract(std::exchange(single.offsets, {}), i);
      return b.extract(lowerGather(b, id, single), 3);
    });
  }
  std::optional<uint64_t> channel = access.reference ? 0 : uniformBits(m, access.component);
  if (!channel || *channel > 3) refuse(m, id, "a gather of a component that is not a constant from 0 to 3");
  Call call(b, access.handle);
  call.add(samplerOf(b, access.handle, bool(access.reference)));
  call.add(asFloat(b, b.slice(access.coordinate, 0, coordinateCount(access.image))));
  if (access.reference) call.add(asFloat(b, access.reference));
  call.addOffset(access);
  constexpr std::string_view kMethods[] = {"GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"};
  return call.finish(access.reference ? "GatherCmp" : kMethods[*channel], elementType(m, access.image), id, access);
}

Id ImageLowering::lowerTexelAccess(Builder& b, Id id, const ImageAccess& access) {
  const ImageType& image = access.image;
  uint32_t count = image.dim == spv::Dim::SubpassData ? 2 : coordinateCount(image);
  Id coordinate = asSigned(b, b.slice(access.coordinate, 0, count));
  bool takesOffset = access.offset && !isWritable(image) && isImmediateOffset(m, access.offset);
  if (access.offset && !takesOffset) {
    Id offset = asSigned(b, access.offset);
    coordinate = b.apply(Op::IAdd, {coordinate, image.arrayed ? b.concatenate({offset, intConstant(m, 0)}) : offset});
  }
  Id element = elementType(m, image);
  Id texture = textureOf(m, access.handle);
  Id sample = access.sample ? asSigned(b, access.sample) : Id{};
  if (isWritable(image)) {
    if (access.lod) refuse(m, id, "a storage image access at a level of detail");
    if (access.texel) {
      Id texel = resize(b, element, access.texel);
      return sample ? b.intrinsic("$0.sample[$1][$2] = $3", {}, {texture, sample, coordinate, texel}, Op::ImageWrite)
                    : b.intrinsic("$0[$1] = $2", {}, {texture, coordinate, texel}, Op::ImageWrite);
    }
    if (!sample && !access.sparse)
      return resize(b, m.typeOf(id), b.intrinsic("$0[$1]", element, {texture, coordinate}, Op::ImageRead));
  }
  Call call(b, texture);
  bool hasLevels = !isWritable(image) && !sample && image.dim != spv::Dim::Buffer;
  call.add(hasLevels ? b.concatenate({coordinate, access.lod ? asSigned(b, access.lod) : intConstant(m, 0)})
                     : coordinate);
  if (sample) call.add(sample);
  if (!isWritable(image))
    call.addOffset({.sparse = access.sparse, .image = image, .offset = takesOffset ? access.offset : Id{}});
  return call.finish("Load", element, id, access);
}

// GetDimensions has only out parameters: the size, and then the number of levels or samples if there are any. A helper
// makes it an expression.
Id ImageLowering::lowerSizeQuery(Builder& b, Id id) {
  const Inst& inst = m[id];
  ImageType image = imageType(m, m.typeOf(inst.operand(0)));
  if (isWritable(image)) return measureStorageImage(b, inst, image);
  bool hasLevels = !image.multisampled && image.dim != spv::Dim::Buffer;
  bool wantsSize = inst.op == Op::ImageQuerySize || inst.op == Op::ImageQuerySizeLod;
  Id size = vectorType(m, uintType(m), sizeCount(image));
  std::string_view name = wantsSize ? "size" : hasLevels ? "levels" : "samples";

  bool hasCount = hasLevels || image.multisampled;
  needs_.helpers.require(fmt::format(
      "{} sheen_{}({} image{}) {{\n    {} size;\n{}    image.GetDimensions({}{}{});\n    return {};\n}}\n",
      wantsSize ? numericTypeName(m, size) : "uint", name, textureTypeName(m, image),
      wantsSize && hasLevels ? ", uint level" : "", numericTypeName(m, size), hasCount ? "    uint count;\n" : "",
      !hasLevels  ? ""
      : wantsSize ? "level, "
                  : "0u, ",
      eachComponent("size", sizeCount(image)), hasCount ? ", count" : "", wantsSize ? "size" : "count"));

  std::vector<Id> operands{inst.operand(0)};
  if (wantsSize && hasLevels)
    operands.push_back(inst.operandCount() > 1 ? b.convert(uintType(m), inst.operand(1)) : uintConstant(m, 0));
  return resize(b, inst.type, b.intrinsic(fmt::format("sheen_{}($*)", name), wantsSize ? size : uintType(m), operands));
}

Id ImageLowering::lowerLodQuery(Builder& b, Id id) {
  const Inst& inst = m[id];
  Call call(b, inst.operand(0));
  call.add(samplerOf(b, inst.operand(0), false));
  call.add(asFloat(b, b.slice(inst.operand(1), 0, dimensionCount(imageType(m, m.typeOf(inst.operand(0)))))));
  return b.convert(inst.type, b.concatenate({call.make("CalculateLevelOfDetail", floatType(m), inst.op),
                                             call.make("CalculateLevelOfDetailUnclamped", floatType(m), inst.op)}));
}

Id ImageLowering::lower(Builder& b, Id id) {
  const Inst& inst = m[id];
  if (traits(inst.op).convergence == Convergence::Derivative && hasWorkgroups(stageOf(m))) {
    needs_.needModel(66, id, "an implicit level of detail in a compute shader");
  }
  if (inst.op == Op::ImageQueryLod) return lowerLodQuery(b, id);
  if (inst.op == Op::ImageTexelPointer) {
    ImageType image = imageType(m, storedType(m, inst.operand(0)));
    if (image.multisampled || channelCount(image) != 1)
      refuse(m, id, "an atomic on an image that is multisampled or has no one-channel format");
    Id place = pointerType(m, spv::StorageClass::Image, image.texel);
    return b.intrinsic("$0[$1]", place, {inst.operand(0), asSigned(b, inst.operand(1))});
  }
  if (!isImageAccess(inst.op)) return lowerSizeQuery(b, id);
  ImageAccess access = imageAccess(m, inst);
  if (access.kind == Kind::Sample) return lowerSample(b, id, access);
  return access.kind == Kind::Gather ? lowerGather(b, id, access) : lowerTexelAccess(b, id, access);
}

bool isImageOp(Op op) {
  return isImageAccess(op) || op == Op::ImageTexelPointer ||
         (op >= Op::ImageQuerySizeLod && op <= Op::ImageQuerySamples);
}

}  // namespace sheen::hlsl
