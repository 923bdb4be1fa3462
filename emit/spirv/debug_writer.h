#pragma once

#include "emit/spirv/encoder.h"
#include "ir/analysis/cfg.h"
#include "ir/debug.h"

namespace sheen::spirv {

// Writes what stands between a function's instructions: lines, scopes and debug records.
class DebugWriter {
 public:
  DebugWriter(Module& module, Encoder& encoder, Section& code, const Cfg& cfg);

  // Before OpFunction.
  void beginFunction(Id function);
  // After a block's label, phis and variables. Lines and scopes end with their block.
  void beginBlock(Id block);
  // Before each instruction of a block. It writes a debug record itself.
  void reach(Id id) {
    if (isActive_) describe(id);
  }

 private:
  void describe(Id id);
  void write(DebugOp op, Ids operands);
  void moveToScope(const SourcePosition& position);
  void moveToLine(const SourcePosition& position);
  bool isAvailable(Id value, Id block) const;
  void writeRecord(Id id);

  Module& m;
  Encoder& encoder_;
  Section& code_;
  const Cfg& cfg_;
  bool isActive_;
  Id function_;
  SourcePosition written_;  // what holds at this point of the block
  SourcePosition latest_;   // for instructions that have no location
  IdMap<bool> exists_;
};

// The sources and the debug nodes, which go before the functions.
void writeDebugDeclarations(Module& m, Encoder& encoder);

}  // namespace sheen::spirv
