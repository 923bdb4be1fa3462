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

  bool fitsForHeader(Id loop) const {
    if (blocksOfPart(loop).size() > 1) return false;
    for (Id id : m.children(continueOf(m[loop]))) {
      if (m[id].has(Flag::Pinned)) return false;
    }
    return true;
  }

  bool mayCopy(Id loop) const {
    size_t size = 0;
    for (const Cfg::Block& block : blocksOfPart(loop)) {
      for (Id id : m.children(block.id)) {
        bool converges = traits(m[id]).convergence != Convergence::None;
        if (converges || m[id].op == Op::Loop || ++size > kMostInstructionsToCopy) return false;
      }
    }
    return cfg_.predecessors(continueOf(m[loop])).size() <= kMostCopies;
  }

  bool lowerLoop(Id loop) {
    Id part = continueOf(m[loop]);
    Ids sources = cfg_.predecessors(part);
    if (sources.empty()) return false;
    bool selfContained = isSelfContained(loop);
    if (selfContained && (style_ == ExitStyle::Spirv || fitsForHeader(loop))) return false;

    Id header = headerOf(m[loop]);
    Id function = m[header].parent;
    bool isAtEnd = sources.size() == 1 && cfg_[sources[0]].enclosing == loop;
    bool copies = !isAtEnd && selfContained && mayCopy(loop);
    Id emptyPart = newForwardingBlock(m, header);
    if (cfg_.predecessors(header).size() == 2) {
      m[terminatorOf(m, cfg_.predecessors(header)[1])].operands()[0] = emptyPart;
    }
    m[loop].operands()[1] = emptyPart;

    if (copies) {
      for (Id source : sources.subspan(1)) {
        m[terminatorOf(m, source)].operands()[0] = cloner_.cloneBlocks(part, mergeOf(m[loop]), function, {});
      }
    } else if (!isAtEnd) {
      encloseContinues(loop, part);
    }
    return true;
  }

  // The Once opens as late as it can, which leaves the loop's test outside it.
  void encloseContinues(Id loop, Id part) {
    const Cfg::Block* start = &cfg_.blocks()[cfg_[part].dominator];
    while (start->enclosing != loop) start = &cfg_.around(start->enclosing);
    Id body = splitBlock(m, m.first(start->id));
    onces_.push_back(Builder(m).atEnd(start->id).emit(Op::Once, {}, {part, body}));
  }

  Module& m;
  ExitStyle style_;
  Cfg cfg_;
  BlockOrder order_;
  Cloner cloner_;
  std::vector<Id> onces_;
};

}  // namespace

void lowerContinueParts(Module& m, ExitStyle style) {
  if (!m.mayHave(Op::Loop)) return;
  ContinueParts parts(m, style);
  for (Id function : m.functions) parts.lower(function);
}

}  // namespace sheen
