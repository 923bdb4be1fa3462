// Folding a value moves its evaluation down to its user, which is right only if nothing that it reads is written in
// between. One walk in printing order keeps a clock, and for each class of memory the time of its last write.
//
// An ordinary value folds if its one use is in the same block. A tree of folded values reads all that its leaves read.
//
// A snapshot, the load of a whole local variable, folds into any number of uses in any block, where it prints as the
// variable's name. It stays only if some write to that variable can reach a use. Inside a loop a later write reaches an
// earlier use, so a snapshot from outside the loop is judged at the loop's end.
#include "restructure/folding.h"

#include <bit>

#include "ir/analysis/aliasing.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "restructure/reaching_writes.h"

namespace sheen {
namespace {

using Kind = Region::Kind;

constexpr uint8_t kDeepestExpression = 24;

class Folder {
 public:
  Folder(const Module& module, Structure& structure)
      : m(module),
        tree_(structure),
        effects_(findFunctionEffects(m)),
        classes_(m),
        values_(m.idBound()),
        blockNumbers_(m.idBound()),
        writes_(m.idBound()) {}

  void fold(Id function) {
    countUses(function);
    walk(tree_.bodies.get(function));
    writes_.rewind(0);
  }

 private:
  struct Value {
    uint32_t time = 0;  // 0 until the walk has met it
    MemorySet reads = 0;
    uint32_t judgedAt = 0;  // a snapshot: the start of the loop that has it on its list
    uint8_t uses = 0;       // up to 2
    uint8_t depth = 0;
    bool leavesBlock = false;
    bool alwaysFolds = false;
    bool converges = false;
    bool writes = false;
  };

  // Of a value that leaves its block, or of a variable's snapshots that do. Writes are followed only within it, or else
  // each would be handed up through every construct around it.
  struct Reach {
    uint32_t firstTime = 0;
    uint32_t lastBlock = 0;
  };

  struct Breakable {
    Id construct;
    ReachingWrites::Destination toMerge;
    ReachingWrites::Destination toContinue;
  };

  struct OpenLoop {
    uint32_t start;
    std::vector<Id> snapshots;
  };

  bool isSnapshot(const Inst& inst) const {
    return inst.op == Op::Load && isLocalVariable(m, inst.operand(0)) && !inst.has(Flag::Volatile);
  }

  bool writesMemory(const Inst& inst) const {
    if (inst.op != Op::FunctionCall) return hasEffect(inst) && !isTerminator(inst.op);
    return effects_.get(calleeOf(inst)).writes;
  }

  // Backwards, so that what only dead code uses is dead too.
  void countUses(Id function) {
    uint32_t number = UINT32_MAX;
    for (Id block = m.last(function); block; block = m.previous(block)) {
      blockNumbers_[block] = --number;
      for (Id id = m.last(block); id; id = m.previous(id)) {
        const Inst& inst = m[id];
        Value& self = values_[id];
        self.writes = writesMemory(inst);
        if (self.uses == 0 && !self.writes && !isTerminator(inst.op)) continue;
        self.alwaysFolds = alwaysFolds(m, inst);
        int weight = (self.alwaysFolds ? self.uses : 1) + (inst.has(Flag::Repeats) ? 1 : 0);
        bool carriesAway = self.leavesBlock && (self.alwaysFolds || isSnapshot(inst));
        for (Id operand : inst.operands()) {
          const Inst& definition = m[operand];
          if (!definition.parent) continue;
          Value& used = values_[operand];
          used.uses = uint8_t(std::min(2, used.uses + weight));
          if (!carriesAway &&
              (definition.parent == block || definition.op == Op::Variable || definition.op == Op::Block))
            continue;
          used.leavesBlock = true;
          uint32_t last = carriesAway ? reaches_.get(id).lastBlock : number;
          reaches_[operand].lastBlock = std::max(reaches_[operand].lastBlock, last);
        }
      }
    }
  }

  bool isWrittenSince(MemorySet memory, uint32_t time) const {
    for (; memory != 0; memory &= memory - 1) {
      if (lastWrite_[size_t(std::countr_zero(memory))] > time) return true;
    }
    return false;
  }

  void recordWrites(const Inst& inst, MemorySet memory) {
    for (; memory != 0; memory &= memory - 1) lastWrite_[size_t(std::countr_zero(memory))] = now_;
    for (Id operand : inst.operands()) {
      Id root = rootOf(m, operand);
      if (!isLocalVariable(m, root)) continue;
      reaches_.get(root).firstTime != 0 ? writes_.write(root, now_) : writes_.writeLocally(root, now_);
    }
  }

  bool isFromOutsideLoop(Id snapshot) { return !loops_.empty() && values_[snapshot].time < loops_.back().start; }
  bool isStale(Id snapshot) { return writes_.latest(m[snapshot].operand(0)) > values_[snapshot].time; }

