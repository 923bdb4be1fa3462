// Plays the Metal host's part, as docs/msl.md describes it, so that MSL can run on the CPU.
#pragma once

#include "tests/run/msl_launcher.h"

namespace sheen::test {

// One clang builds them all, since starting it costs more than a shader does. Padding comes back as it was, since C++
// may overwrite it. Throws if any does not compile, crashes or does not end.
std::vector<Outputs> executeMsl(const std::vector<MslRun>& runs);

// SPIRV-Cross's MSL, with buffers in the slots that sheen gives those of set 0. It lacks sheen's heading.
std::string peerMsl(const Words& spirv);

}  // namespace sheen::test
