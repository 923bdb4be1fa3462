#include "ir/debug.h"

namespace sheen {
namespace {

// The chain with one more call at its outer end.
Id extendChain(Module& m, Id chain, Id outermost) {
  std::vector<Id> links;
  for (; isDebugNode(m, chain, DebugOp::InlinedAt); chain = m[chain].operandCount() > 3 ? m[chain].operand(3) : Id{}) {
    links.push_back(chain);
  }
  while (!links.empty()) {
    Ids link = debugOperands(m, popBack(links));
    outermost = internDebugNode(m, DebugOp::InlinedAt, {link[0], link[1], outermost});
  }
  return outermost;
}

}  // namespace

Id internDebugNode(Module& m, DebugOp op, Ids operands) {
  std::vector<Id> all{m.debug.set};
  all.insert(all.end(), operands.begin(), operands.end());
  return m.intern(Op::ExtInst, voidType(m), all, {uint32_t(op)});
}

void DeclaredVariables::describe(Builder& b, Id variable, Id value) const {
  lists_.forEach(records_.get(variable), [&](uint32_t declaration) {
    const Inst& record = b.m[Id{declaration}];
    b.m[b.emit(Op::DebugValue, {}, record.operands(), {value.index})].location = record.location;
  });
}

void markInlinedAt(Module& m, Id first, Id call) {
  SourcePosition site = m.position(m[call].location);
  if (!site.scope) return;
  std::vector<Id> operands{uintConstant(m, site.line), site.scope};
  if (site.inlinedAt) operands.push_back(site.inlinedAt);
  Id outermost = internDebugNode(m, DebugOp::InlinedAt, operands);

  Location old;
  Location moved;
  for (Id block : Module::Children(m, first)) {
    for (Id id : m.children(block)) {
      if (std::exchange(old, m[id].location) != m[id].location) {
        SourcePosition position = m.position(old);
        if (position.scope) position.inlinedAt = extendChain(m, position.inlinedAt, outermost);
        moved = position.scope ? m.addLocation(position) : old;
      }
      m[id].location = moved;
    }
  }
}

void declareLocalisedGlobals(Builder& b, Id function) {
  Module& m = b.m;
  Id scope = m.position(m[function].location).scope;
  if (!scope) return;
  for (Id& node : m.debug.nodes) {
    if (!isDebugNode(m, node, DebugOp::GlobalVariable)) continue;
    Ids global = debugOperands(m, node);  // name, type, source, line, column, parent, linkage name, variable, flags
    Id variable = global[kDescribedVariable];
    if (m[m[variable].parent].parent != function) continue;
    node = internDebugNode(m, DebugOp::LocalVariable,
                           {global[0], global[1], global[2], global[3], global[4], scope, global[8]});
    Id record = b.emit(Op::DebugDeclare, {}, {node, internDebugNode(m, DebugOp::Expression)}, {variable.index});
    m[record].location = m[function].location;
  }
}

void dropDebugInfo(Module& m) {
  if (!m.debug.set) return;
  m.debug.set = {};
  m.debug.nodes.clear();
  forEachInstruction(m, [&](Id id) {
    if (isDebugRecord(m[id].op)) m.unlink(id);
  });
}

}  // namespace sheen
