#include "ir/edit/rewrite.h"
#include "ir/opt/passes.h"
#include "ir/simplify.h"

namespace sheen {

void simplifyInstructions(Module& m) {
  rewriteModule(m, [&](Builder&, Id id) { return simplify(m, id); });
}

}  // namespace sheen
