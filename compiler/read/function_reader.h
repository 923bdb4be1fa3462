#pragma once

#include "compiler/read/control_flow.h"
#include "compiler/read/decoder.h"

namespace sheen::read {

// Reads the instructions from OpFunction to OpFunctionEnd.
class FunctionReader {
 public:
  FunctionReader(Module& module, IdTable& ids, Decoder& decoder)
      : m(module), ids_(ids), decoder_(decoder), flow_(module, ids) {}

  bool isInFunction() const { return bool(function_); }
  Id block() const { return block_; }
  void begin(Instruction instruction, Location location);
  void read(Instruction instruction, Location location);

 private:
  void readValue(Id type, uint32_t id, Instruction instruction);
  void readExtended(Id type, uint32_t id, Instruction instruction);
  void readAccessChain(Op op, Id type, uint32_t id);
  void readCopy();
  bool isSeenByOthers(const Inst& access) const;
  Id append(Op op, Id type, Ids operands, Words literals = {});

  Module& m;
  IdTable& ids_;
  Decoder& decoder_;
  ControlFlow flow_;
  Id function_;
  Id block_;  // none between a terminator and the next label
  Location location_;
  std::vector<Id> parameters_;
};

}  // namespace sheen::read
