// Dominance is wider than C scope: a value made in a loop may be read after it, or in its `for` header.
//
// One walk in printing order keeps, for each name, the innermost scope that holds every mention so far and the
// statement of that scope under which the first one lies. When a mention comes after that scope has closed, both climb
// to the enclosing scope. If they ever climb, the value becomes a temporary that is declared there.
//
// A value that always folds has no declaration to move. It is hoisted for free, because its operands are mentioned
// wherever it is.
//
// A variable is declared by the same rule, which also sinks it to its first use. It sinks into a loop only where it is
// wholly written first, as it must otherwise keep its value from one pass to the next.
#include "restructure/scoping.h"

#include "ir/control.h"

namespace sheen {
namespace {

using Kind = Region::Kind;

class Scoper {
 public:
  Scoper(const Module& module, Structure& structure) : m(module), tree_(structure), lives_(m.idBound()) {
    scopes_.reserve(16);
    names_.reserve(64);
  }

  void place(Id function) {
    scopes_.assign(1, {});  // scope 0 is none
    names_.clear();
    current_ = 0;
    inScope(ScopeKind::Block, [&] { walk(tree_.bodies.get(function)); });
    // Backwards, because each declaration goes to the front of its list.
    for (size_t i = names_.size(); i-- > 0;) declare(names_[i]);
  }

 private:
  enum class ScopeKind : uint8_t { Block, LoopHeader, LoopBody };

  struct Scope {
    uint32_t parent = 0;
    uint32_t end = 0;   // scopes are numbered in the order they open; this is the first after it, or 0 while open
    uint32_t loop = 0;  // the innermost loop body around it, or itself
    Id construct;       // its statement in the parent
    ScopeKind kind = ScopeKind::Block;
  };

  struct Life {
    uint32_t home = 0;  // where its instruction stands
    uint32_t scope = 0;
    Id statement;
    bool startsWithStore = false;
  };

  template <class Walk>
  void inScope(ScopeKind kind, Walk walkContents) {
    auto scope = uint32_t(scopes_.size());
    scopes_.push_back({current_, 0, kind == ScopeKind::LoopBody ? scope : scopes_[current_].loop, statement_, kind});
    current_ = scope;
    walkContents();
    scopes_[scope].end = uint32_t(scopes_.size());
    current_ = scopes_[scope].parent;
    statement_ = scopes_[scope].construct;
  }

  bool isOpen(uint32_t scope) const { return scopes_[scope].end == 0; }
  bool encloses(uint32_t outer, uint32_t inner) const { return outer <= inner && inner < scopes_[outer].end; }

  void climb(Life& life) const {
    life.statement = scopes_[life.scope].construct;
    life.scope = scopes_[life.scope].parent;
  }

  void noteIfOutsideHome(Id id, ScopeFix fix) {
    uint32_t home = lives_[id].home;
    if (isOpen(home) || tree_.roles[id].fix != ScopeFix::None) return;
    tree_.roles[id].fix = fix;
    tree_.roles[id].forcedBy = statement_;
  }

  void mention(Id name) {
    noteIfOutsideHome(name, m[name].op == Op::Variable ? ScopeFix::MovedVariable : ScopeFix::Temporary);
    Life& life = lives_[name];
    if (life.scope == 0) {
      life.scope = current_;
      life.statement = statement_;
      names_.push_back(name);
    }
    while (!isOpen(life.scope)) climb(life);
  }

  void use(Id value) {
    const Inst& inst = m[value];
    if (!inst.parent || inst.op == Op::FunctionParameter) return;
    if (inst.op == Op::Variable || !tree_.isFolded(value)) return mention(value);
    noteIfOutsideHome(value, ScopeFix::Hoisted);
    for (Id operand : inst.operands()) use(operand);
  }

  void visitStatement(Id id) {
    const Inst& inst = m[id];
    statement_ = id;
    if (inst.op == Op::Store) {
      use(inst.operand(1));
      Id address = inst.operand(0);
      if (m[address].op == Op::Variable && lives_[address].scope == 0) lives_[address].startsWithStore = true;
      return use(address);
    }
    for (Id operand : inst.operands()) use(operand);
    if (tree_.roles[id].placement == Placement::Declaration) mention(id);
  }

  void visitBlock(Id block) {
    for (Id id : m.children(block)) {
      lives_[id].home = current_;
      const Role& role = tree_.roles[id];
      if (role.placement != Placement::Folded && !role.startsLoop) visitStatement(id);
    }
  }

  void walkLoop(const Region& loop) {
    if (loop.start) visitStatement(loop.start);
    statement_ = loop.inst;
    if (loop.test) use(m[loop.test].operand(0));
    inScope(ScopeKind::LoopBody, [&] { walk(loop.body); });
    visitBlock(loop.step);
  }

  void walk(RegionId first) {
    for (RegionId id = first; id; id = tree_[id].next) {
      const Region& region = tree_[id];
      if (region.kind != Kind::Case) statement_ = region.inst;
      switch (region.kind) {
        case Kind::Simple: visitBlock(region.inst); break;
        case Kind::Loop: inScope(ScopeKind::LoopHeader, [&] { walkLoop(region); }); break;
        case Kind::Switch:
          use(m[region.inst].operand(0));
          walk(region.body);
          break;
        case Kind::If: use(m[region.inst].operand(0)); [[fallthrough]];
        case Kind::Once:
        case Kind::Case:
          inScope(ScopeKind::Block, [&] { walk(region.body); });
          if (region.otherwise) inScope(ScopeKind::Block, [&] { walk(region.otherwise); });
          break;
        default: break;
      }
    }
  }

  void declare(Id name) {
    Life life = lives_[name];
    bool isVariable = m[name].op == Op::Variable;
    // A `for` header declares nothing but what its start stores.
    if (scopes_[life.scope].kind == ScopeKind::LoopHeader &&
        !(life.startsWithStore && tree_.roles[life.statement].startsLoop)) {
      climb(life);
    }
    if (life.statement == name) return;
    if (life.startsWithStore && m[life.statement].op == Op::Store) {
      tree_.roles[life.statement].placement = Placement::Declaration;
      return;
    }
    auto isInForeignLoop = [&] {
      const Scope& scope = scopes_[life.scope];
      return scope.kind == ScopeKind::LoopHeader || (scope.loop != 0 && !encloses(scope.loop, life.home));
    };
    while (isVariable && isInForeignLoop()) climb(life);
    if (!isVariable) tree_.roles[name].placement = Placement::Assignment;
    tree_.roles[name].nextDeclared = std::exchange(tree_.roles[life.statement].declaredBefore, name);
  }

  const Module& m;
  Structure& tree_;
  IdMap<Life> lives_;
  std::vector<Scope> scopes_;
  std::vector<Id> names_;
  uint32_t current_ = 0;
  Id statement_;
};

}  // namespace

void fixScoping(const Module& m, Structure& structure) {
  Scoper scoper(m, structure);
  for (Id function : m.functions) scoper.place(function);
}

}  // namespace sheen
