#include "emit/lower/samplers.h"

#include <string>

#include "ir/analysis/call_graph.h"
#include "ir/edit/blocks.h"
#include "ir/edit/rewrite.h"
#include "ir/image.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

Op handleKind(const Module& m, Id type) {
  if (isLogicalPointer(m, type)) type = pointee(m, type);
  return m[innermostElement(m, type)].op;
}

class Splitter {
 public:
  explicit Splitter(Module& module) : m(module) {}

  IdMap<Id> run() {
    m.globals = split(m.globals);
    for (Id function : m.functions) {
      std::vector<Id> parameters = split(functionParameters(m, function));
      if (parameters.size() != functionParameters(m, function).size()) setParameters(m, m.first(function), parameters);
      rewriteFunction(m, function, [&](Builder& b, Id id) { return follow(b, id); });
    }
    return std::move(textures_);
  }

 private:
  // The type with its sampled image, under any pointer and arrays, replaced by one of the two halves.
  Id halfOf(Id type, Op half) {
    if (isPointer(m, type)) return pointerType(m, storageOf(m, type), halfOf(pointee(m, type), half));
    if (isArray(m, type)) return withElement(m, type, halfOf(partType(m, type), half));
    return half == Op::TypeImage ? m[type].operand(0) : m.intern(Op::TypeSampler);
  }

  std::vector<Id> split(Ids declared) {
    std::vector<Id> result;
    result.reserve(declared.size());
    for (Id id : declared) {
      result.push_back(id);
      Id type = m.typeOf(id);
      if (handleKind(m, type) != Op::TypeSampledImage) continue;
      Id sampler = result.emplace_back(m.duplicate(id));
      m[sampler].parent = m[id].parent;
      m[sampler].type = halfOf(type, Op::TypeSampler);
      if (m[id].name) m[sampler].name = m.strings.intern(std::string(m.nameOf(id)) + "_sampler");
      m[id].type = halfOf(type, Op::TypeImage);
      samplers_[id] = sampler;
      textures_[sampler] = id;
    }
    return result;
  }

  Id textureOf(Id combined) const { return m[combined].op == Op::SampledImage ? m[combined].operand(0) : combined; }

  // Built at the use, so that a sampler which nothing samples with stays unused.
  Id samplerOf(Builder& b, Id combined) {
    const Inst& inst = m[combined];
    if (inst.op == Op::SampledImage) return inst.operand(1);
    if (inst.op != Op::Load && inst.op != Op::AccessChain) return samplers_[combined];
    Id base = samplerOf(b, inst.operand(0));
    Id sampler = inst.op == Op::Load ? b.load(base) : b.chain(base, inst.operands().subspan(1));
    m[sampler].flags = inst.flags;
    return sampler;
  }

  void passBothHalves(Builder& b, Id call) {
    Ids parameters = functionParameters(m, calleeOf(m[call]));
    if (parameters.size() == callArguments(m[call]).size()) return;
    std::vector<Id> operands{calleeOf(m[call])};
    for (Id argument : callArguments(m[call])) {
      bool isSplit = bool(samplers_.get(parameters[operands.size() - 1]));
      operands.push_back(isSplit ? textureOf(argument) : argument);
      if (isSplit) operands.push_back(samplerOf(b, argument));
    }
    m.setOperands(call, operands);
  }

  Id follow(Builder& b, Id id) {
    Inst& inst = m[id];
    switch (inst.op) {
      case Op::Load:
      case Op::AccessChain:
        if (handleKind(m, inst.type) == Op::TypeSampledImage) inst.type = halfOf(inst.type, Op::TypeImage);
        return {};
      case Op::CopyObject: return handleKind(m, inst.type) == Op::TypeSampledImage ? inst.operand(0) : Id{};
      case Op::Image: return textureOf(inst.operand(0));
      case Op::FunctionCall: passBothHalves(b, id); return {};
      default: break;
    }
    const char* signature = traits(inst.op).signature;
    if (!signature || signature[1] != 's' || m[inst.operand(0)].op == Op::SampledImage) return {};
    Id texture = inst.operand(0);
    Id type = m.intern(Op::TypeSampledImage, {}, {m.typeOf(texture)});
    inst.operands()[0] = b.emit(Op::SampledImage, type, {texture, samplerOf(b, texture)});
    m[inst.operand(0)].flags = m[texture].flags;
    return {};
  }

  Module& m;
  IdMap<Id> samplers_;  // by texture
  IdMap<Id> textures_;  // by sampler
};

IdMap<Sampling> findSampling(const Module& m) {
  IdMap<Sampling> found(m.idBound());
  auto add = [&](Id handle, Sampling use) {
    Sampling& all = found[resourceOf(m, handle)];
    all.withComparison |= use.withComparison;
    all.withoutComparison |= use.withoutComparison;
  };
  forEachInstruction(m, [&](Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::FunctionCall) {
      for (size_t i = 0; Id parameter : functionParameters(m, calleeOf(inst)))
        add(inst.operand(++i), found.get(parameter));
    } else if (inst.operandCount() > 1 && m[inst.operand(0)].op == Op::SampledImage) {
      bool compares = isImageAccess(inst.op) && imageAccess(m, inst).reference;
      for (Id half : m[inst.operand(0)].operands()) add(half, {compares, !compares});
    }
  });
  return found;
}

}  // namespace

IdMap<Id> splitCombinedSamplers(Module& m) { return m.mayHave(Op::TypeSampledImage) ? Splitter(m).run() : IdMap<Id>(); }

Id resourceOf(const Module& m, Id handle) {
  while (m[handle].op == Op::Load || m[handle].op == Op::AccessChain || m[handle].op == Op::CopyObject ||
         m[handle].op == Op::SampledImage) {
    handle = m[handle].operand(0);
  }
  return handle;
}

IdMap<Sampling> inferComparisons(Module& m, ComparisonIsPartOf typed) {
  if (!m.mayHaveAny({Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod, Op::ImageSampleProjDrefImplicitLod,
                     Op::ImageSampleProjDrefExplicitLod, Op::ImageDrefGather, Op::ImageSparseSampleDrefImplicitLod,
                     Op::ImageSparseSampleDrefExplicitLod, Op::ImageSparseDrefGather})) {
    return {};
  }
  Op kind = typed == ComparisonIsPartOf::Texture ? Op::TypeImage : Op::TypeSampler;
  while (true) {
    IdMap<Sampling> sampling = findSampling(m);
    bool inlined = false;
    inlineCalls(m, [&](Id call) {
      m.resolveOperands(m[call]);
      for (size_t i = 0; Id parameter : functionParameters(m, calleeOf(m[call]))) {
        Id argument = m[call].operand(++i);
        if (handleKind(m, m.typeOf(parameter)) == kind && !sampling.get(parameter).withComparison &&
            sampling.get(resourceOf(m, argument)).withComparison) {
          return inlined = true;
        }
      }
      return false;
    });
    if (!inlined) return sampling;
  }
}

}  // namespace sheen
