#include "emit/glsl/limits.h"
#include "emit/glsl/opengl/passes.h"
#include "emit/lower/composites.h"
#include "emit/lower/globals.h"
#include "emit/lower/stage_io.h"
#include "ir/edit/rewrite.h"

namespace sheen::glsl {
namespace {

bool writesSharedMemory(const Module& m, const Inst& inst) {
  if (inst.op == Op::ImageWrite || isAtomic(inst.op)) return true;
  if (inst.op != Op::Store && inst.op != Op::Modf && inst.op != Op::Frexp) return false;
  return storageAt(m, inst.operand(inst.op == Op::Store ? 0 : 1)) == spv::StorageClass::StorageBuffer;
}

}  // namespace

void deferDemotion(Module& m) {
  if (!m.mayHaveAny({Op::DemoteToHelperInvocation, Op::IsHelperInvocationEXT})) return;
  bool demotes = false;
  bool writes = false;
  bool helps = false;  // what a demoted invocation computes may matter
  forEachInstruction(m, [&](Id id) {
    Op op = m[id].op;
    demotes |= op == Op::DemoteToHelperInvocation;
    writes |= writesSharedMemory(m, m[id]);
    helps |= traits(op).convergence != Convergence::None && op != Op::FunctionCall && op != Op::IsHelperInvocationEXT;
  });
  bool defers = demotes && helps;
  if (defers && writes) return;

  Id flag = defers ? newGlobal(m, spv::StorageClass::Private, boolType(m), m.strings.intern("isDemoted")) : Id{};
  if (flag) m.setOperands(flag, {boolConstant(m, false)});
  auto statement = [&](Builder& b, std::string_view text, Ids operands) {
    m[b.intrinsic(text, {}, operands, Op::DemoteToHelperInvocation)].flags.add(Flag::Pinned);
  };
  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    if (m[id].op == Op::IsHelperInvocationEXT) {
      Id fromStart = b.load(builtInInput(m, spv::BuiltIn::HelperInvocation, boolType(m)));
      return flag ? b.apply(Op::LogicalOr, {fromStart, b.load(flag)}) : fromStart;
    }
    if (m[id].op != Op::DemoteToHelperInvocation) return {};
    flag ? void(b.store(flag, boolConstant(m, true))) : statement(b, "discard", {});
    return erased(m, id);
  });
  Builder b(m);
  for (Id exit : flag ? entryReturns(m) : std::vector<Id>())
    statement(b.before(exit), "if ($0) discard", {b.before(exit).load(flag)});
}

Id lowerForVersion(Builder& b, Id id, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  requireForInstruction(m, id, prelude);
  if (inst.op == Op::Fma && !prelude.has(feature::kPrecise))
    return b.apply(Op::FAdd, {b.apply(Op::FMul, inst.operands().first(2)), inst.operand(2)});
  if (inst.op == Op::Fma) prelude.require(feature::kPrecise, id);
  if (inst.op != Op::Select) return {};
  if (isAggregate(m, inst.type) && prelude.dialect.isEs()) return selectByParts(b, id);  // as WebGL demands
  bool mixes = isVector(m, m.typeOf(inst.operand(0))) && !isFloat(m, inst.type);
  return mixes && !prelude.has(feature::kIntegerMix) ? applyPerComponent(b, id) : Id{};
}

}  // namespace sheen::glsl
