#include "ir/analysis/cfg.h"
#include "ir/builder.h"
#include "ir/edit/blocks.h"
#include "ir/edit/clone.h"
#include "ir/opt/dissolve_once.h"
#include "restructure/exits.h"

namespace sheen {
namespace {

constexpr size_t kMostInstructionsToCopy = 24;
constexpr size_t kMostCopies = 4;

class ContinueParts {
 public:
  ContinueParts(Module& module, ExitStyle style)
      : m(module), style_(style), cfg_(module), order_(module), cloner_(module) {}

  void lower(Id function) {
    cfg_.analyse(function);
    bool changed = false;
    for (const Cfg::Block& block : cfg_.blocks()) {
      if (cfg_.isHeader(block.id)) changed |= lowerLoop(block.owner);
    }
    if (!changed) return;
    order_.restore(function);
    if (onces_.empty()) return;
    cfg_.analyse(function);
    for (Id once : std::exchange(onces_, {})) dissolveOnce(m, cfg_, once);
    order_.restore(function);
  }

 private:
  std::span<const Cfg::Block> blocksOfPart(Id loop) const {
    uint32_t start = cfg_.position(continueOf(m[loop]));
    return cfg_.blocks().subspan(start, cfg_.position(mergeOf(m[loop])) - start);
  }

  // Whether the back edge is the part's only way out.
  bool isSelfContained(Id loop) const {
    auto part = blocksOfPart(loop);
    return std::all_of(part.begin(), part.end(), [&](const Cfg::Block& block) {
      const Inst& end = m[terminatorOf(m, block.id)];
      if (end.op != Op::Branch) return opensConstruct(end.op);
      return targetOf(end) == headerOf(m[loop]) ||
             cfg_.position(targetOf(end)) - cfg_.position(part[0].id) < part.size();
    });
  }

  bool fitsForHeader(Id loop, size_t mostInstructions) const {
    if (blocksOfPart(loop).size() > 1) return false;
    for (Id id : m.children(continueOf(m[loop]))) {
      if (m[id].has(Flag::Pinned) || mostInstructions-- == 0) return false;
    }
    return true;
  }

  bool mayCopy(Id loop) const {
    size_t size = 0;
    for (const Cfg::Block& block : blocksOfPart(loop)) {
      for (Id id : m.children(block.id)) {
        if (isDebugRecord(m[id].op)) continue;
        bool converges = traits(m[id]).convergence != Convergence::None;
        if (converges || m[id].op == Op::Loop || ++size > kMostInstructionsToCopy) return false;
      }
    }
    return cfg_.predecessors(continueOf(m[loop])).size() <= kMostCopies;
  }

  Id backEdgeOf(Id loop) const {
    Ids sources = cfg_.predecessors(headerOf(m[loop]));
    return sources.size() == 2 ? terminatorOf(m, sources[1]) : Id{};
  }

  // The parameters that the header's test reads and each pass moves on by a fixed amount, by their place in the list.
  std::vector<size_t> findCounters(Id loop, Id backEdge) {
    for (Id id : m.children(headerOf(m[loop]))) {
      for (Id operand : m[id].operands()) readingHeader_[operand] = m[id].parent;
    }
    std::vector<size_t> counters;
    for (size_t i = 0; Id parameter : parametersOf(m, headerOf(m[loop]))) {
      const Inst& next = m[argumentsOf(m[backEdge])[i++]];
      bool adds = next.op == Op::IAdd || next.op == Op::ISub || next.op == Op::FAdd || next.op == Op::FSub;
      if (!adds || next.operand(0) != parameter || readingHeader_.get(parameter) != m[parameter].parent) continue;
      if (cfg_.position(m[next.operand(1)].parent) < cfg_.position(headerOf(m[loop]))) counters.push_back(i - 1);
    }
    return counters;
  }

  // Other optimisers leave a counter's update anywhere in the loop. It is done again where a `for` header can take it.
  void updateCountersLast(Id loop, const std::vector<size_t>& counters) {
    Id part = continueOf(m[loop]);
    Id backEdge = terminatorOf(m, part);
    for (size_t i : counters) {
      Id parameter = parametersOf(m, headerOf(m[loop]))[i];
      if (!m[parameter].name) m[parameter].name = m.strings.intern("i");
      // A first value of the same name would be stored where it is made, away from the header.
      Inst& start = m[argumentsOf(m[loop])[i]];
      if (start.name == m[parameter].name && start.parent && start.op != Op::FunctionParameter) start.name = {};
      Id& next = m[backEdge].operands()[1 + i];
      if (m[next].parent == part) continue;
      m[next].name = {};
      next = Builder(m).before(backEdge).insert(m.duplicate(next));
    }
  }

  bool lowerLoop(Id loop) {
    Id part = continueOf(m[loop]);
    Ids sources = cfg_.predecessors(part);
    if (sources.empty()) return false;
    Id backEdge = backEdgeOf(loop);
    bool isAtEnd = cfg_.continuesOnlyAtEnd(loop);
    Id beforeContinues = isAtEnd ? Id{} : cfg_.blockBeforeContinues(loop);
    std::vector<size_t> counters =
        style_ == ExitStyle::Text && backEdge ? findCounters(loop, backEdge) : std::vector<size_t>();
    bool selfContained = isSelfContained(loop);
    // Beside its counters, a header takes other work only where that saves a flag.
    size_t room = isAtEnd && !counters.empty() ? counters.size() + 1 : SIZE_MAX;
    if (selfContained && (style_ == ExitStyle::Spirv || fitsForHeader(loop, room))) {
      updateCountersLast(loop, counters);
      return false;
    }

    bool copies = !isAtEnd && selfContained && mayCopy(loop);
    Id header = headerOf(m[loop]);
    Id function = m[header].parent;
    Id emptyPart = copies || !backEdge ? newForwardingBlock(m, header) : splitBlock(m, backEdge);
    m[loop].operands()[1] = emptyPart;
    if (copies) {
      m[backEdge].operands()[0] = emptyPart;
      for (Id source : sources.subspan(1)) {
        m[terminatorOf(m, source)].operands()[0] = cloner_.cloneBlocks(part, mergeOf(m[loop]), function, {});
      }
      return true;
    }
    if (backEdge) Builder(m).atEnd(m.previous(emptyPart)).branch(emptyPart);
    updateCountersLast(loop, counters);
    // The Once opens as late as it can, which leaves the loop's test outside it.
    if (beforeContinues) onces_.push_back(openOnce(m, m.first(beforeContinues), part));
    return true;
  }

  Module& m;
  ExitStyle style_;
  Cfg cfg_;
  BlockOrder order_;
  Cloner cloner_;
  std::vector<Id> onces_;
  IdMap<Id> readingHeader_;
};

}  // namespace

void lowerContinueParts(Module& m, ExitStyle style) {
  if (!m.mayHave(Op::Loop)) return;
  ContinueParts parts(m, style);
  for (Id function : m.functions) parts.lower(function);
}

}  // namespace sheen
