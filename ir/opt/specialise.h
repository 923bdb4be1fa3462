#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"

namespace sheen {

struct Specialisation {
  std::string constant;  // its name, or its id in decimal
  std::string value;     // true, false, or a number as C writes it
};

// Of a scalar constant, or of an integer expression of specialisation constants if none is given a value.
std::optional<uint64_t> defaultBits(const Module& m, Id constant);

// Makes these ordinary constants, with all that is computed from them: expressions, array lengths and the workgroup
// size. Refuses an unknown constant, a value that its type cannot hold, and a length that does not fit.
void specialise(Module& m, const std::vector<Specialisation>& values);

}  // namespace sheen
