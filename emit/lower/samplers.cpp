#include "emit/lower/samplers.h"

#include <string>

#include "ir/analysis/call_graph.h"
#include "ir/analysis/presence.h"
#include "ir/builder.h"
#include "ir/edit/blocks.h"
#include "ir/image.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

Op handleKind(const Module& m, Id type) {
  if (isLogicalPointer(m, type)) type = pointee(m, type);
  return m[innermostElement(m, type)].op;
}

List<Op> usersOfCombinedSamplers() {
  static const std::vector<Op> kOps = [] {
    std::vector<Op> ops{Op::FunctionCall};
    for (size_t op = 0; op < kOpCount; ++op) {
      if (const char* signature = traits(Op(op)).signature; signature && signature[1] == 's') ops.push_back(Op(op));
    }
    return ops;
  }();
  return kOps;
}

class Splitter {
 public:
  explicit Splitter(Module& module) : m(module) {}

  IdMap<Id> run() {
    m.globals = split(m.globals);
    for (Id function : m.functions) {
      std::vector<Id> parameters = split(functionParameters(m, function));
      if (parameters.size() != functionParameters(m, function).size()) setParameters(m, m.first(function), parameters);
    }
    forEachInFunctions(m, usersOfCombinedSamplers(), [&](Id user) { follow(user); });
    for (Id function : m.functions) {
      if (hasReplaced_.get(function)) m.resolveFunction(function);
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

  void sampleWithBothHalves(Builder& b, Inst& inst) {
    Id texture = inst.operand(0);
    if (m[texture].op == Op::SampledImage) return;
    Id type = m.intern(Op::TypeSampledImage, {}, {m.typeOf(texture)});
    inst.operands()[0] = b.emit(Op::SampledImage, type, {texture, samplerOf(b, texture)});
    m[inst.operand(0)].flags = m[texture].flags;
  }

  // Whatever leads to a combined sampler now leads to its texture.
  void retype(Id handle) {
    for (; m[handle].op == Op::Load || m[handle].op == Op::AccessChain; handle = m[handle].operand(0)) {
      if (handleKind(m, m.typeOf(handle)) != Op::TypeSampledImage) return;
      m[handle].type = halfOf(m.typeOf(handle), Op::TypeImage);
    }
  }

  void follow(Id user) {
    Inst& inst = m[user];
    m.resolveOperands(inst);
    for (Id operand : inst.operands()) retype(operand);
    Builder b(m);
    b.before(user);
    if (inst.op == Op::FunctionCall) return passBothHalves(b, user);
    if (inst.op != Op::Image) return sampleWithBothHalves(b, inst);
    hasReplaced_[functionOf(m, user)] = true;
    m.replace(user, textureOf(inst.operand(0)));
  }

  Module& m;
  IdMap<Id> samplers_;       // by texture
  IdMap<Id> textures_;       // by sampler
  IdMap<bool> hasReplaced_;  // by function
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
