#include "emit/lower/calls.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/analysis/presence.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

bool cannotBeWritten(Module& m, Id call) {
  if (isUnstorable(m, m.typeOf(call))) return true;
  // Whether a handle is uniform must be visible where it is used.
  bool hasNonUniform = contains(m.header.capabilities, spv::Capability::ShaderNonUniform);
  m.resolveOperands(m[call]);
  Ids arguments = callArguments(m[call]);
  for (size_t i = 0; i < arguments.size(); ++i) {
    Id type = m.typeOf(arguments[i]);
    if (!isUnstorable(m, type)) continue;
    if (!isPointer(m, type) || storageOf(m, type) == spv::StorageClass::UniformConstant) {
      if (hasNonUniform || (isPointer(m, type) && m[pointee(m, type)].op == Op::TypeRuntimeArray)) return true;
      continue;
    }
    Id root = rootOf(m, arguments[i]);
    bool aliases = std::any_of(arguments.begin(), arguments.begin() + std::ptrdiff_t(i),
                               [&](Id earlier) { return rootOf(m, earlier) == root; });
    if (aliases || storageOf(m, type) != spv::StorageClass::Function) return true;
  }
  return false;
}

}  // namespace

void simplifyCalls(Module& m, const std::function<bool(Id call)>& alsoInline) {
  if (m.functions.size() < 2) return;
  auto isWanted = [&](Id call) { return cannotBeWritten(m, call) || (alsoInline && alsoInline(call)); };
  bool goesOn = false;
  forEachInFunctions(m, {Op::FunctionCall}, [&](Id call) { goesOn |= isWanted(call); });
  // Inlining can give a call that was fine an argument that is not.
  while (std::exchange(goesOn, false)) inlineCalls(m, [&](Id call) { return isWanted(call) && (goesOn = true); });
  passByValue(m);
}

}  // namespace sheen
