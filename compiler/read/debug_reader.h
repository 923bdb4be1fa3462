#pragma once

#include "compiler/read/id_table.h"

namespace sheen::read {

// Reads lines and debug information (see ir/debug.h), and keeps the location of the instruction that comes next.
class DebugReader {
 public:
  DebugReader(Module& module, IdTable& ids) : m(module), ids_(ids) {}

  Location location() {
    if (std::exchange(hasMoved_, false))
      location_ = position_.file || position_.scope ? m.addLocation(position_) : Location{};
    return location_;
  }

  // OpLine or OpNoLine.
  void readLine(Instruction instruction);
  // OpSource or OpSourceContinued.
  void readSource(Instruction instruction);
  // Takes any OpExtInst, and returns whether it was debug information. `block` is none outside one.
  bool readExtended(Instruction instruction, Id block);
  void endFunction();
  void finish();

 private:
  Id node(uint32_t id);
  void readNode(uint32_t id, Instruction instruction);
  void readSpan(Instruction instruction);
  void readRecord(Op op, Instruction instruction, Id block);

  Module& m;
  IdTable& ids_;
  SourcePosition position_;
  Location location_;
  bool hasMoved_ = false;
  std::vector<std::pair<Id, Instruction>> unfinishedNodes_;  // their operands may come later
  std::vector<std::pair<Id, uint32_t>> unfinishedRecords_;   // and so may their subjects
  IdMap<uint32_t> fileOfSource_;                             // a DebugSource's string
};

}  // namespace sheen::read
