#include "restructure/loop_shapes.h"

#include "ir/analysis/memory.h"
#include "ir/control.h"

namespace sheen {
namespace {

using Kind = Region::Kind;

constexpr size_t kLongestStep = 3;

class Shaper {
 public:
  Shaper(const Module& module, Structure& structure) : m(module), tree_(structure) {}

  // Returns whether the sequence holds a `continue` of the loop around it.
  bool shape(RegionId first) {
    bool continues = false;
    Id lastStatement;
    for (RegionId id = first; id; id = tree_[id].next) {
      Kind kind = tree_[id].kind;
      if (kind == Kind::Simple) {
        if (Id found = lastStatementOf(tree_[id].inst)) lastStatement = found;
        continue;
      }
      bool bodyContinues = shape(tree_[id].body);
      if (kind == Kind::Loop) {
        shapeLoop(id, bodyContinues, lastStatement);
      } else {
        continues |= shape(tree_[id].otherwise) || bodyContinues || (kind == Kind::Continue && !tree_[id].implicit);
        if (kind == Kind::If) dropEmptyArms(tree_[id]);
      }
      lastStatement = {};
    }
    return continues;
  }

 private:
  Id lastStatementOf(Id block) const {
    Id id = m.last(block);
    while (id && tree_.isFolded(id)) id = m.previous(id);
    return id;
  }

  // The first region from here on that prints something.
  RegionId skipSilent(RegionId id) const {
    while (id && (tree_[id].implicit || (tree_[id].kind == Kind::Simple && !lastStatementOf(tree_[id].inst)))) {
      id = tree_[id].next;
    }
    return id;
  }

  void dropEmptyArms(Region& region) {
    if (!region.otherwise) return;
    if (!skipSilent(region.otherwise)) {
      region.otherwise = {};
    } else if (!skipSilent(region.body)) {
      region.body = std::exchange(region.otherwise, {});
      region.negated = !region.negated;
    }
  }

  void shapeLoop(RegionId id, bool bodyContinues, Id statementBefore) {
    liftTest(tree_[id]);
    size_t stepLength = 0;
    bool stepDeclares = false;
    bool stepFollowsStart = false;
    for (Id inst : m.children(tree_[id].step)) {
      if (tree_.isFolded(inst)) continue;
      ++stepLength;
      stepDeclares |= tree_.roles.get(inst).placement == Placement::Declaration;
      stepFollowsStart |= m[inst].op == Op::Store && m[statementBefore].op == Op::Store &&
                          m[inst].operand(0) == m[statementBefore].operand(0);
    }
    if (stepLength == 0) {
      tree_[id].step = {};
    } else if (!bodyContinues && (stepDeclares || stepLength > kLongestStep)) {
      moveStepIntoBody(id);
    } else if (stepFollowsStart && isLocalVariable(m, m[statementBefore].operand(0))) {
      tree_[id].start = statementBefore;
      tree_.roles[statementBefore].startsLoop = true;
    }
  }

  // `if (c) break;` at the top, or `if (c) {...} else break;` with nothing after it.
  void liftTest(Region& loop) {
    const Region test = tree_[skipSilent(loop.body)];
    if (test.kind != Kind::If) return;
    auto onlyBreaks = [&](RegionId arm) { return tree_[skipSilent(arm)].kind == Kind::Break; };
    if (onlyBreaks(test.body) && (!test.otherwise || !test.next)) {
      loop.negated = !test.negated;
      loop.body = test.otherwise ? test.otherwise : test.next;
    } else if (onlyBreaks(test.otherwise) && !test.next) {
      loop.negated = test.negated;
      loop.body = test.body;
    } else {
      return;
    }
    loop.test = test.inst;
  }

  void moveStepIntoBody(RegionId loop) {
    tree_.regions.push_back({.inst = std::exchange(tree_[loop].step, {})});
    RegionId* end = &tree_[loop].body;
    while (*end) end = &tree_[*end].next;
    *end = {uint32_t(tree_.regions.size() - 1)};
  }

  const Module& m;
  Structure& tree_;
};

}  // namespace

void shapeLoops(const Module& m, Structure& structure) {
  if (!m.mayHaveAny({Op::If, Op::Loop})) return;
  Shaper shaper(m, structure);
  for (Id function : m.functions) shaper.shape(structure.bodies.get(function));
}

}  // namespace sheen
