#include <map>

#include "emit/glsl/images.h"
#include "emit/glsl/opengl/passes.h"
#include "emit/lower/composites.h"
#include "emit/lower/globals.h"
#include "emit/lower/samplers.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/error.h"
#include "ir/opt/passes.h"

namespace sheen::glsl {
namespace {

bool isStorageImage(const Module& m, Id type) {
  return m[type].op == Op::TypeImage && imageType(m, type).storage && imageType(m, type).dim != spv::Dim::SubpassData;
}

class Combiner {
 public:
  explicit Combiner(Module& module) : m(module), b(module) {}

  IdMap<Pair> run() {
    std::vector<Id> separate = m.globals;
    std::erase_if(separate, [&](Id global) { return !isSeparate(global); });
    if (separate.empty()) return {};
    // Sampling comes first, so that a fetch or a query can borrow a pair that is needed anyway.
    for (bool samples : {true, false}) {
      forEachInstruction(m, [&](Id id) {
        if (isImageOp(m[id].op) && (m[m[id].operand(0)].op == Op::SampledImage) == samples) combine(id);
      });
    }
    for (Id global : separate) {
      if (m[innermostElement(m, storedType(m, global))].op == Op::TypeImage && !isPaired_.get(global)) {
        pairOf(global, {}, false);
      }
    }
    removeDeadCode(m);
    removeGlobals(m, [&](Id global) { return isSeparate(global); });
    return std::move(origins_);
  }

 private:
  bool isSeparate(Id global) const {
    Id type = isGlobalVariable(m, global) ? innermostElement(m, storedType(m, global)) : Id{};
    return m[type].op == Op::TypeSampler || (m[type].op == Op::TypeImage && !isStorageImage(m, type));
  }

  AccessPath pathOf(Id handle) const {
    while (m[handle].op == Op::Image || m[handle].op == Op::SampledImage || m[handle].op == Op::CopyObject)
      handle = m[handle].operand(0);
    return accessPath(m, m[handle].op == Op::Load ? m[handle].operand(0) : handle);
  }

  Id pairOf(Id texture, Id sampler, bool compares) {
    Id& pair = pairs_[{texture.index, sampler.index, compares}];
    if (pair) return pair;
    ImageType image = imageType(m, innermostElement(m, storedType(m, texture)));
    if (image.dim == spv::Dim::SubpassData) image.dim = spv::Dim::Dim2D;
    image.storage = false;
    image.depth = compares;
    Id type = m.intern(Op::TypeSampledImage, {}, {makeImageType(m, image)});
    if (sampler) type = withInnermost(m, storedType(m, sampler), type);
    pair = m.globals.emplace_back(m.duplicate(texture));
    m[pair].type = pointerType(m, spv::StorageClass::UniformConstant, withInnermost(m, storedType(m, texture), type));
    removeDecoration(m, pair, spv::Decoration::InputAttachmentIndex);
    if (m[texture].name && m[sampler].name)
      m[pair].name = m.strings.intern(fmt::format("{}_{}", m.nameOf(texture), m.nameOf(sampler)));
    isPaired_[texture] = true;
    origins_[pair] = {texture, sampler ? std::optional(bindingPointOf(m, sampler)) : std::nullopt};
    if (!compares && !borrowable_[texture] && !(sampler && isArray(m, storedType(m, sampler))))
      borrowable_[texture] = pair;
    return pair;
  }

  void combine(Id id) {
    Inst& inst = m[id];
    Id handle = inst.operand(0);
    auto [texture, indices] = pathOf(handle);
    Id pair;
    if (m[handle].op == Op::SampledImage) {
      AccessPath sampler = pathOf(m[handle].operand(1));
      if (!isSeparate(sampler.root) || !isGlobalVariable(m, texture) ||
          isStruct(m, innermostElement(m, storedType(m, texture))))
        failAt(m, id, "a texture or sampler that is not a uniform of its own cannot be written for OpenGL");
      pair = pairOf(texture, sampler.root, isImageAccess(inst.op) && imageAccess(m, inst).reference);
      indices.insert(indices.end(), sampler.indices.begin(), sampler.indices.end());
    } else if (isSeparate(texture)) {
      pair = borrowable_.get(texture) ? borrowable_.get(texture) : pairOf(texture, {}, false);
    } else {
      return;
    }
    b.before(id);
    if (imageType(m, m.typeOf(handle)).dim == spv::Dim::SubpassData) fetchAtPixel(id);
    inst.operands()[0] = b.load(b.chain(pair, indices));
  }

  void fetchAtPixel(Id read) {
    if (contains(m.header.capabilities, spv::Capability::MultiView))
      failAt(m, read, "a subpass input with multiview cannot be written for OpenGL");
    Id position = b.load(builtInInput(m, spv::BuiltIn::FragCoord, vectorType(m, floatType(m), 4)));
    m[read].operands()[1] = b.convert(vectorType(m, intType(m), 2), b.slice(position, 0, 2));
    m.reshape(read, Op::ImageFetch, m[read].operands(), m[read].literals());
  }

  Module& m;
  Builder b;
  std::map<std::tuple<uint32_t, uint32_t, bool>, Id> pairs_;
  IdMap<Id> borrowable_;  // by texture
  IdMap<bool> isPaired_;
  IdMap<Pair> origins_;
};

}  // namespace

IdMap<Pair> combineSamplers(Module& m) { return Combiner(m).run(); }

void inferImageAccess(Module& m) {
  if (!m.mayHave(Op::TypeImage)) return;
  IdMap<bool> isRead;
  IdMap<bool> isWritten;
  forEachInstruction(m, [&](Id id) {
    Op op = m[id].op;
    if (op == Op::ImageRead || op == Op::ImageSparseRead || op == Op::ImageTexelPointer)
      isRead[resourceOf(m, m[id].operand(0))] = true;
    if (op == Op::ImageWrite || op == Op::ImageTexelPointer) isWritten[resourceOf(m, m[id].operand(0))] = true;
  });
  for (Id global : m.globals) {
    if (!isGlobalVariable(m, global) || !isStorageImage(m, innermostElement(m, storedType(m, global)))) continue;
    if (!isRead[global]) decorate(m, global, spv::Decoration::NonReadable);
    if (isRead[global] && !isWritten[global]) decorate(m, global, spv::Decoration::NonWritable);
  }
}

}  // namespace sheen::glsl
