// One walk that simplifies each instruction, and then replaces it by an equal one that dominates it.
//
// Equal addresses thus become one value, which remembers what was last loaded from it or stored to it. That holds until
// a write that may alias it comes later in the list. A loop's writes are all logged at its start, because they go
// round the back edge.
#include <bit>

#include "ir/analysis/aliasing.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/analysis/memory.h"
#include "ir/edit/rewrite.h"
#include "ir/opt/passes.h"
#include "ir/simplify.h"

namespace sheen {
namespace {

// How many writes a load looks past, and how many stores wait to be overwritten.
constexpr size_t kWindow = 16;

uint32_t hashOf(Op op, Ids operands, Words literals) {
  uint32_t hash = uint32_t(op);
  if (traits(op).commutative)
    return mixHash(hash, operands[0].index + operands[1].index * operands[0].index + operands[1].index);
  for (Id operand : operands) hash = mixHash(hash, operand.index);
  for (uint32_t literal : literals) hash = mixHash(hash, literal);
  return hash;
}

bool areEqual(const Inst& a, const Inst& b) {
  if (a.op != b.op || a.type != b.type || a.flags != b.flags || a.decorations != b.decorations) return false;
  if (traits(a.op).commutative && a.operand(0) == b.operand(1) && a.operand(1) == b.operand(0)) return true;
  return std::ranges::equal(a.operands(), b.operands()) && std::ranges::equal(a.literals(), b.literals());
}

class Numbering {
 public:
  explicit Numbering(Module& module)
      : m(module), cfg_(module), classes_(module), effects_(findFunctionEffects(m)), contents_(m.idBound()) {
    latest_.reserve(128);
  }

  void run(Id function) {
    cfg_.analyse(function);
    findLoopWrites();
    rewriteFunction(m, function, [&](Builder& b, Id id) {
      if (m[id].parent != block_) enter(m[id].parent);
      Id previous = m.previous(id);
      if (Id simpler = simplify(m, id)) return simpler;
      // What that added must be numbered first.
      return m.previous(id) == previous ? number(b, id) : Id{};
    });
    while (!overwritten_.empty()) m.unlink(popBack(overwritten_));
  }

 private:
  struct Contents {
    Id value;
    Id block;
    uint32_t time = 0;
  };

  struct Write {
    uint32_t time;
    Id address;  // none: anywhere in the class
  };

  bool writes(const Inst& inst) const {
    return inst.op == Op::FunctionCall ? effects_.get(calleeOf(inst)).writes : hasEffect(inst);
  }

  void findLoopWrites() {
    for (size_t at = cfg_.blocks().size(); at-- > 0;) {
      const Cfg::Block& block = cfg_.blocks()[at];
      if (!block.loop) continue;
      MemorySet written = loopWrites_.get(terminatorOf(m, block.id));
      for (Id id : m.children(block.id)) written |= writes(m[id]) ? classes_.touchedBy(m[id]) : 0;
      loopWrites_[block.loop] |= written;
    }
  }

  void enter(Id block) {
    block_ = block;
    unread_.clear();
    if (cfg_.isHeader(block)) logWrite(loopWrites_.get(cfg_[block].owner), {});
  }

  void logWrite(MemorySet memory, Id address) {
    ++now_;
    for (; memory != 0; memory &= memory - 1) writes_[size_t(std::countr_zero(memory))].push_back({now_, address});
  }

  // A value is not carried out of its loop or into a `for` header, where it would need a temporary.
  bool reaches(Id home) const {
    if (home == block_) return true;
    if (m[home].parent != m[block_].parent || !cfg_.dominates(home, block_)) return false;
    Id loop = cfg_[home].loop;
    return !loop || (cfg_.isInside(block_, loop) && !cfg_.isInContinuePart(block_, loop));
  }

  Id number(Builder& b, Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::Load && !inst.has(Flag::Volatile)) return load(b, id);
    if (inst.op == Op::Store && !inst.has(Flag::Volatile)) return store(id);
    FunctionEffects callee = inst.op == Op::FunctionCall ? effects_.get(calleeOf(inst)) : FunctionEffects{true};
    if (traits(inst.op).effect == Effect::None || (!callee.writes && !callee.reads)) return twinOf(id);
    unread_.clear();
    if (writes(inst)) logWrite(classes_.touchedBy(inst), {});
    return {};
  }

