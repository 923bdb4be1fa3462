// Cytron's construction, with block parameters for phis. Joins are first only noted, at the iterated dominance frontier
// of a variable's stores; a join becomes a parameter when a load, or another parameter, turns out to need it.
#include "ir/analysis/cfg.h"
#include "ir/analysis/memory.h"
#include "ir/debug.h"
#include "ir/edit/blocks.h"
#include "ir/lists.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

class Promoter {
 public:
  Promoter(Module& module, Variables which)
      : m(module), b_(module), which_(which), cfg_(module), slotOf_(module.idBound()) {}

  void promote(Id function) {
    cfg_.analyse(function);
    lists_.clear();
    slots_.resize(1);
    joins_.resize(1);
    incoming_.clear();
    for (uint32_t at = 0; at < cfg_.blocks().size(); ++at) {
      for (Id id : m.children(cfg_.blocks()[at].id)) survey(id, at);
    }
    if (std::none_of(slots_.begin(), slots_.end(), [](const Slot& slot) { return slot.isPromoted; })) return;

    places_.assign(cfg_.blocks().size(), {});
    findFrontiers();
    for (uint32_t slot = uint32_t(slots_.size()); slot-- > 1;) placeJoins(slot);
    renameAll();
    while (!unfinished_.empty()) {
      const Join join = joins_[popBack(unfinished_)];
      for (uint32_t i = 0; i < cfg_.blocks()[join.block].predecessorCount; ++i)
        valueOf(incoming_[join.firstIncoming + i], join.slot);
    }
    for (uint32_t at = 0; at < places_.size(); ++at) addParameters(at);
  }

 private:
  // A variable's contents: a value, a join, or with neither, undefined.
  struct Contents {
    Id value;
    uint32_t join = 0;
  };

  struct Slot {
    Id variable;
    bool isPromoted = false;
    bool crossesBlocks = false;
    Id home;  // a block above all accesses, into which no contents flow
    uint32_t writingBlocks = 0;
    uint32_t knownIn = 0;  // the latest block, counting from 1, that gave it all its contents
    Contents current;
  };

  struct Join {
    uint32_t slot = 0;
    uint32_t block = 0;
    uint32_t firstIncoming = 0;
    Id parameter;
  };

  struct Place {
    uint32_t frontier = 0;
    uint32_t joins = 0;
    uint32_t joinedSlot = 0;
  };

  void survey(Id id, uint32_t block) {
    const Inst& inst = m[id];
    declared_.note(m, id);
    if (inst.op == Op::Variable) {
      Id type = storedType(m, id);
      slotOf_[id] = uint32_t(slots_.size());
      slots_.push_back(
          {.variable = id, .isPromoted = which_ == Variables::All || isUnstorable(m, type), .knownIn = block + 1});
      return lists_.push(slots_.back().writingBlocks, block);
    }
    for (size_t i = 0; i < inst.operandCount(); ++i) {
      uint32_t index = slotOf_.get(inst.operand(i));
      if (index == 0) continue;
      Slot& slot = slots_[index];
      if (inst.op == Op::AccessChain) {
        slotOf_[id] = index;
        slot.isPromoted &= hasKnownIndices(m, inst);
        continue;
      }
      bool isStore = inst.op == Op::Store;
      if (!slot.home && isStore && inst.operand(0) == slot.variable) slot.home = inst.parent;
      if (slot.home != inst.parent && (!slot.home || !cfg_.dominates(slot.home, inst.parent)))
        slot.home = m[slot.variable].parent;
      slot.isPromoted &= (isStore || inst.op == Op::Load) && i == 0 && !inst.has(Flag::Volatile);
      if (isStore && inst.operand(0) == slot.variable) slot.knownIn = block + 1;
      slot.crossesBlocks |= slot.knownIn != block + 1;
      if (isStore && !lists_.startsWith(slot.writingBlocks, block)) lists_.push(slot.writingBlocks, block);
    }
  }

  void findFrontiers() {
    for (uint32_t at = 0; at < places_.size(); ++at) {
      const Cfg::Block& block = cfg_.blocks()[at];
      if (block.predecessorCount < 2) continue;
      for (Id source : cfg_.predecessors(block.id)) {
        for (uint32_t above = cfg_.position(source);
             above != block.dominator && !lists_.startsWith(places_[above].frontier, at);
             above = cfg_.blocks()[above].dominator) {
          lists_.push(places_[above].frontier, at);
        }
      }
    }
  }

  void placeJoins(uint32_t index) {
    const Slot& slot = slots_[index];
    if (!slot.isPromoted || !slot.crossesBlocks) return;
    Id home = slot.home;
    lists_.forEach(slot.writingBlocks, [&](uint32_t block) { work_.push_back(block); });
    while (!work_.empty()) {
      lists_.forEach(places_[popBack(work_)].frontier, [&](uint32_t at) {
        const Cfg::Block& block = cfg_.blocks()[at];
        if (std::exchange(places_[at].joinedSlot, index) == index || block.id == home ||
            !cfg_.dominates(home, block.id))
          return;
        lists_.push(places_[at].joins, uint32_t(joins_.size()));
        joins_.push_back({index, at, uint32_t(incoming_.size()), {}});
        incoming_.resize(incoming_.size() + block.predecessorCount);
        work_.push_back(at);
      });
    }
  }

