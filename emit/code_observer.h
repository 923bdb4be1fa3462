#pragma once

#include "ir/module.h"

namespace sheen {

// Is told where the code of each instruction begins, as an emitter writes it. Places are in bytes.
class CodeObserver {
 public:
  virtual ~CodeObserver() = default;

  // What it was told before belongs to an attempt that failed.
  virtual void restart() = 0;
  virtual void reach(const Module& m, Id instruction, size_t place) = 0;
  // This much was put in front of all that had been written.
  virtual void prepend(size_t bytes) = 0;
};

}  // namespace sheen
