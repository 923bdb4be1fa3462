#include "ir/analysis/handles.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/analysis/presence.h"

namespace sheen {
namespace {

bool hasVariablePointers(const Module& m) {
  return contains(m.header.capabilities, spv::Capability::VariablePointersStorageBuffer) ||
         contains(m.header.capabilities, spv::Capability::VariablePointers);
}

class Misuses {
 public:
  explicit Misuses(const Module& module) : m(module), allowsPointers_(hasVariablePointers(module)) {}

  bool cannotBeKept(Id type) const { return holdsHandle(m, type) || (isLogicalPointer(m, type) && !allowsPointers_); }

  bool isMisplacedAddress(Id type) const {
    return isPointer(m, type) && storageOf(m, type) != spv::StorageClass::UniformConstant &&
           cannotBeKept(pointee(m, type));
  }

  bool isBadParameter(Id parameter) const {
    Id type = m.typeOf(parameter);
    if (!isLogicalPointer(m, type)) return holdsHandle(m, type) && isAggregate(m, type);
    spv::StorageClass storage = storageOf(m, type);
    bool isBuffer =
        storage == spv::StorageClass::Uniform || (storage == spv::StorageClass::StorageBuffer && !allowsPointers_);
    return isBuffer || isMisplacedAddress(type);
  }

  bool hasBadArgument(const Inst& call) const {
    Ids arguments = callArguments(call);
    return !std::equal(arguments.begin(), arguments.end(), functionParameters(m, calleeOf(call)).begin(),
                       [&](Id argument, Id parameter) { return m.typeOf(argument) == m.typeOf(parameter); });
  }

  bool isMisuse(const Inst& inst) const {
    switch (inst.op) {
      case Op::Variable: return isMisplacedAddress(inst.type);
      case Op::Store: return cannotBeKept(m.typeOf(inst.operand(1)));
      case Op::FunctionCall: return cannotBeKept(inst.type) || hasBadArgument(inst);
      case Op::Load: return holdsHandle(m, inst.type) && isAggregate(m, inst.type);
      case Op::Select:
      case Op::CompositeConstruct:
      case Op::CompositeInsert:
      case Op::CompositeExtract: return cannotBeKept(inst.type);
      default: return false;
    }
  }

  // Far quicker than firstIn(). Without such a type, most ops cannot be a misuse.
  bool arePossible() const {
    auto holdsOne = [&](Id type) {
      if (!isStruct(m, type)) return cannotBeKept(partType(m, type));
      return std::ranges::any_of(members(m, type), [&](Id member) { return cannotBeKept(m.typeOf(member)); });
    };
    bool found = mayHaveOne(m, Op::TypePointer, [&](Id type) { return isMisplacedAddress(type); });
    for (Op op : {Op::TypeStruct, Op::TypeArray, Op::TypeRuntimeArray}) found |= mayHaveOne(m, op, holdsOne);
    forEachInFunctions(m, {Op::Store, Op::Select, Op::FunctionCall}, [&](Id id) { found |= isMisuse(m[id]); });
    return found || mayHaveOne(m, Op::FunctionParameter, [&](Id parameter) { return isMisusedParameter(parameter); });
  }

  Id firstIn(Id function) const {
    for (Id block : m.children(function)) {
      for (Id parameter : parametersOf(m, block)) {
        if (isMisusedParameter(parameter)) return parameter;
      }
      for (Id id : m.children(block)) {
        if (isMisuse(m[id])) return id;
      }
    }
    return {};
  }

 private:
  bool isMisusedParameter(Id parameter) const {
    bool isOfFunction = m[parameter].parent == m.first(functionOf(m, parameter));
    return isOfFunction ? isBadParameter(parameter) : cannotBeKept(m.typeOf(parameter));
  }

  const Module& m;
  bool allowsPointers_;
};

}  // namespace

Id findMisusedHandle(const Module& m) {
  Misuses misuses(m);
  if (!misuses.arePossible()) return {};
  for (Id function : m.functions) {
    if (Id culprit = misuses.firstIn(function)) return culprit;
  }
  for (Id global : m.globals) {
    if (misuses.isMisuse(m[global])) return global;
  }
  return {};
}

IdMap<bool> findHandleMisusers(const Module& m) {
  Misuses misuses(m);
  IdMap<bool> misusers(m.idBound());
  for (Id function : m.functions) {
    bool found = misuses.cannotBeKept(m.typeOf(function));
    for (Id parameter : functionParameters(m, function)) found |= misuses.isBadParameter(parameter);
    forEachInstruction(m, function, [&](Id id) {
      const Inst& inst = m[id];
      if (inst.op == Op::FunctionCall && misuses.hasBadArgument(inst)) misusers[calleeOf(inst)] = true;
      // A private global can be resolved only where all its uses meet: in the entry point.
      for (Id operand : inst.operands()) {
        found |= isGlobalVariable(m, operand) && misuses.isMisplacedAddress(m.typeOf(operand));
        found |= m[operand].op == Op::Function && misusers[operand];
      }
    });
    misusers[function] = found;
  }
  return misusers;
}

}  // namespace sheen
