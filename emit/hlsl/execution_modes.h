#pragma once

#include "emit/hlsl/requirements.h"

namespace sheen::hlsl {

// Refuses the modes and workgroup sizes that HLSL lacks, and asks for the compiler flags that stand for others.
void checkStage(const Module& m, Requirements& needs);

}  // namespace sheen::hlsl
