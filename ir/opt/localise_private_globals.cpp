#include "ir/analysis/memory.h"
#include "ir/builder.h"
#include "ir/edit/globals.h"
#include "ir/entry_point.h"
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

}  // namespace

void localisePrivateGlobals(Module& m) {
  if (std::none_of(m.globals.begin(), m.globals.end(), [&](Id global) { return isPrivate(m, global); })) return;
  IdMap<Id> owners = findOwners(m);
  Builder b(m);
  auto makeLocal = [&](Inst& address) {
    address.type = pointerType(m, spv::StorageClass::Function, pointee(m, address.type));
  };

  for (Id entryPoint : m.entryPoints) {
    Id function = entryFunction(m, entryPoint);
    b.atStart(m.first(function));
    for (Id global : m.globals) {
      if (owners[global] != function || m[global].parent) continue;
      Id initialiser = m[global].operandCount() > 0 ? m[global].operand(0) : Id{};
      m.setOperands(global, {});
      makeLocal(m[global]);
      b.insert(global);
      if (initialiser) b.store(global, initialiser);
    }
    forEachInstruction(m, function, [&](Id id) {
      if (m[id].op == Op::AccessChain && owners.get(rootOf(m, id)) == function) makeLocal(m[id]);
    });
  }
  removeGlobals(m, [&](Id global) { return bool(m[global].parent); });
}

}  // namespace sheen
