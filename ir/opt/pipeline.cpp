#include "ir/opt/pipeline.h"

#include "ir/analysis/handles.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/opt/passes.h"
#include "ir/types.h"
#include "ir/verify/verify.h"

namespace sheen {
namespace {

constexpr Pass kByValue{"by-value", passByValue};
constexpr Pass kInline{"inline", inlineWorthwhileCalls};
constexpr Pass kInlineAll{"inline-all", [](Module& m) { inlineCalls(m, [](Id) { return true; }); }};
constexpr Pass kLocalise{"localise", localisePrivateGlobals};
constexpr Pass kSplit{"sroa", [](Module& m) { splitAggregates(m); }};
constexpr Pass kPromote{"mem2reg", [](Module& m) { promoteVariables(m); }};
constexpr Pass kPropagate{"sccp", propagateConstants};
constexpr Pass kClone{"clone", cloneFunctions};
constexpr Pass kSingleStore{"single-store", forwardSingleStores};
constexpr Pass kRanges{"ranges", propagateRanges};
constexpr Pass kUnroll{"unroll", unrollLoops};
constexpr Pass kNumber{"gvn", numberValues};
constexpr Pass kTrim{"dead-components", trimVectors};
constexpr Pass kConvertIfs{"if-convert", convertIfs};
constexpr Pass kSimplify{"simplify", simplifyInstructions};
constexpr Pass kCleanUp{"cfg", cleanUpControlFlow};
constexpr Pass kDeadCode{"dce", removeDeadCode};
constexpr Pass kInlineHandles{"inline-handles", [](Module& m) {
                                IdMap<bool> misusers = findHandleMisusers(m);
                                inlineCalls(m, [&](Id call) { return misusers.get(m[call].operand(0)); });
                              }};
constexpr Pass kSplitHandles{"sroa-handles", [](Module& m) { splitAggregates(m, Variables::HoldingHandles); }};
constexpr Pass kPromoteHandles{"mem2reg-handles", [](Module& m) { promoteVariables(m, Variables::HoldingHandles); }};

constexpr Pass kAll[] = {kByValue,    kInline,    kInlineAll, kClone,         kLocalise,     kSingleStore,   kSplit,
                         kPromote,    kPropagate, kRanges,    kUnroll,        kSimplify,     kNumber,        kTrim,
                         kConvertIfs, kCleanUp,   kDeadCode,  kInlineHandles, kSplitHandles, kPromoteHandles};

struct Runner {
  Module& m;
  const PassObserver& afterPass;

  // Returns whether anything changed.
  bool operator()(List<Pass> passes) const {
    uint32_t revision = m.revision();
    for (const Pass& pass : passes) {
      pass.run(m);
      if (afterPass) afterPass(pass.name, m);
    }
    return m.revision() != revision;
  }
};

bool hasLocalVariables(const Module& m) {
  bool found = false;
  forEachInstruction(m, [&](Id id) { found |= m[id].op == Op::Variable; });
  return found;
}

bool hasInvariantOutput(const Module& m) {
  return std::ranges::any_of(m.globals, [&](Id global) {
    if (m[global].op != Op::Variable || storageAt(m, global) != spv::StorageClass::Output) return false;
    auto isInvariant = [&](Id id) { return hasDecoration(m, id, spv::Decoration::Invariant); };
    Id type = innermostElement(m, storedType(m, global));
    return isInvariant(global) || (isStruct(m, type) && std::ranges::any_of(members(m, type), isInvariant));
  });
}

FloatRules floatRulesOf(const Module& m, bool fastMath) {
  auto anyHas = [&](spv::ExecutionMode kind) {
    return std::ranges::any_of(m.entryPoints, [&](Id entryPoint) { return hasMode(m, entryPoint, kind); });
  };
  if (anyHas(spv::ExecutionMode::RoundingModeRTZ)) return FloatRules::RoundsTowardsZero;
  if (hasInvariantOutput(m)) return FloatRules::Invariant;
  return fastMath && !anyHas(spv::ExecutionMode::SignedZeroInfNanPreserve) ? FloatRules::Fast : FloatRules::Vulkan;
}

}  // namespace

std::span<const Pass> allPasses() { return kAll; }

const Pass* findPass(std::string_view name) {
  const Pass* found = std::ranges::find(kAll, name, &Pass::name);
  return found != std::end(kAll) ? found : nullptr;
}

void optimise(Module& m, const OptimiseOptions& options, const PassObserver& afterPass) {
  m.floatRules = floatRulesOf(m, options.fastMath);
  Runner run{m, afterPass};
  if (!options.passes.empty()) return void(run(options.passes));

  auto hasCalls = [&] { return m.functions.size() > 1; };
  auto hasBlocks = [&] { return hasCalls() || m.first(m.functions[0]) != m.last(m.functions[0]); };
  auto simplifyAll = [&] {
    run({kLocalise, kSplit, kPromote});
    if (hasBlocks()) run({kPropagate, kCleanUp});
    run({kNumber, kDeadCode});
  };

  // Callees are made small first: that is what the inliner measures and copies.
  if (hasCalls()) run({kByValue, kSplit, kPromote, kDeadCode, options.inlinesAll ? kInlineAll : kInline});
  simplifyAll();
  // Constants have removed calls, and have reached others.
  if (hasCalls() && run({kClone, kInline})) simplifyAll();
  // What is still in memory is indexed by values, or by constants that were found only now.
  if (hasLocalVariables(m) && run({kSingleStore, kSplit, kPromote})) run({kPropagate, kNumber, kDeadCode});
  if (hasBlocks() && run({kUnroll})) simplifyAll();
  if (!run({kRanges, kTrim, kConvertIfs, kCleanUp})) return;
  // Arms that have only now become cheap.
  if (run({kNumber, kDeadCode}) && hasBlocks() && run({kConvertIfs, kCleanUp})) run({kNumber, kDeadCode});
}

void legalise(Module& m, const PassObserver& afterPass) {
  if (!findMisusedHandle(m)) return;
  Runner{m, afterPass}({kInlineHandles, kLocalise, kSplitHandles, kPromoteHandles, kCleanUp, kSimplify, kDeadCode});
  // An index or a condition may be constant once everything else is known, or once its loop is unrolled.
  for (int round = 0; round < 2 && findMisusedHandle(m); ++round) optimise(m, {.inlinesAll = true}, afterPass);
  if (Id culprit = findMisusedHandle(m)) {
    failAt(m, culprit,
           "a texture, sampler or buffer is chosen at run time; only an index into a resource array may vary");
  }
}

void verifyAfterPass(std::string_view pass, const Module& m) {
  try {
    verify(m);
  } catch (const CompileError& error) {
    throw CompileError(fmt::format("internal error: after pass '{}': {}", pass, error.what()), error.file, error.line);
  }
}

}  // namespace sheen
