#include "compiler/hlsl_semantics.h"

#include "ir/edit/rewrite.h"

namespace sheen {

void restoreHlslSemantics(Module& m) {
  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    Inst& inst = m[id];
    switch (inst.op) {
      case Op::FMod: m.reshape(id, Op::FRem, inst.operands()); break;
      case Op::SMod: m.reshape(id, Op::SRem, inst.operands()); break;
      case Op::ShiftLeftLogical:
      case Op::ShiftRightLogical:
      case Op::ShiftRightArithmetic: {
        Id& count = inst.operands()[1];
        count = b.apply(Op::BitwiseAnd, {count, constantFromBits(m, m.typeOf(count), bitWidth(m, inst.type) - 1)});
        break;
      }
      default: break;
    }
    return {};
  });
}

}  // namespace sheen
