#pragma once

#include "restructure/structure.h"

namespace sheen {

// Decides where each value and local variable is declared.
void fixScoping(const Module& m, Structure& structure);

}  // namespace sheen
