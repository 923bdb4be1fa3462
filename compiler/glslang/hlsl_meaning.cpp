#include "compiler/glslang/hlsl_meaning.h"

#include "compiler/glslang/hlsl_rewrite.h"
#include "ir/analysis/memory.h"
#include "ir/edit/blocks.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/image.h"
#include "ir/simplify.h"
#include "ir/verify/verify.h"

namespace sheen {
namespace {

using enum Op;

bool isConversion(Op op) { return op >= ConvertFToU && op <= Bitcast; }
bool isShift(Op op) { return op == ShiftLeftLogical || op == ShiftRightLogical || op == ShiftRightArithmetic; }

class Marks {
 public:
  explicit Marks(Module& module) : m(module) {}

  void resolve() {
    forEachInstruction(m, [&](Id id) { find(id); });
    rewriteModule(m, [&](Builder& b, Id id) { return correct(b, id); });
    rewriteModule(m, [&](Builder&, Id id) { return remove(id); });
    removeGlobals(m, [&](Id global) { return markOf(global) != Mark::None; });
  }

 private:
  enum class Mark : uint8_t { None, Opaque, Unsigned, Product, Assigned };

  Mark markOf(Id variable) const {
    std::string_view name = m.nameOf(variable);
    return name == kOpaqueOne     ? Mark::Opaque
           : name == kUnsignedOne ? Mark::Unsigned
           : name == kProductOne  ? Mark::Product
           : name == kAssignedOne ? Mark::Assigned
                                  : Mark::None;
  }

  void find(Id id) {
    const Inst& inst = m[id];
    if (inst.operandCount() == 0) return;
    Id last = inst.operands().back();
    if (inst.op == Load) ones_[id] = markOf(last);
    if (isConversion(inst.op) || inst.op == CompositeConstruct) ones_[id] = ones_.get(last);
    if (ones_.get(last) == Mark::None || ones_.get(id) != Mark::None) return;
    products_[id] = ones_.get(last);
    isFromMul_[inst.operand(0)] = products_[id] == Mark::Product;
  }

  // `i *= f` multiplies as floats.
  Id widenAssignment(Builder& b, const Inst& inst, Op floatOp) {
    Id right = inst.operand(1);
    if (m[right].op == CompositeConstruct) right = m[right].operand(0);
    if (m[right].op != ConvertFToS && m[right].op != ConvertFToU) return {};
    right = m[right].operand(0);
    if (products_.get(right) != Mark::Assigned) return {};
    Id type = withScalar(m, inst.type, scalarOf(m, m.typeOf(right)));
    if (m.typeOf(right) != type) right = b.generate(type, [&](uint32_t) { return right; });
    return b.convert(inst.type, b.emit(floatOp, type, {b.convert(type, inst.operand(0)), right}));
  }

  // `*` is never the product of linear algebra.
  Id multiplyComponents(Builder& b, Id id) {
    const Inst& inst = m[id];
    if (isFromMul_.get(id)) return {};
    if (m.typeOf(inst.operand(0)) != m.typeOf(inst.operand(1)))
      failAt(m, id, "`*` takes matrices of one shape; mul() gives their product");
    return b.generate(inst.type, [&](uint32_t i) {
      return b.apply(FMul, {b.extract(inst.operand(0), i), b.extract(inst.operand(1), i)});
    });
  }

  Id correct(Builder& b, Id id) {
    Inst& inst = m[id];
    switch (inst.op) {
      case IAdd: return widenAssignment(b, inst, FAdd);
      case ISub: return widenAssignment(b, inst, FSub);
      case IMul: return widenAssignment(b, inst, FMul);
      case SDiv:
      case UDiv: return widenAssignment(b, inst, FDiv);
      case SMod:
      case UMod: return widenAssignment(b, inst, FRem);
      case MatrixTimesMatrix:
      case MatrixTimesVector:
      case VectorTimesMatrix: return multiplyComponents(b, id);
      case ConvertSToF:
        if (products_.get(inst.operand(0)) == Mark::Unsigned) m.reshape(id, ConvertUToF, inst.operands());
        return {};
      case Store:
        if (Id& size = inst.operands()[1]; m.nameOf(inst.operand(0)) == kSizeResult && m[size].op == ArrayLength)
          size = b.apply(IMul, {size, constantFromBits(m, m.typeOf(size), 4)});
        return {};
      case Fma:  // mad() takes integers too
        return isFloat(m, inst.type) ? Id{} : b.apply(IAdd, {b.apply(IMul, inst.operands().first(2)), inst.operand(2)});
      default: return {};
    }
  }

  Id remove(Id id) {
    const Inst& inst = m[id];
    if (products_.get(id) != Mark::None) return inst.operand(0);
    if (ones_.get(id) != Mark::None) return erased(m, id);
    if (inst.op == Select && isConstant(m, inst.operand(0)) && uniformBits(m, inst.operand(0)) == 1)
      return inst.operand(1);
    // glslang would have folded these, but for the marks.
    if (hasEffect(inst) || !inst.type || inst.operandCount() == 0 ||
        !std::ranges::all_of(inst.operands(), [&](Id operand) { return isConstant(m, operand); }) ||
        !hasFittingTypes(m, id))
      return {};
    return inst.op == FMod || inst.op == SMod || isShift(inst.op) ? Id{} : simplify(m, id);
  }

