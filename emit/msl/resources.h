#pragma once

#include "emit/msl/buffers.h"
#include "emit/msl/stage.h"

namespace sheen::msl {

// Metal has no global variables. Each function takes those that it or its callees use after its own parameters, under
// their own names.
class PassedGlobals {
 public:
  // Adds them to every call, and takes off the module's list the variables that nothing declares.
  PassedGlobals(Module& m, const Stage& stage);

  Ids of(Id function) const { return Ids(all_).subspan(ranges_.get(function).first, ranges_.get(function).second); }

 private:
  std::vector<Id> all_;
  IdMap<std::pair<uint32_t, uint32_t>> ranges_;  // by function: the start and the count
};

enum class Table : uint8_t { Buffer, Texture, Sampler };

struct Slot {
  Id variable;
  Table table = Table::Buffer;
  uint32_t index = 0;
  uint32_t count = 1;
  bool isMoved = false;  // it is not where the rule's first choice puts it
};

std::string_view nameOf(Table table);

// Places the resources among `used`, by table and index. Each gets the index of its binding; push constants ask for
// buffer 30, buffer sizes for 29 and the draw index for 28. In order of set and binding, one whose index is taken or
// out of range then gets the lowest that is free.
// The others among `declared` keep their places too, if all fit, so that optimising moves nothing.
std::vector<Slot> assignSlots(Module& m, Ids declared, Ids used, const BufferSizes& sizes, Id drawIndex);

}  // namespace sheen::msl
