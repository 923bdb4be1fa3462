// Microsoft's HLSL compiler, which the tests use where one is on PATH.
#pragma once

#include <string>
#include <vector>

#include "tests/support/glslang.h"

namespace sheen::test {

bool hasDxc();

// The first line of sheen's HLSL is a comment that holds the command, as in `// dxc -T ps_6_0`. Gives the arguments
// after `dxc`, or none if the line is not of that form. For an `fxc` command, they are the nearest that dxc has:
// shader model 6.0 and HLSL 2016.
std::vector<std::string> dxcArgumentsOf(const std::string& hlsl);

// Gives DXIL or, with -spirv among the further arguments, SPIR-V.
GlslangResult runDxc(const std::string& hlsl, const std::vector<std::string>& furtherArguments = {});

}  // namespace sheen::test
