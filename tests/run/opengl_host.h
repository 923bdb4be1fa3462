#pragma once

#include "emit/report.h"
#include "tests/run/workload.h"
#include "tests/support/mesa.h"

namespace sheen::test {

struct GlShader {
  GlStage code;
  EmitReport report;
};

// Links the stages and runs the workload on Mesa, binding by nothing but the reports, as an engine would. `isFlipped`:
// the vertices were compiled with --flip-y. Depth is not read back. Throws CannotRun, or runtime_error with Mesa's log.
Outputs executeInOpenGl(const std::vector<GlShader>& shaders, const Workload& workload, bool isFlipped = false);

}  // namespace sheen::test
