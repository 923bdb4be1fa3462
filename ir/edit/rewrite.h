#pragma once

#include "ir/builder.h"

namespace sheen {

// One walk that offers each instruction, with its operands resolved, to `rule(builder, id)`. The builder stands before
// the instruction. The rule returns what replaces it, or none to keep it, reshaped or not; it may also unlink it.
//
// Whatever a rule adds before the instruction is offered in turn, so a rule may be written in terms of ops that other
// rules rewrite. It must not add what it would itself rewrite again.
template <class Rule>
void rewriteFunction(Module& m, Id function, Rule rule) {
  Builder b(m);
  std::vector<Id> done;  // kept instructions that wait while what was added before them is offered
  for (Id block : m.children(function)) {
    Id previous;
    for (Id id = m.first(block); id; id = previous ? m[previous].next : m.first(block)) {
      Inst& inst = m[id];
      m.resolveOperands(inst);
      if (!done.empty() && done.back() == id) {
        previous = popBack(done);
        continue;
      }
      Id replacement = rule(b.before(id).precise(inst.has(Flag::NoContraction)), id);
      if (replacement) m.replace(id, replacement);
      if (!inst.parent) continue;
      if ((previous ? m[previous].next : m.first(block)) == id) {
        previous = id;
      } else {
        done.push_back(id);
      }
    }
  }
}

template <class Rule>
void rewriteModule(Module& m, Rule rule) {
  for (Id function : m.functions) rewriteFunction(m, function, rule);
}

// For a rule that has dealt with an instruction without a result.
inline Id erased(Module& m, Id id) {
  m.unlink(id);
  return {};
}

}  // namespace sheen
