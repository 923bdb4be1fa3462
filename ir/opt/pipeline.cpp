#include "ir/opt/pipeline.h"

#include "ir/analysis/handles.h"
#include "ir/error.h"
#include "ir/opt/passes.h"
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
constexpr Pass kSimplify{"simplify", simplifyInstructions};
constexpr Pass kCleanUp{"cfg", cleanUpControlFlow};
constexpr Pass kDeadCode{"dce", removeDeadCode};
constexpr Pass kInlineHandles{"inline-handles", [](Module& m) {
                                IdMap<bool> misusers = findHandleMisusers(m);
                                inlineCalls(m, [&](Id call) { return misusers.get(m[call].operand(0)); });
                              }};
constexpr Pass kSplitHandles{"sroa-handles", [](Module& m) { splitAggregates(m, Variables::HoldingHandles); }};
constexpr Pass kPromoteHandles{"mem2reg-handles", [](Module& m) { promoteVariables(m, Variables::HoldingHandles); }};

constexpr Pass kAll[] = {kByValue,  kInline,  kInlineAll, kLocalise,      kSplit,        kPromote,       kPropagate,
                         kSimplify, kCleanUp, kDeadCode,  kInlineHandles, kSplitHandles, kPromoteHandles};

void run(Module& m, List<Pass> passes, const PassObserver& afterPass) {
  for (const Pass& pass : passes) {
    pass.run(m);
    if (afterPass) afterPass(pass.name, m);
  }
}

}  // namespace

std::span<const Pass> allPasses() { return kAll; }

void optimise(Module& m, const PassObserver& afterPass) {
  // Callees are made small first: that is what the inliner measures and copies.
  if (m.functions.size() > 1) run(m, {kByValue, kSplit, kPromote, kDeadCode, kInline}, afterPass);
  run(m, {kLocalise, kSplit, kPromote, kPropagate, kCleanUp, kSimplify, kDeadCode}, afterPass);
  // Arms that dead code left empty.
  if (m.mayHave(Op::Branch)) run(m, {kCleanUp, kSimplify, kDeadCode}, afterPass);
}

void legalise(Module& m, const PassObserver& afterPass) {
  if (!findMisusedHandle(m)) return;
  run(m, {kInlineHandles, kLocalise, kSplitHandles, kPromoteHandles, kCleanUp, kSimplify, kDeadCode}, afterPass);
  // An index or a condition may be constant once everything else is known.
  for (int round = 0; round < 2 && findMisusedHandle(m); ++round) {
    run(m, {kInlineAll}, afterPass);
    optimise(m, afterPass);
  }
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
