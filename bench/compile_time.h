// Times sheen beside its peers: in one process, through the C interface, from bytes in memory to bytes in memory.
#pragma once

#include "bench/inputs.h"

namespace sheen::bench {

struct TableOptions {
  std::vector<std::string> rows;  // the main ones if empty
  int runs = 3;
  size_t worstCount = 1;
  bool sheenOnly = false;
};

std::vector<std::string> rowNames();

// A row takes the inputs of its kind, SPIR-V or GLSL source, and is left out if there are none.
void reportCompileTimes(const std::string& title, const std::vector<inputs::Input>& inputs,
                        const TableOptions& options);

}  // namespace sheen::bench
