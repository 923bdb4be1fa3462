// FXC judges control flow by where its conditions' data come from. This follows the data as FXC does, through variables
// and calls, without regard to order.
#include "emit/hlsl/fxc.h"
#include "emit/lower/barriers.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/semantics.h"

namespace sheen::hlsl {
namespace {

enum class Origin : uint8_t { Constants, Uniforms, Thread };

class Origins {
 public:
  explicit Origins(const Module& module) : m(module) {
    forEachInstruction(m, [&](Id id) { connect(id); });
    std::ranges::sort(flows_);
    for (Id global : m.globals) {
      if (m[global].op == Op::Variable) spread(global, originOfGlobal(global));
    }
  }

  Origin operator[](Id value) const { return origins_.get(value); }

 private:
  Origin originOfGlobal(Id global) const {
    using enum spv::StorageClass;
    spv::StorageClass storage = storageAt(m, global);
    if (storage == Private) return Origin::Constants;
    std::optional<spv::BuiltIn> builtIn = builtInOf(m, global);
    if (builtIn == spv::BuiltIn::WorkgroupId || builtIn == spv::BuiltIn::NumWorkgroups) return Origin::Uniforms;
    bool isWritten = storage == UniformConstant ? registerClass(m, global) == 'u' : !isReadOnly(m, global);
    return storage == Input || isWritten ? Origin::Thread : Origin::Uniforms;
  }

  void flow(Id from, Id to) { flows_.emplace_back(from.index, to.index); }

  void connect(Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::Store) {
      flow(inst.operand(1), rootOf(m, inst.operand(0)));
    } else if (passesArguments(inst.op)) {
      for (size_t i = 0; Id argument : argumentsOf(inst)) flow(argument, parametersOf(m, targetOf(inst))[i++]);
    } else if (inst.op == Op::Return && inst.operandCount() > 0) {
      flow(inst.operand(0), m[inst.parent].parent);
    } else if (inst.op == Op::FunctionCall) {
      flow(calleeOf(inst), id);
      for (size_t i = 0; Id argument : callArguments(inst)) {
        Id parameter = functionParameters(m, calleeOf(inst))[i++];
        flow(argument, parameter);
        if (isPointer(m, m.typeOf(argument))) flow(parameter, rootOf(m, argument));
      }
    } else if (inst.op != Op::ArrayLength && (inst.op < Op::ImageQuerySizeLod || inst.op > Op::ImageQuerySamples)) {
      for (Id operand : inst.operands()) flow(operand, id);
    }
  }

  void spread(Id source, Origin origin) {
    for (std::vector<Id> pending{source}; !pending.empty();) {
      Id value = popBack(pending);
      if (origins_.get(value) >= origin) continue;
      origins_[value] = origin;
      auto next = std::ranges::lower_bound(flows_, std::pair(value.index, 0U));
      for (; next != flows_.end() && next->first == value.index; ++next) pending.push_back(Id{next->second});
    }
  }

  const Module& m;
  std::vector<std::pair<uint32_t, uint32_t>> flows_;
  IdMap<Origin> origins_;
};

class ControlFlow {
 public:
  ControlFlow(Module& module, Requirements& needs) : m(module), needs_(needs), origins_(module), cfg_(module) {}

  // Callees come first.
  void fit(Id function) {
    cfg_.analyse(function);
    for (const Cfg::Block& block : cfg_.blocks()) noteExit(function, block);
    for (const Cfg::Block& block : cfg_.blocks()) {
      for (Id id : m.children(block.id)) {
        if (m[id].op == Op::If) m[id].literals()[0] = 0;
        if (syncs(id)) checkBarrier(function, block, id);
        if (derives(id)) keepLoopsRolled(function, block);
      }
    }
  }

 private:
  bool syncs(Id id) const {
    if (m[id].op == Op::FunctionCall) return syncs_.get(calleeOf(m[id]));
    return m[id].op == Op::ControlBarrier && decodeBarrier(m, id).execution != spv::Scope::Subgroup;
  }

  bool derives(Id id) const {
    return m[id].op == Op::FunctionCall ? derives_.get(calleeOf(m[id]))
                                        : traits(m[id]).convergence == Convergence::Derivative;
  }

  Origin conditionOf(Id construct) const {
    return m[construct].op == Op::If ? origins_[m[construct].operand(0)] : Origin::Constants;
  }

  // A jump that only some threads take makes the rest of what it leaves vary.
  void noteExit(Id function, const Cfg::Block& block) {
    const Inst& end = m[terminatorOf(m, block.id)];
    Id left = end.op == Op::Return ? function : end.op == Op::Branch ? cfg_[targetOf(end)].owner : Id{};
    if (!left || m[left].op == Op::If || (end.op == Op::Branch && cfg_.isHeader(targetOf(end)))) return;
    Origin origin = Origin::Constants;
    Id firstVarying;
    for (Id around = block.enclosing; around && around != left; around = cfg_.around(around).enclosing) {
      origin = std::max(origin, conditionOf(around));
      if (conditionOf(around) == Origin::Thread) firstVarying = around;
    }
    bool breaks = m[left].op == Op::Loop && targetOf(end) == mergeOf(m[left]);
    if (breaks && origin == Origin::Constants) isCounted_[left] = true;
    if (firstVarying && variesFrom_.get(left) == 0)
      variesFrom_[left] = breaks ? 1 : cfg_.position(m[firstVarying].parent) + 2;
  }

  void checkBarrier(Id function, const Cfg::Block& block, Id id) {
    syncs_[function] = true;
    auto hasBeenLeft = [&](Id region) {
      return variesFrom_.get(region) != 0 && variesFrom_.get(region) <= cfg_.position(block.id) + 1;
    };
    bool varies = hasBeenLeft(function);
    for (Id around = block.enclosing; around; around = cfg_.around(around).enclosing)
      varies |= conditionOf(around) == Origin::Thread || hasBeenLeft(around);
    if (varies) needs_.needModel(60, id, "a barrier in control flow that depends on the thread or on writable memory");
  }

  // FXC would try to unroll them, and fail.
  void keepLoopsRolled(Id function, const Cfg::Block& block) {
    derives_[function] = true;
    for (Id loop = block.loop; loop; loop = cfg_.around(loop).loop) {
      uint32_t& control = m[loop].literals()[0];
      control = (control & ~3U) | (isCounted_.get(loop) ? 0 : spv::LoopControl::DontUnroll);
    }
  }

  Module& m;
  Requirements& needs_;
  Origins origins_;
  Cfg cfg_;
  IdMap<bool> syncs_;  // by function, as is the next
  IdMap<bool> derives_;
  IdMap<bool> isCounted_;
  IdMap<uint32_t> variesFrom_;  // by function or construct: one more than the position of a block, or 0
};

}  // namespace

void fitControlFlow(Module& m, Requirements& needs) {
  ControlFlow flow(m, needs);
  for (Id function : m.functions) flow.fit(function);
}

}  // namespace sheen::hlsl
