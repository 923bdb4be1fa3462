#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/analysis/memory.h"
#include "ir/debug.h"
#include "ir/edit/globals.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

bool isPrivate(const Module& m, Id id) {
  return isGlobalVariable(m, id) && storageAt(m, id) == spv::StorageClass::Private;
}

// For each private global, its one function; or the global itself, where it has several or its address goes further
// than an access can follow.
IdMap<Id> findOwners(const Module& m) {
  IdMap<Id> owners(m.idBound());
  for (Id function : m.functions) {
    forEachInstruction(m, function, [&](Id id) {
      Op op = m[id].op;
      bool escapes = op == Op::FunctionCall || op == Op::Select || isTerminator(op);
      for (Id operand : m[id].operands()) {
        Id root = rootOf(m, operand);
        if (isPrivate(m, root))
          owners[root] = !escapes && (!owners[root] || owners[root] == function) ? function : root;
      }
    });
  }
  return owners;
}

// Only in these is a global's life no longer than a local's.
std::vector<Id> functionsThatRunOnce(const Module& m) {
  std::vector<Id> once = uncalledFunctions(m);
  if (m.functions.size() == 1) return once;
  IdMap<uint32_t> callers = countCallers(m);
  Cfg cfg(m);
  for (size_t i = 0; i < once.size(); ++i) {
    cfg.analyse(once[i]);
    forEachInstruction(m, once[i], [&](Id id) {
      if (m[id].op == Op::FunctionCall && callers[calleeOf(m[id])] == 1 && !cfg.around(id).loop)
        once.push_back(calleeOf(m[id]));
    });
  }
  return once;
}

}  // namespace

void localisePrivateGlobals(Module& m) {
  if (std::none_of(m.globals.begin(), m.globals.end(), [&](Id global) { return isPrivate(m, global); })) return;
  IdMap<Id> owners = findOwners(m);
  Builder b(m);
  auto makeLocal = [&](Inst& address) {
    address.type = pointerType(m, spv::StorageClass::Function, pointee(m, address.type));
  };

  std::vector<Id> once = functionsThatRunOnce(m);
  IdMap<Id> starts;  // of each such function, the instruction that was first
  for (Id function : once) starts[function] = m.first(m.first(function));
  for (Id global : m.globals) {
    Id start = starts.get(owners[global]);
    if (!start) continue;
    Id initialiser = m[global].operandCount() > 0 ? m[global].operand(0) : Id{};
    m.setOperands(global, {});
    makeLocal(m[global]);
    b.before(start).insert(global);
    if (initialiser) b.store(global, initialiser);
  }
  for (Id function : once) {
    if (!m.previous(starts[function])) continue;
    if (m.debug.set) declareLocalisedGlobals(b.before(starts[function]), function);
    forEachInstruction(m, function, [&](Id id) {
      if (m[id].op == Op::AccessChain && owners.get(rootOf(m, id)) == function) makeLocal(m[id]);
    });
  }
  removeGlobals(m, [&](Id global) { return bool(m[global].parent); });
}

}  // namespace sheen
