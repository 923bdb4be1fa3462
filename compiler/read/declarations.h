#pragma once

#include <map>

#include "compiler/read/decoder.h"

namespace sheen::read {

// Reads types, constants and global variables, and verifies each before anything is built on it.
class Declarations {
 public:
  Declarations(Module& module, IdTable& ids, Decoder& decoder, bool takesOddShapes)
      : m(module), ids_(ids), decoder_(decoder), takesOddShapes_(takesOddShapes) {}

  // `following` is the rest of the module.
  void read(Instruction instruction, Words following, Location location);

  // The constant that is decorated as the WorkgroupSize built-in, which overrides the execution mode.
  Id workgroupSize() const { return workgroupSize_; }

 private:
  struct TypeFacts {
    bool holdsBufferBlock = false;
    uint32_t nestedMembers = 0;  // structs share their parts, so a few words can describe billions
  };

  void readType(uint32_t id, Instruction instruction);
  void readStruct(uint32_t id);
  void readForwardPointer(uint32_t id, Words following);
  Id readConstant(uint32_t id, Id type, Instruction instruction);
  Id readScalar(Op op, Id type, Instruction instruction);
  Id specialised(uint32_t id, Op op, Id type, Words literals);

  Module& m;
  IdTable& ids_;
  Decoder& decoder_;
  bool takesOddShapes_;
  Id workgroupSize_;
  std::map<std::pair<uint32_t, uint32_t>, Id> specConstants_;  // by SpecId and default
  IdMap<TypeFacts> types_;
  IdMap<uint32_t> pointeeOf_;  // keyed by SPIR-V id; filled at the first forward pointer
  IdMap<bool> isDeclaredAhead_;
  bool scannedPointers_ = false;
};

}  // namespace sheen::read