  Module& m;
  IdMap<Mark> ones_;      // a mark's value, in any type
  IdMap<Mark> products_;  // with one of those
  IdMap<bool> isFromMul_;
};

Id restoreOperation(Builder& b, Id id) {
  Module& m = b.m;
  Inst& inst = m[id];
  if (inst.op == FMod || inst.op == SMod) m.reshape(id, inst.op == FMod ? FRem : SRem, inst.operands());
  if (isShift(inst.op)) {
    Id& count = inst.operands()[1];
    count = b.apply(BitwiseAnd, {count, constantFromBits(m, m.typeOf(count), bitWidth(m, inst.type) - 1)});
  }
  // WavePrefixSum and WavePrefixProduct leave out the lane's own value.
  if (inst.op >= GroupNonUniformIAdd && inst.op <= GroupNonUniformFMul &&
      inst.literal(0) == uint32_t(spv::GroupOperation::InclusiveScan))
    inst.literals()[0] = uint32_t(spv::GroupOperation::ExclusiveScan);
  // GatherCmp's reference is passed a second time, as a bias.
  if (inst.op == ImageDrefGather && imageAccess(m, inst).bias) {
    m.reshape(id, inst.op, inst.operands().first(3));
    std::erase(m.header.capabilities, spv::Capability::ImageGatherBiasLodAMD);
    std::erase(m.header.extensions, m.strings.intern("SPV_AMD_texture_gather_bias_lod"));
  }
  return {};
}

// glslang stores the initialisers at the start of the entry point.
void zeroStaticVariables(Module& m) {
  IdMap<bool> isInitialised;
  for (Id id : m.children(m.first(entryFunction(m, m.entryPoints[0])))) {
    if (m[id].op == FunctionCall) break;
    if (m[id].op == Store) isInitialised[m[id].operand(0)] = true;
  }
  for (Id global : m.globals) {
    if (m[global].op == Variable && storageAt(m, global) == spv::StorageClass::Private &&
        m[global].operandCount() == 0 && !isInitialised.get(global) && !holdsHandle(m, storedType(m, global)))
      m.setOperands(global, {zeroConstant(m, storedType(m, global))});
  }
}

bool startsSecondArm(const Module& m, Id id) { return m[id].op == Store && m.nameOf(m[id].operand(0)) == kSecondArm; }

// glslang works out every operand of `&&`, `||` and `?:`, each just after the one before. Where that could be seen,
// this moves the later ones into the arms of an If.
void shortCircuit(Module& m, Id id) {
  const Inst& inst = m[id];
  Id condition = inst.operand(0);
  if (m[condition].op == CompositeConstruct &&
      std::ranges::count(m[condition].operands(), m[condition].operand(0)) == std::ssize(m[condition].operands()))
    condition = m[condition].operand(0);
  Id head = inst.parent;
  if (!isScalar(m, m.typeOf(condition)) || m[condition].parent != head) return;
  std::vector<Id> later;
  for (Id next = m[condition].next; next != id; next = m[next].next) later.push_back(next);
  auto needsArm = [&](Id part) { return inst.op == Select ? startsSecondArm(m, part) : hasEffect(m[part]); };
  if (std::ranges::none_of(later, needsArm)) return;

  std::array<Id, 2> values{inst.operand(1), inst.op == Select ? inst.operand(2) : boolConstant(m, false)};
  if (inst.op == LogicalOr) values = {boolConstant(m, true), inst.operand(1)};
  Id merge = splitBlock(m, id);
  std::array arms{newBlock(m, m[head].parent, merge), newBlock(m, m[head].parent, merge)};
  auto second = inst.op == LogicalAnd ? later.end() : later.begin();
  if (auto result = std::ranges::find(later, values[0]); inst.op == Select && result != later.end())
    second = std::find_if(result, later.end(), [&](Id part) { return startsSecondArm(m, part); });
  for (auto part = later.begin(); part != later.end(); ++part) {
    m.unlink(*part);
    m.append(arms[part < second ? 0 : 1], *part);
  }
  Builder b(m);
  b.before(id).atEnd(head).emit(If, {}, {condition, merge, arms[0], arms[1]}, {0});
  for (size_t i : {0U, 1U}) b.atEnd(arms[i]).branch(merge, {values[i]});
  setParameters(m, merge, {newParameter(m, merge, inst.type)});
  m.reshape(id, CopyObject, parametersOf(m, merge));
}

}  // namespace

void resolveMarks(Module& m) { Marks(m).resolve(); }

void restoreMeaning(Module& m) {
  rewriteModule(m, restoreOperation);
  zeroStaticVariables(m);
  std::vector<Id> choices;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Select || m[id].op == LogicalAnd || m[id].op == LogicalOr) choices.push_back(id);
  });
  // Outer ones first, while their operands are still in one block.
  while (!choices.empty()) shortCircuit(m, popBack(choices));
  rewriteModule(m, [&](Builder&, Id id) { return startsSecondArm(m, id) ? erased(m, id) : Id{}; });
  removeGlobals(m, [&](Id global) { return m.nameOf(global) == kSecondArm; });
}

}  // namespace sheen
