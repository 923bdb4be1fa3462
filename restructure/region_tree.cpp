#include "restructure/region_tree.h"

#include <map>

#include "ir/error.h"

namespace sheen {
namespace {

using Kind = Region::Kind;

class TreeBuilder {
 public:
  TreeBuilder(const Module& module, const Cfg& cfg, Structure& structure) : m(module), cfg_(cfg), tree_(structure) {}

  struct Sequence {
    RegionId first;
    RegionId last;
    Id fallsInto;
  };

  Sequence sequence(Id block) {
    Sequence result;
    while (block) {
      append(result, add(Kind::Simple, block));
      Id terminator = terminatorOf(m, block);
      switch (m[terminator].op) {
        case Op::Branch: block = followBranch(result, terminator); break;
        case Op::If: block = addIf(result, terminator); break;
        case Op::Loop: block = addBreakable(result, loop(terminator)); break;
        case Op::Once: block = addBreakable(result, once(terminator)); break;
        case Op::Switch: block = addBreakable(result, choice(terminator)); break;
        default: block = {};
      }
    }
    return result;
  }

 private:
  RegionId add(Kind kind, Id inst) {
    tree_.regions.push_back({.kind = kind, .inst = inst});
    return {uint32_t(tree_.regions.size() - 1)};
  }

  void append(Sequence& sequence, RegionId region) {
    (sequence.last ? tree_[sequence.last].next : sequence.first) = region;
    sequence.last = region;
  }

  Id ifReached(Id merge) const { return cfg_.predecessors(merge).empty() ? Id{} : merge; }

  // Each of the next three returns the block with which the sequence goes on, if any.
  Id followBranch(Sequence& sequence, Id branch) {
    Id target = targetOf(m[branch]);
    const Cfg::Block& info = cfg_[target];
    if (info.owner && m[info.owner].op != Op::If) {
      append(sequence, add(target == mergeOf(m[info.owner]) ? Kind::Break : Kind::Continue, branch));
      return {};
    }
    if (info.predecessorCount == 1 || m[m[branch].parent].has(Flag::CaseLabel)) return target;
    if (!info.owner) sequence.fallsInto = target;
    return {};
  }

  // Where only one arm goes on, it needs no `else`: it simply follows, and its values stay in scope.
  Id addIf(Sequence& sequence, Id terminator) {
    const Inst& inst = m[terminator];
    Ids arriving = cfg_.predecessors(mergeOf(inst));
    bool oneGoesOn = arriving.size() == 1;
    bool thenGoesOn = oneGoesOn && cfg_.dominates(thenBlock(inst), arriving[0]);
    RegionId body = this->sequence(thenGoesOn ? elseBlock(inst) : thenBlock(inst)).first;
    RegionId otherwise = oneGoesOn ? RegionId{} : this->sequence(elseBlock(inst)).first;

    append(sequence, add(Kind::If, terminator));
    Region& region = tree_[sequence.last];
    region.negated = thenGoesOn;
    region.body = body;
    region.otherwise = otherwise;
    if (oneGoesOn) return thenGoesOn ? thenBlock(inst) : elseBlock(inst);
    return ifReached(mergeOf(inst));
  }

  Id addBreakable(Sequence& sequence, RegionId region) {
    append(sequence, region);
    return ifReached(mergeOf(m[tree_[region].inst]));
  }

  // Marks the jumps of this kind that end the sequence, or an arm that ends it.
  void markImplicit(RegionId first, Kind kind) {
    RegionId last = first;
    while (tree_[last].next) last = tree_[last].next;
    Region& region = tree_[last];
    if (region.kind == kind) region.implicit = true;
    if (region.kind == Kind::If && region.otherwise) {
      markImplicit(region.body, kind);
      markImplicit(region.otherwise, kind);
    }
  }

  RegionId withBody(Kind kind, Id inst, RegionId body) {
    RegionId region = add(kind, inst);
    tree_[region].body = body;
    return region;
  }

  RegionId loop(Id terminator) {
    RegionId region = withBody(Kind::Loop, terminator, sequence(headerOf(m[terminator])).first);
    tree_[region].step = ifReached(continueOf(m[terminator]));
    markImplicit(tree_[region].body, Kind::Continue);
    return region;
  }

  RegionId once(Id terminator) {
    RegionId region = withBody(Kind::Once, terminator, sequence(successorsOf(m[terminator])[0]).first);
    markImplicit(tree_[region].body, Kind::Break);
    return region;
  }

  RegionId choice(Id terminator) {
    struct Arm {
      std::vector<uint64_t> values;
      RegionId region;
      Id fallsInto;
      bool isFallenInto = false;
    };
    const Inst& inst = m[terminator];
    std::map<uint32_t, Arm> arms;  // by the position of the block where the arm's code starts
    auto startOf = [&](Id block) {
      Id start = m[block].has(Flag::CaseLabel) ? forwardsTo(m, block) : block;
      if (!start) fail("internal error: there is code in a case label");
      return cfg_.position(start);
    };
    for (size_t i = 0; i < caseBlocks(inst).size(); ++i)
      arms[startOf(caseBlocks(inst)[i])].values.push_back(caseValue(inst, i));

    for (Id block : successorsOf(inst)) {
      Arm& arm = arms[startOf(block)];
      if (arm.region) continue;
      Sequence body = sequence(block);
      arm.region = withBody(Kind::Case, block, body.first);
      arm.fallsInto = body.fallsInto;
      if (body.fallsInto) arms[cfg_.position(body.fallsInto)].isFallenInto = true;
      Region& region = tree_[arm.region];
      region.isDefault = block == defaultCase(inst);
      region.firstValue = uint32_t(tree_.caseValues.size());
      region.valueCount = uint32_t(arm.values.size());
      tree_.caseValues.insert(tree_.caseValues.end(), arm.values.begin(), arm.values.end());
    }

    Sequence cases;
    for (const auto& [position, head] : arms) {
      if (head.isFallenInto) continue;
      for (const Arm* arm = &head; arm; arm = arm->fallsInto ? &arms[cfg_.position(arm->fallsInto)] : nullptr) {
        append(cases, arm->region);
      }
    }
    return withBody(Kind::Switch, terminator, cases.first);
  }

  const Module& m;
  const Cfg& cfg_;
  Structure& tree_;
};

}  // namespace

RegionId buildRegionTree(const Module& m, const Cfg& cfg, Structure& structure) {
  return TreeBuilder(m, cfg, structure).sequence(cfg.blocks()[0].id).first;
}

}  // namespace sheen
