#include "emit/lower/instructions.h"

#include "emit/lower/arithmetic.h"
#include "emit/lower/barriers.h"
#include "emit/lower/composites.h"
#include "ir/analysis/declaration_order.h"
#include "ir/edit/blocks.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"
#include "ir/fold.h"
#include "ir/simplify.h"

namespace sheen {
namespace {

class Lowering {
 public:
  Lowering(Module& module, const Rule& targetRule) : m(module), targetRule_(targetRule) {}

  // Every instruction is given `flags` first, those that rules add too.
  void lower(Id function, Flags flags = {}) {
    rewriteFunction(m, function, [&](Builder& b, Id id) {
      m[id].flags.add(flags);
      // glslang, for one, folds a comparison of two vector literals in HLSL to a scalar.
      if (Id constant = traits(m[id].op).fold ? foldConstants(m, m[id], m[id].operands()) : Id{}) return constant;
      Id replacement = isAtomic(m[id].op) ? fenceAtomic(b, id) : matchSignedness(b, id);
      if (!replacement) replacement = targetRule_(b, id);
      return replacement || !m[id].parent ? replacement : sharedRule(b, id);
    });
  }

  // The rules want a block to work in, so the expression visits one. It keeps its id, which types may refer to.
  void lowerExpression(Id expression) {
    Id function = m.create(Op::Function);
    Builder b(m);
    b.atEnd(newBlock(m, function));
    Id copy = b.insert(m.duplicate(expression));
    m[copy].name = {};
    Id result = b.emit(Op::Return, {}, {copy});
    lower(function, Flag::Specialised);
    for (Id part : m.children(m.first(function))) m.unlink(part);
    m.reshape(expression, Op::CopyObject, m[result].operands());
    m.globals.push_back(expression);
  }

 private:
  Id sharedRule(Builder& b, Id id) {
    const Inst& inst = m[id];
    switch (inst.op) {
      case Op::CompositeInsert:
        if (!isVector(m, inst.type)) return lowerInsert_(b, id);
        [[fallthrough]];
      case Op::CompositeConstruct:
      case Op::VectorShuffle:
      case Op::VectorInsertDynamic: return lowerVectorAssembly(b, id);
      case Op::CompositeExtract: return simplifyComposite(m, id);
      case Op::CopyObject: return inst.has(Flag::Pinned) ? Id{} : inst.operand(0);
      case Op::CopyLogical: return copyByParts(b, inst.type, inst.operand(0));
      case Op::FOrdNotEqual:
      case Op::FUnordEqual:
      case Op::FUnordLessThan:
      case Op::FUnordLessThanEqual:
      case Op::FUnordGreaterThan:
      case Op::FUnordGreaterThanEqual: return expandRareComparison(b, id);
      case Op::Switch: return resizeSelector(b, id);
      case Op::QuantizeToF16: return expandQuantize(b, id);
      case Op::Modf:
      case Op::ModfStruct:
      case Op::Frexp:
      case Op::FrexpStruct: return lowerSplitFloat(b, id);
      case Op::Select:
        if (isLogicalPointer(m, inst.type)) failAt(m, id, "variable pointers cannot be written as text");
        return {};
      default: return {};
    }
  }

  Module& m;
  const Rule& targetRule_;
  InsertLowering lowerInsert_;
};

}  // namespace

void lowerInstructions(Module& m, const Rule& targetRule) {
  Lowering lowering(m, targetRule);
  for (Id function : m.functions) lowering.lower(function);
  if (!m.mayHave(Op::SpecConstant)) return;
  DeclarationOrder used(m);
  used.addModule();
  // Users first, so that none looks into an operand that is lowered already.
  for (size_t i = used.list().size(); i-- > 0;) {
    Id id = used.list()[i];
    if (m[id].has(Flag::Specialised) && m[id].op != Op::SpecConstant) lowering.lowerExpression(id);
  }
}

}  // namespace sheen
