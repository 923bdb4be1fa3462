#pragma once

#include <cstdint>
#include <vector>

namespace sheen {

// glslang takes `table[kSpecialised] & 7` for a specialisation constant, though it computes the look-up in a function.
// Each such constant becomes an instruction, after the last of its operands. A comparison of whole vectors, which
// glslang writes with an op that no constant may have, is spelled out.
void computeFalseConstants(std::vector<uint32_t>& words);

}  // namespace sheen
