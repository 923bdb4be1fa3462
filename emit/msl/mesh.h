#pragma once

#include "emit/msl/prelude.h"
#include "ir/module.h"

namespace sheen::msl {

// The statements that hand one vertex and one primitive to Metal.
struct MeshExits {
  Id vertex;
  Id primitive;  // none if primitives have no outputs
};

// Metal takes a whole vertex at a time, while any invocation may write any part of one. So a mesh shader's outputs
// become arrays in workgroup memory, and at the end the invocations share out the copying. Each is replaced by a plain
// output of one vertex or primitive, which is set before its exit.
MeshExits lowerMeshOutputs(Module& m, Prelude& prelude);

// EmitMeshTasksEXT becomes a call and a return. It must be in the entry point's own function.
void lowerTaskLaunches(Module& m, Prelude& prelude);

}  // namespace sheen::msl
