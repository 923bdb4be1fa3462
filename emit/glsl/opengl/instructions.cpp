#include "emit/glsl/limits.h"
#include "emit/glsl/opengl/passes.h"
#include "emit/lower/composites.h"
#include "emit/lower/globals.h"
#include "emit/lower/stage_io.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"

namespace sheen::glsl {
namespace {

bool writesVisibly(const Module& m, const Inst& inst) {
  if (inst.op == Op::ImageWrite || isAtomic(inst.op)) return true;
  if (inst.op != Op::Store && inst.op != Op::Modf && inst.op != Op::Frexp) return false;
  return storageAt(m, inst.operand(inst.op == Op::Store ? 0 : 1)) == spv::StorageClass::StorageBuffer;
}

// Before GLSL 4.40, and in ES, a component cannot be interpolated by itself.
Id interpolateWholeVector(Builder& b, Id id) {
  Module& m = b.m;
  auto [root, indices] = accessPath(m, m[id].operand(0));
  if (indices.empty() || !isScalar(m, m.typeOf(id))) return {};
  Id component = popBack(indices);
  std::vector<Id> operands = Ids(m[id].operands()).copy();
  operands[0] = b.chain(root, indices);
  Id type = storedType(m, operands[0]);
  if (!isVector(m, type)) return {};
  return b.make(Op::VectorExtractDynamic, m.typeOf(id), {b.emit(m[id].op, type, operands), component});
}

}  // namespace

void dropIgnoredDepth(Module& m) {
  if (!hasMode(m, m.entryPoints[0], spv::ExecutionMode::EarlyFragmentTests)) return;
  for (Id global : m.globals) {
    if (builtInOf(m, global) == spv::BuiltIn::FragDepth) makePrivate(m, global);
  }
}

void deferDemotion(Module& m) {
  if (!m.mayHaveAny({Op::DemoteToHelperInvocation, Op::IsHelperInvocationEXT})) return;
  bool demotes = false;
  bool writes = false;
  bool helps = false;  // what a demoted invocation computes may matter
  forEachInstruction(m, [&](Id id) {
    Op op = m[id].op;
    demotes |= op == Op::DemoteToHelperInvocation;
    writes |= writesVisibly(m, m[id]);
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
  if (inst.op >= Op::InterpolateAtCentroid && inst.op <= Op::InterpolateAtOffset) return interpolateWholeVector(b, id);
  if (inst.op >= Op::ShiftRightLogical && inst.op <= Op::ShiftLeftLogical) {  // a wide count shifts only a wide value
    Id& count = m[id].operands()[1];
    if (bitWidth(m, m.typeOf(count)) == 64) count = b.convert(withScalar(m, m.typeOf(count), uintType(m)), count);
  }
  if (inst.op != Op::Select) return {};
  if (isAggregate(m, inst.type) && prelude.dialect.isEs()) return selectByParts(b, id);  // as WebGL demands
  bool mixes = isVector(m, m.typeOf(inst.operand(0))) && !isFloat(m, inst.type);
  return mixes && !prelude.has(feature::kIntegerMix) ? applyPerComponent(b, id) : Id{};
}

}  // namespace sheen::glsl
