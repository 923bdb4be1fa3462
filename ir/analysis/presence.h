// Finding instructions by their op, which is far quicker than a walk where few have it. These go by id, not by place,
// and also meet what is in no function or has been removed.
#pragma once

#include "ir/control.h"

namespace sheen {

template <class Visit>
void forEachWith(const Module& m, Op op, Visit visit) {
  if (!m.mayHave(op)) return;
  for (Id id = m.nextWith(op); id; id = m.nextWith(op, id)) visit(id);
}

// Only those that stand in the module's functions.
template <class Visit>
void forEachInFunctions(const Module& m, List<Op> ops, Visit visit) {
  IdMap<bool> isListed;
  for (Id function : m.functions) isListed[function] = true;
  for (Op op : ops) {
    forEachWith(m, op, [&](Id id) {
      if (isListed.get(functionOf(m, id))) visit(id);
    });
  }
}

// False only if no instruction has this op and passes the test, which lets a pass skip its walk.
template <class Test>
bool mayHaveOne(const Module& m, Op op, Test test) {
  Id id = m.nextWith(op);
  while (id && !test(id)) id = m.nextWith(op, id);
  return bool(id);
}

}  // namespace sheen