  void judgeSnapshot(Id snapshot) {
    if (isStale(snapshot)) {
      tree_.roles[snapshot].placement = Placement::Declaration;
    } else if (isFromOutsideLoop(snapshot) && values_[snapshot].judgedAt != loops_.back().start) {
      values_[snapshot].judgedAt = loops_.back().start;
      loops_.back().snapshots.push_back(snapshot);
    }
  }

  bool storesWhatIsThere(const Inst& inst) {
    if (inst.op != Op::Store) return false;
    Id value = inst.operand(1);
    return isSnapshot(m[value]) && m[value].operand(0) == inst.operand(0) && !isStale(value) &&
           !isFromOutsideLoop(value);
  }

  // The order of evaluation inside an expression is not defined, so an effect folds only where it is alone in one.
  bool mayFoldEffect(const Value& value, const Inst& user, const Value& tree) const {
    bool standsAlone = user.op == Op::Store || user.op == Op::Return || user.op == Op::If;
    return standsAlone && value.time + 1 == now_ && tree.reads == 0;
  }

  // `isLazy`: the operand stands where it might not be evaluated.
  void takeOperand(Id operand, Id user, Value& tree, bool isLazy) {
    const Inst& inst = m[operand];
    if (!inst.parent) return;
    const Value& value = values_[operand];
    if (value.alwaysFolds) {
      for (Id inner : inst.operands()) takeOperand(inner, user, tree, isLazy);
      return;
    }
    if (value.time == 0) return;
    if (isSnapshot(inst)) {
      judgeSnapshot(operand);
    } else {
      bool wantsName = inst.name || inst.has(Flag::Pinned) || inst.has(Flag::NoContraction);
      if (value.uses != 1 || value.leavesBlock || wantsName || value.depth >= kDeepestExpression) return;
      if (value.writes ? !mayFoldEffect(value, m[user], tree) : isWrittenSince(value.reads, value.time)) return;
      if (value.converges && isLazy) return;
      tree_.roles[operand].placement = Placement::Folded;
    }
    tree.reads |= value.reads;
    tree.converges |= value.converges;
    tree.depth = std::max(tree.depth, uint8_t(value.depth + 1));
  }

  void visit(Id id) {
    const Inst& inst = m[id];
    Value& self = values_[id];
    bool isEnd = isTerminator(inst.op);
    if (self.alwaysFolds || inst.op == Op::Variable || (self.uses == 0 && !self.writes && !isEnd)) return;
    if (storesWhatIsThere(inst)) return;

    self.time = ++now_;
    Op like = inst.op == Op::Intrinsic ? Op(inst.literal(1)) : inst.op;
    bool shortCircuits = like == Op::Select || like == Op::LogicalAnd || like == Op::LogicalOr;
    for (bool isFirst = inst.op != Op::Intrinsic; Id operand : inst.operands()) {
      takeOperand(operand, id, self, shortCircuits && !std::exchange(isFirst, false));
    }
    MemorySet memory = classes_.touchedBy(inst);
    self.reads |= memory;
    self.converges |= inst.op == Op::FunctionCall ? effects_.get(calleeOf(inst)).converges
                                                  : traits(inst).convergence != Convergence::None;
    if (self.writes) recordWrites(inst, memory);
    if (self.leavesBlock && isSnapshot(inst) && reaches_[inst.operand(0)].firstTime == 0)
      reaches_[inst.operand(0)].firstTime = now_;

    if (isSnapshot(inst) || inst.op == Op::Branch || inst.op == Op::Unreachable || opensConstruct(inst.op)) return;
    tree_.roles[id].placement = self.uses > 0 ? Placement::Declaration : Placement::Statement;
  }

  void visitBlock(Id block) {
    for (Id id : m.children(block)) visit(id);
  }

  // Returns whether control can run off the end.
  bool walk(RegionId first) {
    bool goesOn = true;
    for (RegionId id = first; id; id = tree_[id].next) {
      const Region& region = tree_[id];
      switch (region.kind) {
        case Kind::Simple:
          visitBlock(region.inst);
          goesOn = m[terminatorOf(m, region.inst)].op == Op::Branch;
          break;
        case Kind::If: goesOn = walkIf(region); break;
        case Kind::Break: writes_.sendTo(breakables_.back().toMerge); return false;
        case Kind::Continue: writes_.sendTo(innermostLoop().toContinue); return false;
        default: walkBreakable(region); goesOn = false;  // or else its merge block follows
      }
    }
    return goesOn;
  }

  Breakable& innermostLoop() {
    return *std::find_if(breakables_.rbegin(), breakables_.rend(),
                         [&](auto& open) { return m[open.construct].op == Op::Loop; });
  }

