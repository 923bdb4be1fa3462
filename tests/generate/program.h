// Random compute shaders whose every result is defined and exact.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sheen::test {

// A piece of GLSL. Taking one out of a body leaves a program that is still defined, if it still compiles.
struct Statement {
  std::string opening;
  std::vector<Statement> body;
  std::string closing;

  std::string text() const;
};

// The same seed gives the same program on every host.
Statement generateProgram(uint32_t seed);

}  // namespace sheen::test
