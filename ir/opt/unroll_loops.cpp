// A pass of the loop is copied whole, from its header to its back edge, which then leads to the next copy. The copy's
// `continue` becomes the exit of a Once, and every `break` leaves a Once around all the copies:
//
//   once { once { pass 1 } step;  once { pass 2 } step;  ...  }
//
// So no shape of loop is special, and the passes that follow fold what is now constant. Values that are read after the
// loop go through variables first. Each round takes the innermost loops that it can.
#include <bit>

#include "ir/analysis/loop_indexing.h"
#include "ir/analysis/trip_count.h"
#include "ir/builder.h"
#include "ir/edit/blocks.h"
#include "ir/edit/clone.h"
#include "ir/edit/dominance_repair.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

using spv::LoopControl;

// In instructions, all copies together.
constexpr uint32_t kUnaskedBudget = 256;
constexpr uint32_t kLoopBudget = 32'768;
constexpr uint32_t kModuleBudget = 262'144;
constexpr int kMostRounds = 6;

// The factor that the loop asks for, or 0.
uint32_t partialCount(const Inst& loop) {
  constexpr uint32_t kEarlierParameters = LoopControl::PartialCount - LoopControl::DependencyLength;
  size_t at = 1 + size_t(std::popcount(loop.literal(0) & kEarlierParameters));
  return (loop.literal(0) & LoopControl::PartialCount) != 0 && at < loop.literalCount() ? loop.literal(at) : 0;
}

class Unroller {
 public:
  explicit Unroller(Module& module)
      : m(module), b_(module), cfg_(module), counter_(module, cfg_), cloner_(module), order_(module) {}

  bool unrollInnermost(Id function) {
    auto opensLoop = [&](Id block) { return m[terminatorOf(m, block)].op == Op::Loop; };
    Id block = m.first(function);
    while (block && !opensLoop(block)) block = m[block].next;
    if (!block) return false;

    cfg_.analyse(function);
    std::vector<Plan> plans = choosePlans();
    if (plans.empty()) return false;
    releaseValues(plans);
    for (const Plan& plan : plans) unroll(plan);
    order_.restore(function);
    return true;
  }

 private:
  struct Plan {
    Id loop;
    TripCount trips;
    uint32_t peeled = 0;  // passes that stand alone
    uint32_t factor = 0;  // passes in each trip of the loop that remains, if one does
    Id backEdge;
    Id beforeContinues;  // where the Once for `continue` opens, if one is needed
  };

  uint32_t sizeOf(Id loop) const {
    return sizesBefore_[cfg_.position(mergeOf(m[loop]))] - sizesBefore_[cfg_.position(headerOf(m[loop]))];
  }
  bool mayUnroll(Id loop) const { return (m[loop].literal(0) & LoopControl::DontUnroll) == 0; }

  void findWantedLoops() {
    LoopIndexing indexing = findLoopIndexing(m, cfg_);
    for (Id loop : indexing.required) {
      // Its count may depend on the loop around it.
      while (loop && !std::exchange(isWanted_[loop], true) && !counter_.count(loop, kLoopBudget / sizeOf(loop))) {
        loop = cfg_.around(loop).loop;
      }
    }
    for (const std::vector<Id>& loops : indexing.byArray) {
      auto isSmall = [&](Id loop) {
        uint32_t room = kUnaskedBudget;
        for (Id inner : loops) {
          if (inner != loop && cfg_.isInside(m[inner].parent, loop))
            room /= counter_.count(inner, kUnaskedBudget).value_or(TripCount{1}).passes;
        }
        return mayUnroll(loop) && counter_.count(loop, room / sizeOf(loop) + 1);
      };
      if (loops.size() > kMostRounds || !std::ranges::all_of(loops, isSmall)) continue;
      for (Id loop : loops) isWanted_[loop] = true;
    }
  }

  std::optional<Plan> planFor(Id loop) {
    Ids sources = cfg_.predecessors(headerOf(m[loop]));
    uint32_t factor = isWanted_.get(loop) ? 0 : partialCount(m[loop]);
    bool isAsked = factor != 0 ? factor > 1 : isWanted_.get(loop) || (m[loop].literal(0) & LoopControl::Unroll) != 0;
    if (!isAsked || !mayUnroll(loop) || sources.size() < 2) return std::nullopt;

    uint32_t mostCopies = std::min(kLoopBudget, room_) / sizeOf(loop);
    Plan plan{loop, counter_.count(loop, factor != 0 ? kLoopBudget / 8 : mostCopies).value_or(TripCount{})};
    if (plan.trips.test && (factor == 0 || plan.trips.passes - 1 <= factor)) {
      plan.peeled = plan.trips.passes;
    } else {
      plan.factor = factor;
      if (plan.trips.isExact) plan.peeled = (plan.trips.passes - 1) % factor;
    }
    uint64_t copies = uint64_t{plan.peeled} + plan.factor;
    if (copies == 0 || copies > mostCopies) return std::nullopt;
    room_ -= uint32_t(copies) * sizeOf(loop);
    plan.backEdge = terminatorOf(m, sources[1]);
    if (!cfg_.continuesOnlyAtEnd(loop)) plan.beforeContinues = cfg_.blockBeforeContinues(loop);
    return plan;
  }

