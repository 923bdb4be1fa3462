// Changing the shape of a function. After new or redirected edges, BlockOrder restores the order that control.h asks.
#pragma once

#include "ir/control.h"

namespace sheen {

// An empty block in `function`, at the end if `before` is none.
Id newBlock(Module& m, Id function, Id before = {});
Id newUnreachableBlock(Module& m, Id function, Id before = {});
// A block that only passes on to `target`, with a parameter for each of the target's.
Id newForwardingBlock(Module& m, Id target, Id before = {});

// Not yet listed by its block: see setParameters.
Id newParameter(Module& m, Id block, Id type, Name name = {});
void setParameters(Module& m, Id block, Ids parameters);
void setArguments(Module& m, Id jump, Ids arguments);
void redirect(Module& m, Id branch, Id target, Ids arguments = {});

// Moves `first` and all that follows it to the end of `block`.
void moveInstructions(Module& m, Id first, Id block);
// Moves `first` and all that follows it to a new next block, and leaves the old one without a terminator.
Id splitBlock(Module& m, Id first);

// Puts `first` and all that follows it inside a Once that ends at `merge`, and returns the Once.
Id openOnce(Module& m, Id first, Id merge);
// Joins `next` to the block that alone branches to it.
void absorbBlock(Module& m, Id block, Id next);
// Makes an If or Switch on a constant go the one way, and says whether it did. Blocks must then be reordered.
bool foldConstantChoice(Module& m, Id terminator);

// Puts blocks in structured order and drops the unreachable ones. One of these serves any number of functions.
class BlockOrder {
 public:
  explicit BlockOrder(Module& module) : m(module) {}
  void restore(Id function);

 private:
  enum class State : uint8_t { Unseen, Seen, Named, Reached };

  void findPostorder(Id entry);
  void emptyOut(Id block);

  Module& m;
  IdMap<State> state_;
  std::vector<Id> postorder_;
  std::vector<std::pair<Id, uint32_t>> stack_;
};

}  // namespace sheen
