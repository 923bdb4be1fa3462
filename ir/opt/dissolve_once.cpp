// An inlined early return leaves `once { if (c) { A; break; } B }`, which a person would write `if (c) A else B`.
// An If that holds an exit is given a new merge at the very end, which pulls what followed it into the one arm that
// went on. That fails if both arms go on, or if the exit is inside a loop or a switch.
#include "ir/opt/dissolve_once.h"

#include "ir/edit/blocks.h"

namespace sheen {
namespace {

constexpr uint32_t kDeepestElse = 12;

class Dissolver {
 public:
  Dissolver(Module& module, const Cfg& cfg, Id once) : m(module), cfg_(cfg), once_(once), end_(mergeOf(m[once])) {}

  bool dissolve() {
    Id body = successorsOf(m[once_])[0];
    if (!plan(body, {}, 0)) return false;
    // Outer Ifs come first, so the merge that each edit leads to is already the new one.
    for (auto [terminator, outer] : edits_) {
      Id target = outer ? mergeOf(m[outer]) : end_;
      if (m[terminator].op == Op::If) {
        setMerge(m[terminator], newForwardingBlock(m, target));
      } else {
        m[terminator].operands()[0] = target;
      }
    }
    m.reshape(once_, Op::Branch, {body});
    return true;
  }

 private:
  bool holdsExit(Id construct) const {
    Ids exits = cfg_.predecessors(end_);
    uint32_t start = cfg_.position(m[construct].parent);
    auto first =
        std::partition_point(exits.begin(), exits.end(), [&](Id exit) { return cfg_.position(exit) <= start; });
    return first != exits.end() && cfg_.isInside(*first, construct);
  }

  // `outer` is the innermost If so far that gets a new merge.
  bool plan(Id block, Id outer, uint32_t depth) {
    while (true) {
      Id id = terminatorOf(m, block);
      const Inst& end = m[id];
      if (end.op == Op::Branch) {
        block = targetOf(end);
        if (block == end_) edits_.emplace_back(id, outer);
        if (!cfg_.isInside(block, once_)) return true;
      } else if (!opensConstruct(end.op)) {
        return true;
      } else if (!holdsExit(id)) {
        block = mergeOf(end);
      } else {
        if (end.op != Op::If || cfg_.predecessors(mergeOf(end)).size() > 1 || depth == kDeepestElse) return false;
        edits_.emplace_back(id, outer);
        return plan(thenBlock(end), id, depth + 1) && plan(elseBlock(end), id, depth + 1);
      }
    }
  }

  Module& m;
  const Cfg& cfg_;
  Id once_;
  Id end_;
  std::vector<std::pair<Id, Id>> edits_;
};

}  // namespace

bool dissolveOnce(Module& m, const Cfg& cfg, Id once) { return Dissolver(m, cfg, once).dissolve(); }

}  // namespace sheen