  Id twinOf(Id id) {
    const Inst& inst = m[id];
    if (!inst.type || inst.op == Op::Variable) return {};
    uint32_t hash = hashOf(inst.op, inst.operands(), inst.literals());
    uint32_t slot = index_.find(hash, [&](uint32_t at) { return areEqual(m[latest_[at]], inst); });
    if (slot == 0) {
      index_.insert(hash, uint32_t(latest_.size()));
      latest_.push_back(id);
      return {};
    }
    Id home = m[latest_[slot]].parent;
    if (inst.op == Op::SampledImage ? home == block_ : reaches(home)) return latest_[slot];
    latest_[slot] = id;
    return {};
  }

  Id knownContents(Id address) {
    Contents known = contents_.get(address);
    if (!known.value || !reaches(known.block)) return {};
    MemorySet memory = classes_.at(address);
    if (memory == 0) return known.value;
    const std::vector<Write>& log = writes_[size_t(std::countr_zero(memory))];
    for (auto write = log.rbegin(); write != log.rend() && write->time > known.time; ++write) {
      if (!write->address || size_t(write - log.rbegin()) == kWindow || mayAlias(m, write->address, address)) return {};
    }
    return known.value;
  }

  // The address of the composite that a chain takes a constant part of, if there is such an address already.
  Id addressOfWhole(const Inst& chain) {
    if (chain.op != Op::AccessChain || m[chain.operands().back()].op != Op::Constant) return {};
    Ids prefix = chain.operands().first(chain.operandCount() - 1);
    if (prefix.size() == 1) return prefix[0];
    return latest_[index_.find(hashOf(chain.op, prefix, {}), [&](uint32_t at) {
      return m[latest_[at]].op == chain.op && std::ranges::equal(m[latest_[at]].operands(), prefix);
    })];
  }

  // Narrower types may be allowed in memory only, and handles are never taken apart.
  Id loadAsPart(Builder& b, const Inst& load) {
    const Inst& chain = m[load.operand(0)];
    Id address = addressOfWhole(chain);
    if (!address || bitWidth(m, load.type) != 32) return {};
    uint64_t index = constantBits(m, chain.operands().back());
    if (index >= partCount(m, storedType(m, address))) return {};
    Id whole = knownContents(address);
    bool isVarying = isGlobalVariable(m, address) && storageAt(m, address) == spv::StorageClass::Input;
    if (!whole && isVarying && isVector(m, storedType(m, address))) whole = b.load(address);
    return whole ? b.extract(whole, uint32_t(index)) : Id{};
  }

  Id load(Builder& b, Id id) {
    const Inst& inst = m[id];
    Id address = inst.operand(0);
    if (storageAt(m, address) == spv::StorageClass::Input && !isReadOnly(m, address)) return {};
    Id known = knownContents(address);
    if (known && (!inst.has(Flag::NonUniform) || m[known].has(Flag::NonUniform))) return known;
    if (Id part = inst.has(Flag::NonUniform) ? Id{} : loadAsPart(b, inst)) return part;
    contents_[address] = {id, block_, now_};
    std::erase_if(unread_, [&](Id store) { return mayAlias(m, m[store].operand(0), address); });
    return {};
  }

  Id store(Id id) {
    Id address = m[id].operand(0);
    Id value = m[id].operand(1);
    if (knownContents(address) == value) return erased(m, id);
    std::erase_if(unread_, [&](Id earlier) {
      bool isCovered = m[earlier].operand(0) == address || rootOf(m, m[earlier].operand(0)) == address;
      if (isCovered) overwritten_.push_back(earlier);
      return isCovered;
    });
    if (unread_.size() == kWindow) unread_.erase(unread_.begin());
    unread_.push_back(id);
    logWrite(classes_.at(address), address);
    contents_[address] = {value, block_, now_};
    return {};
  }

  Module& m;
  Cfg cfg_;
  MemoryClasses classes_;
  IdMap<FunctionEffects> effects_;
  Id block_;
  HashIndex index_;
  Table<Id> latest_ = {Id{}};  // of each set of equal instructions

  uint32_t now_ = 0;
  IdMap<Contents> contents_;
  IdMap<MemorySet> loopWrites_;
  std::array<std::vector<Write>, kMemoryClasses> writes_;
  std::vector<Id> unread_;  // this block's stores that nothing can have seen yet
  std::vector<Id> overwritten_;
};

}  // namespace

void numberValues(Module& m) {
  Numbering numbering(m);
  for (Id function : m.functions) numbering.run(function);
}

}  // namespace sheen
