#pragma once

#include <functional>

#include "tests/generate/program.h"

namespace sheen::test {

// Takes statements out of the program for as long as it still fails.
Statement shrink(Statement program, const std::function<bool(const std::string& text)>& fails);

}  // namespace sheen::test
