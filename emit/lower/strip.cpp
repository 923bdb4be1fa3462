#include "emit/lower/strip.h"

#include "ir/debug.h"

namespace sheen {

void strip(Module& m) {
  dropDebugInfo(m);
  m.debug = {};
  for (uint32_t index = 1; index < m.idBound(); ++index) {
    Inst& inst = m[Id{index}];
    bool nameIsContents = inst.op == Op::EntryPoint || inst.op == Op::String || inst.op == Op::ExtInstImport;
    if (!nameIsContents) inst.name = {};
  }
}

}  // namespace sheen
