#include "ir/builder.h"
#include "ir/edit/blocks.h"
#include "ir/edit/parameters.h"
#include "ir/opt/dissolve_once.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

class CleanUp {
 public:
  explicit CleanUp(Module& module) : m(module), b_(module), cfg_(module), order_(module) {}

  void run(Id function) {
    function_ = function;
    bool changed = false;
    for (Id block : m.children(function)) changed |= foldConstantChoice(m, terminatorOf(m, block));
    if (changed) order_.restore(function);
    cfg_.analyse(function);

    forEachOpener([&](Id id) { return m[id].op == Op::Loop && openLoopThatNeverRepeats(id); });
    forEachOpener([&](Id id) { return m[id].op == Op::Once && dissolveOnce(m, cfg_, id); });

    changed = false;
    for (const Cfg::Block& block : cfg_.blocks().subspan(1)) changed |= removeTrivialParameters(block.id);
    if (changed) m.resolveFunction(function);
    mergeBlocks();
  }

 private:
  // Calls `change` on each terminator, and brings the order and `cfg_` up to date if it ever returns true.
  template <class Change>
  void forEachOpener(Change change) {
    bool changed = false;
    for (const Cfg::Block& block : cfg_.blocks()) changed |= change(terminatorOf(m, block.id));
    if (!changed) return;
    order_.restore(function_);
    cfg_.analyse(function_);
  }

  // Its break and its continue each become the exit of a Once.
  bool openLoopThatNeverRepeats(Id id) {
    const Inst& loop = m[id];
    if (cfg_.predecessors(headerOf(loop)).size() > 1) return false;
    Id body = newBlock(m, function_);
    b_.atEnd(body).branch(headerOf(loop), argumentsOf(loop));
    if (!cfg_.predecessors(continueOf(loop)).empty()) {
      Id inner = std::exchange(body, newBlock(m, function_));
      b_.atEnd(body).emit(Op::Once, {}, {continueOf(loop), inner});
    }
    m.reshape(id, Op::Once, {mergeOf(loop), body});
    return true;
  }

  // The one value that a parameter can have, if there is only one.
  Id onlyArgument(Id block, size_t index) {
    Id parameter = parametersOf(m, block)[index];
    Id only;
    bool metUndefined = false;
    for (Id source : cfg_.predecessors(block)) {
      Id argument = m.resolve(argumentsOf(m[terminatorOf(m, source)])[index]);
      metUndefined |= m[argument].op == Op::Undef;
      if (argument == parameter || argument == only || m[argument].op == Op::Undef) continue;
      if (only) return {};
      only = argument;
    }
    if (!only) return undefinedValue(m, m.typeOf(parameter));
    Id home = m[only].parent;
    return !metUndefined || !home || (home != block && cfg_.dominates(home, block)) ? only : Id{};
  }

  bool removeTrivialParameters(Id block) {
    bool changed = false;
    for (size_t i = 0; Id parameter : parametersOf(m, block)) {
      Id only = onlyArgument(block, i++);
      if (only) m.replace(parameter, only);
      changed |= bool(only);
    }
    if (changed) removeReplacedParameters(m, cfg_, block);
    return changed;
  }

  void mergeBlocks() {
    for (Id block = m.first(function_); block; block = m[block].next) {
      for (const Inst* end = &m[terminatorOf(m, block)]; end->op == Op::Branch; end = &m[terminatorOf(m, block)]) {
        const Cfg::Block& target = cfg_[targetOf(*end)];
        if (target.owner || target.predecessorCount != 1 || !argumentsOf(*end).empty()) break;
        absorbBlock(m, block, target.id);
      }
    }
  }

  Module& m;
  Builder b_;
  Cfg cfg_;
  BlockOrder order_;
  Id function_;
};

}  // namespace

void cleanUpControlFlow(Module& m) {
  CleanUp cleanUp(m);
  for (Id function : m.functions) {
    if (m.first(function) != m.last(function)) cleanUp.run(function);
  }
}

}  // namespace sheen
