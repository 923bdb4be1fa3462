// A jump that leaves several constructs goes to the merge of the innermost one instead. That merge gains a flag and
// the jump's arguments as parameters, and begins by passing them on if the flag is set:
//
//   loop { switch { ... break loop; } A }    becomes    loop { switch { ... break(true); } if (flag) break; A }
#include "restructure/exits.h"

#include <map>

#include "ir/builder.h"
#include "ir/edit/blocks.h"
#include "ir/edit/dominance_repair.h"

namespace sheen {
namespace {

class Exits {
 public:
  Exits(Module& module, ExitStyle style) : m(module), b_(module), style_(style), cfg_(module), order_(module) {}

  bool lower(Id function) {
    cfg_.analyse(function);
    relays_.clear();
    relayIndex_.clear();
    jumps_.clear();
    for (const Cfg::Block& block : cfg_.blocks()) {
      Id jump = terminatorOf(m, block.id);
      if (m[jump].op != Op::Branch) continue;
      if (size_t relay = planRelay(block.breakable, targetOf(m[jump])); relay != kNone)
        jumps_.emplace_back(jump, relay);
    }
    if (jumps_.empty()) return false;

    for (Relay& relay : relays_) addParameters(relay);
    for (auto [jump, relay] : jumps_) sendThrough(jump, relays_[relay]);
    for (const Relay& relay : relays_) passOn(relay);
    forEachInstruction(m, function, [&](Id id) { completeArguments(id); });
    order_.restore(function);
    cfg_.analyse(function);
    repairDominance(m, cfg_);
    return true;
  }

 private:
  static constexpr size_t kNone = SIZE_MAX;

  // A merge that passes jumps on towards `target`.
  struct Relay {
    Id merge;
    Id target;
    size_t next = kNone;
    size_t carriedCount = 0;
    bool isOnlyUse = false;  // nothing else arrives at the merge, so there is no need for a flag
    size_t firstCarried = 0;
  };

  bool canJumpDirectly(Id innermost, Id target) const {
    Id owner = cfg_[target].owner;
    if (!owner || m[owner].op == Op::If || cfg_.isHeader(target)) return true;
    for (Id crossed = innermost; crossed != owner; crossed = cfg_.around(crossed).breakable) {
      if (m[owner].op != Op::Loop || m[crossed].op == Op::Loop) return false;
      if (style_ == ExitStyle::Text && (m[crossed].op == Op::Once || target != continueOf(m[owner]))) return false;
      if (style_ == ExitStyle::Text && crossed != innermost) return false;  // Mesa miscompiles one out of two switches
    }
    return true;
  }

  size_t planRelay(Id innermost, Id target) {
    if (canJumpDirectly(innermost, target)) return kNone;
    Id merge = mergeOf(m[innermost]);
    auto [known, isNew] = relayIndex_.try_emplace({merge.index, target.index}, relays_.size());
    if (isNew) {
      relays_.push_back({merge, target, kNone, parametersOf(m, target).size()});
      size_t next = planRelay(cfg_.around(innermost).breakable, target);
      relays_[known->second].next = next;
    }
    return known->second;
  }

  void addParameters(Relay& relay) {
    auto sameMerge = relayIndex_.lower_bound({relay.merge.index, 0});
    bool isAlone = ++sameMerge == relayIndex_.lower_bound({relay.merge.index + 1, 0});
    relay.isOnlyUse = isAlone && cfg_.predecessors(relay.merge).empty();

    std::vector<Id> parameters = parametersOf(m, relay.merge).copy();
    relay.firstCarried = parameters.size();
    for (Id wanted : parametersOf(m, relay.target).first(relay.carriedCount)) parameters.push_back(m.duplicate(wanted));
    if (!relay.isOnlyUse) {
      parameters.push_back(newParameter(m, relay.merge, boolType(m), m.strings.intern("leaving")));
      isFlag_[parameters.back()] = true;
    }
    setParameters(m, relay.merge, parameters);
  }

  Id absentArgument(Id parameter) {
    return isFlag_.get(parameter) ? boolConstant(m, false) : undefinedValue(m, m.typeOf(parameter));
  }

  void sendThrough(Id jump, const Relay& relay) {
    std::vector<Id> arguments = parametersOf(m, relay.merge).copy();
    for (Id& argument : arguments) argument = absentArgument(argument);
    std::copy_n(argumentsOf(m[jump]).begin(), relay.carriedCount, arguments.data() + relay.firstCarried);
    if (!relay.isOnlyUse) arguments[relay.firstCarried + relay.carriedCount] = boolConstant(m, true);
    redirect(m, jump, relay.merge, arguments);
  }

  void passOn(const Relay& relay) {
    Ids own = parametersOf(m, relay.merge).subspan(relay.firstCarried);
    Id rest = splitBlock(m, m.first(relay.merge));
    Id leave = relay.merge;
    if (!relay.isOnlyUse) {
      Id function = m[rest].parent;
      leave = newBlock(m, function);
      Id stay = newForwardingBlock(m, rest);
      b_.atEnd(relay.merge).emit(Op::If, {}, {own[relay.carriedCount], rest, leave, stay}, {0});
    }
    Id jump = b_.atEnd(leave).branch(relay.target, own.first(relay.carriedCount));
    if (relay.next != kNone) sendThrough(jump, relays_[relay.next]);
  }

  // For the jumps that were going to a relay's merge all along.
  void completeArguments(Id id) {
    if (m[id].op != Op::Branch) return;
    Ids parameters = parametersOf(m, targetOf(m[id]));
    if (argumentsOf(m[id]).size() == parameters.size()) return;
    std::vector<Id> arguments = argumentsOf(m[id]).copy();
    for (Id added : parameters.subspan(arguments.size())) arguments.push_back(absentArgument(added));
    setArguments(m, id, arguments);
  }

  Module& m;
  Builder b_;
  ExitStyle style_;
  Cfg cfg_;
  BlockOrder order_;
  std::vector<Relay> relays_;
  std::map<std::pair<uint32_t, uint32_t>, size_t> relayIndex_;  // by merge and target
  std::vector<std::pair<Id, size_t>> jumps_;
  IdMap<bool> isFlag_;
};

// A label has no room for code. What lowering has put there only prepares an argument, and can go before the switch.
void emptyCaseLabels(Module& m, Id function) {
  for (Id block : m.children(function)) {
    Id choice = terminatorOf(m, block);
    if (m[choice].op != Op::Switch) continue;
    for (Id label : successorsOf(m[choice])) {
      while (m[label].has(Flag::CaseLabel) && !forwardsTo(m, label)) {
        Id first = m.first(label);
        m.unlink(first);
        m.insertBefore(choice, first);
      }
    }
  }
}

}  // namespace

bool lowerExits(Module& m, ExitStyle style) {
  if (!m.mayHaveAny({Op::Loop, Op::Switch, Op::Once})) return false;
  Exits exits(m, style);
  bool changed = false;
  for (Id function : m.functions) {
    changed |= exits.lower(function);
    if (m.mayHave(Op::Switch)) emptyCaseLabels(m, function);
  }
  return changed;
}

}  // namespace sheen
