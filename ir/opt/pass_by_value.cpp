// For `f(x)`, glslang and DXC copy x to a variable and pass that variable's address. A parameter can be a value again
// if the callee only reads it, or if no caller looks at what the callee wrote.
#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/analysis/presence.h"
#include "ir/control.h"
#include "ir/debug.h"
#include "ir/edit/rewrite.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

struct Pointer {
  // Of a parameter.
  bool isWritten = false;
  bool needsMemory = false;
  bool resultIsSeen = false;  // some caller may read what the callee wrote
  bool mustStay = false;
  Id value;  // the parameter that replaces it, where that needs no copy in memory
  // Of a variable. It is a mere copy if its only uses are one store and then, in the same block, one call.
  uint32_t uses = 0;
  Id store;
  Id lastCall;
};

class ByValue {
 public:
  explicit ByValue(Module& module) : m(module), isWatched_(module.idBound()) {}

  void run() {
    forEachInFunctions(m, {Op::FunctionCall}, [&](Id call) { calls_.push_back(call); });
    if (!watchAddresses()) return;
    forEachInstruction(m, [&](Id id) {
      for (Id operand : m[id].operands()) {
        if (isWatched_.get(operand)) noteUse(id, rootOf(m, operand));
      }
    });
    for (Id call : calls_) judgeArguments(call);
    for (Id call : calls_) passValues(call);
    for (Id function : m.functions) receiveValues(function);
  }

 private:
  // Returns whether there are any.
  bool watchAddresses() {
    bool found = false;
    auto watch = [&](Id value) {
      if (isPointer(m, m.typeOf(value)) && storageAt(m, value) == spv::StorageClass::Function)
        found = isWatched_[rootOf(m, value)] = true;
    };
    for (Id call : calls_) std::ranges::for_each(callArguments(m[call]), watch);
    for (Id function : m.functions) std::ranges::for_each(functionParameters(m, function), watch);
    if (found) pointers_ = IdMap<Pointer>(m.idBound());
    return found;
  }

  void noteUse(Id id, Id root) {
    const Inst& inst = m[id];
    Pointer& pointer = pointers_[root];
    ++pointer.uses;
    isWatched_[id] = inst.op == Op::AccessChain;
    pointer.needsMemory |= inst.op == Op::AccessChain && (inst.operand(0) != root || !hasKnownIndices(m, inst));
    pointer.isWritten |= (inst.op != Op::Load && inst.op != Op::AccessChain) || inst.has(Flag::Volatile);
    if (inst.op == Op::Store && inst.operand(0) == root && !pointer.lastCall) pointer.store = id;
    if (inst.op != Op::FunctionCall) return;
    pointer.mustStay |= std::exchange(pointer.lastCall, id) == id;  // passed twice, so the two alias
  }

  bool isMereCopy(Id argument, Id call) const {
    Pointer pointer = pointers_.get(argument);
    return isLocalVariable(m, argument) && pointer.uses == 2 && pointer.store &&
           m[pointer.store].parent == m[call].parent;
  }

  void judgeArguments(Id call) {
    Ids parameters = functionParameters(m, calleeOf(m[call]));
    for (size_t i = 0; Id argument : callArguments(m[call])) {
      Pointer& parameter = pointers_[parameters[i++]];
      Id root = rootOf(m, argument);
      parameter.mustStay |= !isLocalVariable(m, root) || pointers_[root].mustStay;
      parameter.resultIsSeen |= !isMereCopy(argument, call);
    }
  }

  bool becomesValue(Id parameter) const {
    Id type = m.typeOf(parameter);
    Pointer pointer = pointers_.get(parameter);
    return isPointer(m, type) && storageOf(m, type) == spv::StorageClass::Function &&
           !isUnstorable(m, pointee(m, type)) && m[pointee(m, type)].op != Op::TypeRayQueryKHR && !pointer.mustStay &&
           !(pointer.isWritten && pointer.resultIsSeen);
  }

  void passValues(Id call) {
    Ids parameters = functionParameters(m, calleeOf(m[call]));
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (!becomesValue(parameters[i])) continue;
      Id& argument = m[call].operands()[i + 1];
      if (!isMereCopy(argument, call)) {
        argument = Builder(m).before(call).load(argument);
        continue;
      }
      Id store = pointers_[argument].store;
      m.unlink(store);
      m.unlink(argument);
      argument = m[store].operand(1);
    }
  }

  void receiveValues(Id function) {
    Id entry = m.first(function);
    bool changed = false;
    for (Id& parameter : m[entry].operands()) {
      if (!becomesValue(parameter)) continue;
      changed = true;
      Id address = parameter;
      parameter = m.duplicate(address);
      m[parameter].type = storedType(m, address);
      m[parameter].parent = entry;
      m[parameter].decorations = {};
      if (pointers_[address].isWritten || pointers_[address].needsMemory) {
        m.reshape(address, Op::Variable, {});
        Builder b(m);
        b.atStart(entry).insert(address);
        b.store(address, parameter);
      } else {
        pointers_[address].value = parameter;
      }
    }
    if (!changed) return;
    rewriteFunction(m, function, [&](Builder& b, Id id) { return readValue(b, id); });
  }

  Id readValue(Builder& b, Id id) {
    const Inst& inst = m[id];
    if (Id value = inst.op == Op::DebugDeclare ? pointers_.get(subjectOf(m, id)).value : Id{}) {
      m.reshape(id, Op::DebugValue, inst.operands(), {value.index});
    }
    Id value =
        inst.op == Op::Load || inst.op == Op::AccessChain ? pointers_.get(rootOf(m, inst.operand(0))).value : Id{};
    if (!value || inst.op == Op::AccessChain) return value ? erased(m, id) : Id{};
    const Inst& address = m[inst.operand(0)];
    for (size_t i = 1; i < address.operandCount(); ++i) value = b.extract(value, m[address.operand(i)].literal(0));
    return value;
  }

  Module& m;
  IdMap<bool> isWatched_;  // what is passed or received by address, and the chains into it
  IdMap<Pointer> pointers_;
  std::vector<Id> calls_;
};

}  // namespace

void passByValue(Module& m) {
  if (m.functions.size() > 1) ByValue(m).run();
}

}  // namespace sheen