  std::vector<Plan> choosePlans() {
    sizesBefore_.assign(1, 0);
    for (const Cfg::Block& block : cfg_.blocks()) sizesBefore_.push_back(sizesBefore_.back() + codeSize(m, block.id));
    findWantedLoops();
    std::vector<Plan> plans;
    for (size_t at = cfg_.blocks().size(); at-- > 0;) {
      Id end = terminatorOf(m, cfg_.blocks()[at].id);
      if (m[end].op != Op::Loop || (!plans.empty() && cfg_.isInside(m[plans.back().loop].parent, end))) continue;
      if (std::optional<Plan> plan = planFor(end)) plans.push_back(*plan);
    }
    return plans;
  }

  // Afterwards nothing outside a loop uses what is inside, and no variable or its declaration is there to be copied.
  void releaseValues(const std::vector<Plan>& plans) {
    std::vector<Id> loopAt(cfg_.blocks().size());
    for (const Plan& plan : plans) {
      for (Id block = headerOf(m[plan.loop]); block != mergeOf(m[plan.loop]); block = m[block].next) {
        loopAt[cfg_.position(block)] = plan.loop;
        for (Id id : m.children(block)) {
          if (m[id].op != Op::Variable && m[id].op != Op::DebugDeclare) continue;
          m.unlink(id);
          m.insertBefore(plan.loop, id);
        }
      }
    }
    bridgeUses(m, cfg_, [&](Id definition, Id use) {
      Id loop = loopAt[cfg_.position(definition)];
      return loop && loop != loopAt[cfg_.position(use)];
    });
  }

  struct Pass {
    Id header;
    Id continuing;
    Id backEdge;
  };

  // `jump` is to lead to the copy. `leaves` is what its test does, if that is known.
  Pass copyPass(const Plan& plan, Id jump, std::optional<bool> leaves, bool keepsContinue = false) {
    const Inst& loop = m[plan.loop];
    Id parts[] = {continueOf(loop), plan.backEdge, plan.trips.test, plan.beforeContinues};
    Id header = cloner_.cloneBlocks(headerOf(loop), mergeOf(loop), m[loop.parent].parent, headerOf(loop), parts);
    auto [continuing, backEdge, test, beforeContinues] = parts;
    m[jump].operands()[0] = header;
    if (leaves) m[test].operands()[0] = boolConstant(m, *leaves == plan.trips.leavesIf);
    if (beforeContinues && !keepsContinue) openOnce(m, m.first(beforeContinues), continuing);
    return {header, continuing, backEdge};
  }

  void unroll(const Plan& plan) {
    Id merge = mergeOf(m[plan.loop]);
    std::optional<bool> stays = plan.trips.isExact ? std::optional(false) : std::nullopt;
    Id start = b_.before(plan.loop).branch(headerOf(m[plan.loop]), argumentsOf(m[plan.loop]));
    Id jump = start;
    for (uint32_t i = 0; i < plan.peeled; ++i) {
      jump = copyPass(plan, jump, plan.factor == 0 && i + 1 == plan.peeled ? true : stays).backEdge;
    }
    plan.factor == 0 ? m.reshape(jump, Op::Unreachable, {}) : repeatRest(plan, jump, stays);
    m.unlink(plan.loop);
    openOnce(m, start, merge);
  }

  // What is left divides by the factor, so only the first copy can meet the end.
  void repeatRest(const Plan& plan, Id entrance, std::optional<bool> stays) {
    Id merge = mergeOf(m[plan.loop]);
    Id ownMerge = newForwardingBlock(m, merge, headerOf(m[plan.loop]));
    Pass last{.backEdge = entrance};
    for (uint32_t i = 0; i < plan.factor; ++i) {
      cloner_.substitute(merge, ownMerge);
      last = copyPass(plan, last.backEdge, i == 0 ? std::nullopt : stays, i + 1 == plan.factor);
    }
    m[last.backEdge].operands()[0] = targetOf(m[entrance]);
    std::vector<Id> operands{ownMerge, last.continuing};
    operands.insert(operands.end(), m[entrance].operands().begin(), m[entrance].operands().end());
    m.reshape(entrance, Op::Loop, operands, {0});
  }

  Module& m;
  Builder b_;
  Cfg cfg_;
  TripCounter counter_;
  Cloner cloner_;
  BlockOrder order_;
  IdMap<bool> isWanted_;
  std::vector<uint32_t> sizesBefore_;  // by a block's position
  uint32_t room_ = kModuleBudget;
};

}  // namespace

void unrollLoops(Module& m) {
  if (!m.mayHave(Op::Loop)) return;
  Unroller unroller(m);
  for (int round = 0; round < kMostRounds; ++round) {
    bool changed = false;
    for (Id function : m.functions) changed |= unroller.unrollInnermost(function);
    if (!changed) return;
    // The next round needs its counters in values again, and true sizes.
    promoteVariables(m);
    propagateConstants(m);
    cleanUpControlFlow(m);
    removeDeadCode(m);
  }
}

}  // namespace sheen
