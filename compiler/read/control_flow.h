#pragma once

#include "compiler/read/id_table.h"
#include "ir/edit/blocks.h"

namespace sheen::read {

// Turns SPIR-V's merge instructions, branches and phis into the IR's terminators and block parameters.
// It is told of a function's blocks as they are read, and ends them all once the function is complete.
class ControlFlow {
 public:
  ControlFlow(Module& module, IdTable& ids) : m(module), ids_(ids), order_(module) {}

  void beginBlock(uint32_t label, Id block);
  // `sources` are the phi's pairs of value and label.
  void addPhi(Id parameter, Instruction sources);
  void addMerge(Instruction merge) { blocks_.back().merge = merge; }
  void addBranch(Instruction branch, Location location);
  void finishFunction(Id function);

 private:
  // Of the two targets of a branch without a merge, the later in this list is the exit.
  enum class Role : uint8_t { Plain, Case, BackEdge, Join, Continue, Break };
  enum class Visit : uint8_t { Unseen, Open, Done };

  struct Block {
    uint32_t label = 0;
    Id id;
    Instruction merge;
    Instruction branch;  // Nop if the block already has its terminator
    Location location;
    uint32_t firstPhi = 0;
    uint32_t phiCount = 0;
    Role role = Role::Plain;
    Visit visit = Visit::Unseen;
    bool leftEarly = false;  // a join that is reached from inside a nested condition
    uint32_t forwardEdges = 0;
    Block* lastSource = nullptr;
    Block* latch = nullptr;
    Id entrance;    // where forward edges go: for a loop's header, the block that opens the loop
    Id backTarget;  // where the back edge goes
    Id caseArm;
    uint32_t incoming = 0;  // the latest edge to here, counting from 1
    Id jumpToCurrent;       // while phis are filled in: this block's jump to the phi's block
  };

  struct Edge {
    Block* from;
    Id jump;
    uint32_t earlier;
  };

  Block& blockAt(uint32_t label);
  template <class Visitor>
  void forEachTarget(const Block& block, Visitor visitor);
  void discover();
  void assignRoles(Block& block);
  std::pair<Block*, Block*> exitAndRest(Block& block);

  void terminate(Block& block);
  void terminateCondition(Block& block);
  void terminateSwitch(Block& block);
  Id entranceOf(Block& block);
  Id mergeFor(Block& block);
  void openLoop(Id jump, Block& header);
  Id jump(Id from, Block& source, Block& target);
  Id arm(Block& source, Block& target);
  void passArguments(Block& block);

  Module& m;
  IdTable& ids_;
  BlockOrder order_;
  Id function_;
  Table<Block> blocks_;
  std::vector<Id> parameters_;
  std::vector<Instruction> phiSources_;
  std::vector<Edge> edges_;
  std::vector<std::pair<Id, Block*>> unopenedLoops_;
  std::vector<std::pair<Block*, Block*>> stack_;
  std::vector<Id> operands_;
};

}  // namespace sheen::read
