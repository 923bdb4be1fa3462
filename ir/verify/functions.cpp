#include "ir/analysis/cfg.h"
#include "ir/types.h"
#include "ir/verify/verify.h"

namespace sheen {
namespace {

bool belongsInBlock(Op op) {
  return traits(op).signature || op == Op::ExtInst || op == Op::Intrinsic ||
         (op > Op::ReturnValue && op < kFirstOwnOp && !spv::declaresType(op)) ||
         (op > Op::CopyObject && op < Op::Phi) || op == Op::CopyMemory || op == Op::CopyMemorySized;
}

class FunctionVerifier {
 public:
  explicit FunctionVerifier(const Module& module) : m(module), cfg_(module), defined_(module.idBound()) {}

  void verify(Id function) {
    function_ = function;
    require(bool(m.first(function)), function, "it has no body");
    for (Id block : m.children(function)) verifyTerminatorShape(block);
    cfg_.analyse(function);
    require(cfg_.predecessors(m.first(function)).empty(), function, "something branches to its entry block");
    for (const Cfg::Block& block : cfg_.blocks()) {
      for (Id parameter : parametersOf(m, block.id)) {
        require(m[parameter].op == Op::FunctionParameter && m[parameter].parent == block.id && isValue(m, parameter),
                parameter, "it is no parameter of its block");
        defined_[parameter] = true;
      }
      for (Id id : m.children(block.id)) verifyInstruction(id);
      verifyStructure(block);
    }
  }

 private:
  void require(bool holds, Id id, const char* problem) const {
    if (!holds) [[unlikely]] {
      reject(m, id, problem);
    }
  }

  bool isOwnBlock(Id id) const { return m[id].op == Op::Block && m[id].parent == function_; }

  // What Cfg needs to be safe.
  void verifyTerminatorShape(Id block) const {
    Id id = m.first(block) ? terminatorOf(m, block) : Id{};
    const Inst& inst = m[id];
    require(isTerminator(inst.op), function_, "a block does not end in a terminator");
    if (inst.op != Op::Branch && !opensConstruct(inst.op)) return;
    size_t count = inst.operandCount();
    size_t literals = inst.literalCount();
    bool complete = inst.op == Op::Branch ? count >= 1
                    : inst.op == Op::If   ? count == 4 && literals == 1
                    : inst.op == Op::Once ? count == 2
                    : inst.op == Op::Loop ? count >= 3 && literals >= 1
                                          : count >= 3 && literals == 2 * count - 5;
    require(complete, id, "it has the wrong number of operands");
    size_t end = passesArguments(inst.op) ? firstArgument(inst) : count;
    for (size_t i = mergeIndex(inst.op); i < end; ++i) {
      require(isOwnBlock(inst.operand(i)), id, "it names no block of this function");
    }
  }

  void verifyInstruction(Id id) {
    const Inst& inst = m[id];
    require(belongsInBlock(inst.op) && isTerminator(inst.op) == !inst.next, id, "it cannot stand here");
    for (Id operand : inst.operands()) {
      const Inst& definition = m[operand];
      if (!definition.parent) {
        require(isDeclaration(operand), id, "it uses a value that does not exist");
        require(definition.op != Op::Function || inst.op == Op::FunctionCall, id,
                "sheen takes a function only in a call");
      } else if (definition.op != Op::Block || inst.next) {
        bool available = definition.parent == inst.parent ||
                         (m[definition.parent].parent == function_ && cfg_.dominates(definition.parent, inst.parent));
        require(available && defined_[operand], id, "it uses a value whose definition does not dominate it");
      }
    }
    verifyTypes(m, id);
    defined_[id] = true;
  }

  bool isDeclaration(Id id) const {
    const Inst& inst = m[id];
    if (inst.op == Op::Variable) return storageAt(m, id) != spv::StorageClass::Function;
    bool isLocalOp = traits(inst.op).signature || inst.op == Op::Alias || inst.op == Op::Block;
    return id && (!isLocalOp || inst.has(Flag::Specialised));
  }

  void verifyStructure(const Cfg::Block& block) const {
    Id id = terminatorOf(m, block.id);
    const Inst& inst = m[id];
    if (block.predecessorCount == 0 && block.id != m.first(function_)) {
      require(block.owner && m[m.first(block.id)].op == Op::Unreachable, id, "its block is unreachable");
    }
    if (inst.op == Op::Return) {
      Id wanted = m.typeOf(function_);
      require(isVoid(m, wanted) ? inst.operandCount() == 0
                                : inst.operandCount() == 1 && m.typeOf(inst.operand(0)) == wanted,
              id, "it does not give what the function returns");
    }
    if (passesArguments(inst.op)) {
      Ids arguments = argumentsOf(inst);
      Ids parameters = parametersOf(m, targetOf(inst));
      auto fits = [&](Id argument, Id wanted) {
        return isValue(m, argument) && m.typeOf(argument) == m.typeOf(wanted);
      };
      require(std::equal(arguments.begin(), arguments.end(), parameters.begin(), parameters.end(), fits), id,
              "its arguments do not fit its target's parameters");
    }
    if (inst.op == Op::Branch)
      require(isStructuredEdge(block, targetOf(inst)), id, "the control flow is not structured");
    if (opensConstruct(inst.op)) require(isWellNested(block, id), id, "the control flow is not structured");
  }

  bool isWellNested(const Cfg::Block& block, Id id) const {
    const Inst& construct = m[id];
    const Cfg::Block& merge = cfg_[mergeOf(construct)];
    if (merge.owner != id || merge.enclosing != block.enclosing || !cfg_.isInside(m[block.id].next, id)) return false;
    if (construct.op == Op::Loop) {
      const Cfg::Block& header = cfg_[headerOf(construct)];
      const Cfg::Block& continuing = cfg_[continueOf(construct)];
      return header.owner == id && header.id == m[block.id].next && header.predecessorCount <= 2 &&
             continuing.owner == id && continuing.enclosing == id && continuing.id != header.id;
    }
    Ids arms = successorsOf(construct);
    return (construct.op != Op::If || arms[0] != arms[1]) && std::all_of(arms.begin(), arms.end(), [&](Id arm) {
             const Cfg::Block& info = cfg_[arm];
             return info.predecessorCount == 1 && !info.owner && info.enclosing == id && parametersOf(m, arm).empty() &&
                    (!m[arm].has(Flag::CaseLabel) || (construct.op == Op::Switch && forwardsTo(m, arm)));
           });
  }

  bool isStructuredEdge(const Cfg::Block& from, Id target) const {
    const Cfg::Block& to = cfg_[target];
    const Inst& owner = m[to.owner];
    bool isForward = cfg_.position(target) > cfg_.position(from.id);
    if (!to.owner) {
      if (!isForward || to.enclosing != from.enclosing) return false;
      if (to.predecessorCount == 1) return target == m[from.id].next;
      Ids both = cfg_.predecessors(target);
      return both.size() == 2 && m[both[0]].has(Flag::CaseLabel) != m[both[1]].has(Flag::CaseLabel);
    }
    if (cfg_.isHeader(target)) return from.enclosing == to.owner && cfg_.isInContinuePart(from.id, to.owner);
    return isForward && (owner.op == Op::If ? from.enclosing == to.owner : cfg_.isInside(from.id, to.owner));
  }

  const Module& m;
  Cfg cfg_;
  IdMap<bool> defined_;
  Id function_;
};

}  // namespace

void verifyFunctions(const Module& m) {
  FunctionVerifier verifier(m);
  for (Id function : m.functions) verifier.verify(function);
}

}  // namespace sheen
