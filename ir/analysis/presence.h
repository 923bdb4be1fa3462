#pragma once

#include "ir/module.h"

namespace sheen {

// False only if no instruction, in a function or not, has this op and passes the test. It follows no links, so it is
// a cheap way to skip a walk. The test may be shown what has been removed, and should look only at its type.
template <class Test>
bool mayHaveOne(const Module& m, Op op, Test test) {
  for (Id id{m.mayHave(op) ? m.idBound() : 1}; --id.index > 0;) {
    if (m[id].op == op && test(m[id])) return true;
  }
  return false;
}

}  // namespace sheen
