#include "emit/lower/calls.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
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
  // Inlining can give a call that was fine an argument that is not.
  for (bool inlined = true; std::exchange(inlined, false);) {
    inlineCalls(m, [&](Id call) {
      bool wanted = cannotBeWritten(m, call) || (alsoInline && alsoInline(call));
      inlined |= wanted;
      return wanted;
    });
  }
  passByValue(m);
}

}  // namespace sheen