  Id valueOf(Contents contents, uint32_t slot) {
    Id variable = slots_[slot].variable;
    if (contents.join == 0) return contents.value ? contents.value : undefinedValue(m, storedType(m, variable));
    Join& join = joins_[contents.join];
    if (!join.parameter) {
      join.parameter = newParameter(m, cfg_.blocks()[join.block].id, storedType(m, variable), sourceName(m, variable));
      if (m[variable].has(Flag::RelaxedPrecision)) m[join.parameter].flags = Flag::RelaxedPrecision;
      unfinished_.push_back(contents.join);
    }
    return join.parameter;
  }

  void assign(uint32_t slot, Contents contents) {
    Contents old = std::exchange(slots_[slot].current, contents);
    if (slots_[slot].crossesBlocks) undo_.emplace_back(slot, old);
  }

  Words pathTo(Id address) {
    path_.clear();
    for (; m[address].op == Op::AccessChain; address = m[address].operand(0)) {
      for (size_t i = m[address].operandCount(); i-- > 1;) path_.push_back(m[m[address].operand(i)].literal(0));
    }
    std::reverse(path_.begin(), path_.end());
    return path_;
  }

  void rename(Id id) {
    Inst& inst = m[id];
    m.resolveOperands(inst);
    bool isAccess = inst.op == Op::Load || inst.op == Op::Store;
    uint32_t index = slotOf_.get(isAccess ? inst.operand(0) : id);
    const Slot& slot = slots_[index];
    if (!slot.isPromoted) return;
    if (inst.op == Op::Variable) assign(index, {});
    if (!isAccess) return m.unlink(id);

    Words path = pathTo(inst.operand(0));
    if (inst.op == Op::Load) {
      Id whole = valueOf(slot.current, index);
      return m.replace(id, path.empty() ? whole : b_.before(id).make(Op::CompositeExtract, inst.type, {whole}, path));
    }
    Id value = inst.operand(1);
    if (!path.empty()) {
      value = b_.before(id).make(Op::CompositeInsert, storedType(m, slot.variable),
                                 {value, valueOf(slot.current, index)}, path);
    }
    if (m[value].parent && !m[value].name) m[value].name = sourceName(m, slot.variable);
    assign(index, {value});
    if (m.debug.set) declared_.describe(b_.before(id), slot.variable, value);
    m.unlink(id);
  }

  void renameBlock(uint32_t at) {
    Id block = cfg_.blocks()[at].id;
    lists_.forEach(places_[at].joins, [&](uint32_t join) { assign(joins_[join].slot, {{}, join}); });
    for (Id id : m.children(block)) rename(id);
    const Inst& end = m[terminatorOf(m, block)];
    if (!passesArguments(end.op)) return;
    Ids sources = cfg_.predecessors(targetOf(end));
    auto edge =
        size_t(std::partition_point(sources.begin(), sources.end(), [&](Id s) { return cfg_.position(s) < at; }) -
               sources.begin());
    lists_.forEach(places_[cfg_.position(targetOf(end))].joins, [&](uint32_t join) {
      incoming_[joins_[join].firstIncoming + edge] = slots_[joins_[join].slot].current;
    });
  }

  // In the dominator tree's preorder, undoing a subtree's assignments on leaving it.
  void renameAll() {
    work_.resize(places_.size());
    for (uint32_t at = 0; at < places_.size(); ++at) work_[cfg_.blocks()[at].treeStart] = at;
    std::vector<std::pair<uint32_t, size_t>> open;  // where each subtree ends, and the log's length at its start
    for (uint32_t at : work_) {
      const Cfg::Block& block = cfg_.blocks()[at];
      while (!open.empty() && open.back().first <= block.treeStart) {
        for (size_t length = popBack(open).second; undo_.size() > length; undo_.pop_back()) {
          slots_[undo_.back().first].current = undo_.back().second;
        }
      }
      if (at != 0) open.emplace_back(block.treeStart + block.treeSize, undo_.size());
      renameBlock(at);
    }
    work_.clear();
    undo_.clear();
  }

  void addParameters(uint32_t at) {
    work_.clear();
    lists_.forEach(places_[at].joins, [&](uint32_t join) {
      if (joins_[join].parameter) work_.push_back(join);
    });
    if (work_.empty()) return;
    Id block = cfg_.blocks()[at].id;
    std::vector<Id> list = parametersOf(m, block).copy();
    for (uint32_t join : work_) {
      list.push_back(joins_[join].parameter);
      declared_.describe(b_.atStart(block), slots_[joins_[join].slot].variable, list.back());
    }
    setParameters(m, block, list);
    for (size_t edge = 0; Id source : cfg_.predecessors(block)) {
      Id jump = terminatorOf(m, source);
      list.assign(m[jump].operands().begin(), m[jump].operands().end());
      for (uint32_t join : work_)
        list.push_back(valueOf(incoming_[joins_[join].firstIncoming + edge], joins_[join].slot));
      m.setOperands(jump, list);
      ++edge;
    }
    work_.clear();
  }

  Module& m;
  Builder b_;
  Variables which_;
  Cfg cfg_;
  DeclaredVariables declared_;
  IdMap<uint32_t> slotOf_;  // of a variable, or an access chain into one
  Lists lists_;
  std::vector<Slot> slots_;
  std::vector<Join> joins_;
  std::vector<Place> places_;
  std::vector<Contents> incoming_;
  std::vector<std::pair<uint32_t, Contents>> undo_;
  std::vector<uint32_t> work_;
  std::vector<uint32_t> unfinished_;
  std::vector<uint32_t> path_;
};

}  // namespace

void promoteVariables(Module& m, Variables which) {
  Promoter promoter(m, which);
  for (Id function : m.functions) promoter.promote(function);
}

}  // namespace sheen
