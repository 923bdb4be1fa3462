#pragma once

#include "emit/msl/images.h"
#include "emit/msl/resources.h"
#include "emit/text/printer.h"

namespace sheen::msl {

// What lowering has found out, besides the module itself.
struct Interface {
  const Stage& stage;
  const Textures& textures;
  const PassedGlobals& globals;
  const std::vector<PlacedResource>& slots;
  std::string_view entryPointName;
};

class MslPrinter final : public Printer {
 public:
  MslPrinter(const Module& module, const Structure& structure, const Interface& interface, Prelude& prelude);
  std::string print();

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
  void nameBufferElements();
  void stageStruct(const Stage::Block& block);
  void bufferType(Id variable, char indirection);
  void resourceParameters(const PlacedResource& placed);
  void nextEntryParameter();
  void entryHead();
  void localGlobal(Id variable);
  bool isBufferArray(Id variable) const;

  Interface interface_;
  const Stage& stage_;
  Prelude& prelude_;
  Id entryPoint_;
  Id entryFunction_;
  Id resource_;                // the variable or parameter whose type is being printed
  IdMap<bool> isCompileTime_;  // a specialisation constant that sizes an array
  std::vector<std::pair<uint32_t, Id>> functionConstants_;
  std::vector<std::pair<Id, std::string_view>> elementNames_;  // the parameters of each array of buffers
};

}  // namespace sheen::msl
