#pragma once

#include "ir/module.h"

namespace sheen {

// Copies runs of blocks. One of these serves any number of copies.
class Cloner {
 public:
  explicit Cloner(Module& module) : m(module) {}

  // In the next copy, `replacement` stands for `original`. A block parameter that has a substitute is not copied.
  void substitute(Id original, Id replacement);
  // Copies the blocks from `first` up to `end` (none: to the last) into `function`, before `before`.
  // Returns the copy of `first`, and replaces each of `followed` by its own.
  Id cloneBlocks(Id first, Id end, Id function, Id before, std::span<Id> followed = {});

 private:
  Id cloneBlockHead(Id block);

  Module& m;
  IdMap<Id> copies_;
  std::vector<Id> originals_;
  std::vector<Id> blocks_;
};

}  // namespace sheen
