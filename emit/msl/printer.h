#pragma once

#include "emit/msl/buffers.h"
#include "emit/msl/images.h"
#include "emit/msl/passed_globals.h"
#include "emit/msl/resources.h"
#include "emit/text/printer.h"

namespace sheen::msl {

// What lowering has found out, besides the module itself.
struct Interface {
  const Stage& stage;
  const Textures& textures;
  const PassedGlobals& globals;
  const std::vector<PlacedResource>& slots;
  const SizeIndices& sizeIndices;
  std::string_view entryPointName;
};

class MslPrinter final : public Printer {
 public:
  MslPrinter(const Module& module, const Structure& structure, const Interface& interface, Prelude& prelude);
  std::string print();
  // After printing: the name that has the resource's slot.
  std::string argumentName(Id resource);

 private:
  // printer.cpp: types, constants, and the file as a whole
  void typeName(Id type) override;
  void aggregate(Id type, Ids parts) override;
  void zeroAggregate(Id type) override;
  void declarator(Id type, Id named) override;
  void checkType(Id type);
  void checkModes();
  void markCompileTime(Id constant);
  void structure(Id type);
  void constant(Id id);
  void specialisationConstant(Id id, uint32_t specId);
  void heading(uint32_t version);

  // entry_point.cpp: stage structs, and the parameters of every function
  void parameter(Id parameter) override;
  void functionHead(Id function) override;
  void prologue(Id function) override;
  void nameFields(const Stage::Block& block, std::string_view name);
  void stageStruct(const Stage::Block& block);
  void nextEntryParameter();
  void meshParameters();
  void entryHead();
  void localGlobal(Id variable);

  // resource_arguments.cpp
  struct Argument {
    const PlacedResource* placed = nullptr;
    Id member;                            // its own variable, unless another has its place in an argument buffer
    std::vector<std::string_view> names;  // of its table, or of the buffers of its array
  };
  const Argument& argumentFor(Id resource) const { return arguments_[argumentOf_.get(resource) - 1]; }
  void nameResources();
  void bufferType(Id variable, char indirection);
  void handleType(Id variable);
  void tableType(Id variable);
  void resourceArray(Id variable);
  void slotAttributes(const PlacedResource& placed, uint32_t element = 0);
  void argumentBufferMember(const PlacedResource& placed);
  void argumentBufferStructs();
  void resourceParameters();
  void fetchMember(const Argument& argument);
  void fetchResource(Id variable);

  Interface interface_;
  const Stage& stage_;
  Prelude& prelude_;
  Id entryPoint_;
  Id entryFunction_;
  Id resource_;                // the variable or parameter whose type is being printed
  IdMap<bool> isCompileTime_;  // a specialisation constant that sizes an array
  std::vector<std::pair<uint32_t, Id>> functionConstants_;
  std::vector<Argument> arguments_;
  IdMap<uint32_t> argumentOf_;          // one more than the index
  std::array<Id, 31> argumentBuffers_;  // by slot
  bool hasEntries_ = false;
};

}  // namespace sheen::msl
