#include "ir/analysis/declaration_order.h"

#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/types.h"

namespace sheen {

void DeclarationOrder::addNew(Id id) {
  if (order_.empty()) {
    order_.reserve(128);
    stack_.reserve(32);
  }
  // Most are made of what is listed already.
  auto isListed = [&](Id part) { return seen_.get(part); };
  if (isListed(m.typeOf(id)) && std::ranges::all_of(m[id].operands(), isListed) && !m.mayHave(Op::DecorateId)) {
    seen_[id] = true;
    return order_.push_back(id);
  }
  // A value's type is completed first, since only types may refer to a pointer that is not yet defined.
  for (Id root : {m.typeOf(id), id}) {
    visit(root);
    while (!postponed_.empty()) visit(popBack(postponed_));
  }
}

void DeclarationOrder::visit(Id root) {
  auto push = [&](Id id) {
    if (!seen_.get(id) && m[id].op != Op::Function) stack_.emplace_back(id, false);
  };
  push(root);
  while (!stack_.empty()) {
    auto [id, complete] = popBack(stack_);
    if (complete) order_.push_back(id);
    if (complete || std::exchange(seen_[id], true)) continue;

    stack_.emplace_back(id, true);
    const Inst& inst = m[id];
    if (isPhysicalPointer(m, id) && isStruct(m, pointee(m, id))) {
      postponed_.push_back(pointee(m, id));
      continue;
    }
    for (size_t i = inst.operandCount(); i-- > 0;) push(inst.operand(i));
    push(inst.type);
    if (!m.mayHave(Op::DecorateId)) continue;
    for (Id decoration : decorationsOf(m, id)) {
      for (Id operand : m[decoration].operands()) push(operand);
    }
  }
}

void DeclarationOrder::addModule() {
  for (Id global : m.globals) add(global);
  for (Id entryPoint : m.entryPoints) {
    for (Id mode : m.children(entryPoint)) {
      for (Id operand : m[mode].operands()) add(operand);
    }
  }
  for (Id function : m.functions) {
    add(m.typeOf(function));
    for (Id block : m.children(function)) {
      // Values count as seen, so that nearly every operand fails add()'s first test.
      for (Id parameter : parametersOf(m, block)) {
        add(m.typeOf(parameter));
        seen_[parameter] = true;
      }
      for (Id id : m.children(block)) {
        if (isDebugRecord(m[id].op)) continue;
        add(m.typeOf(id));
        for (Id operand : m[id].operands()) add(operand);
        seen_[id] = true;
      }
    }
  }
}

}  // namespace sheen