  void rewind(size_t mark) {
    if (writes_.mark() == mark) return;
    writes_.rewind(mark);
    for (Breakable& open : breakables_) {
      writes_.rewound(open.toMerge);
      writes_.rewound(open.toContinue);
    }
  }

  // A write no longer matters once every use lies behind, unless a loop leads back to one.
  void arrive(Id block, ReachingWrites::Destination writes) {
    std::erase_if(writes.writes, [&](const ReachingWrites::Write& write) {
      Reach reach = reaches_.get(write.variable);
      return reach.lastBlock < blockNumbers_[block] && (loops_.empty() || reach.firstTime > loops_.back().start);
    });
    writes_.arrive(writes);
  }

  bool walkIf(const Region& region) {
    size_t mark = writes_.mark();
    ReachingWrites::Destination join = writes_.open();
    bool goesOn = false;
    for (RegionId arm : {region.body, region.otherwise}) {
      if (walk(arm)) {
        writes_.sendTo(join);
        goesOn = true;
      }
      rewind(mark);
      writes_.rewound(join);
    }
    arrive(region.otherwise ? mergeOf(m[region.inst]) : m[region.inst].parent, std::move(join));
    return goesOn;
  }

  void walkBreakable(const Region& region) {
    size_t mark = writes_.mark();
    breakables_.push_back({region.inst, writes_.open(), writes_.open()});
    if (region.kind == Kind::Loop) {
      walkLoop(region, mark);
    } else if (region.kind == Kind::Once) {
      walk(region.body);
    } else {
      for (RegionId arm = region.body; arm; arm = tree_[arm].next) {
        if (!walk(tree_[arm].body)) rewind(mark);
      }
    }
    if (region.kind != Kind::Loop) rewind(mark);
    arrive(mergeOf(m[region.inst]), popBack(breakables_).toMerge);
  }

  void walkLoop(const Region& region, size_t mark) {
    loops_.push_back({++now_, {}});
    walk(region.body);
    rewind(mark);
    arrive(continueOf(m[region.inst]), std::move(breakables_.back().toContinue));
    if (region.step) visitBlock(region.step);

    // What goes round the back edge has happened by the start of the next pass: after the snapshots from outside, and
    // before those of the loop itself.
    ReachingWrites::Destination backEdge{mark, {}};
    writes_.sendTo(backEdge);
    rewind(mark);
    OpenLoop loop = popBack(loops_);
    for (const ReachingWrites::Write& write : backEdge.writes) writes_.write(write.variable, loop.start);
    for (Id snapshot : loop.snapshots) judgeSnapshot(snapshot);
  }

  const Module& m;
  Structure& tree_;
  IdMap<FunctionEffects> effects_;
  MemoryClasses classes_;
  IdMap<Value> values_;
  IdMap<uint32_t> blockNumbers_;  // rising along each function
  IdMap<Reach> reaches_;
  ReachingWrites writes_;
  std::vector<Breakable> breakables_;
  std::vector<OpenLoop> loops_;
  std::array<uint32_t, kMemoryClasses> lastWrite_{};
  uint32_t now_ = 0;
};

bool isFixedAddress(const Module& m, Id address) {
  for (; m[address].op == Op::AccessChain; address = m[address].operand(0)) {
    Ids indices = m[address].operands().subspan(1);
    if (!std::all_of(indices.begin(), indices.end(), [&](Id index) { return isConstant(m, index); })) return false;
  }
  return m[address].op == Op::Variable;
}

}  // namespace

bool alwaysFolds(const Module& m, const Inst& inst) {
  switch (inst.op) {
    case Op::Variable:
    case Op::FunctionCall: return false;
    case Op::AccessChain:
    case Op::Dereference:
    case Op::NonUniformIndex: return true;
    case Op::Bitcast:  // a change of signedness
      return !inst.name && isInteger(m, inst.type) && isScalar(m, inst.type) && m[inst.operand(0)].op != Op::Bitcast &&
             m[m.typeOf(inst.operand(0))].op == Op::TypeInt;
    case Op::VectorShuffle: return !inst.name && m[inst.operand(0)].op != Op::VectorShuffle;
    case Op::CompositeExtract: return !inst.name || isUnstorable(m, inst.type);
    case Op::Load:
      if (!inst.name && !inst.has(Flag::Volatile) && isReadOnly(m, inst.operand(0)) &&
          isFixedAddress(m, inst.operand(0))) {
        return true;
      }
      [[fallthrough]];
    default: return isUnstorable(m, inst.type);
  }
}

void chooseFolds(const Module& m, Structure& structure) {
  Folder folder(m, structure);
  for (Id function : m.functions) folder.fold(function);
}

}  // namespace sheen
