#pragma once

#include <set>

#include "emit/glsl/block_layout.h"
#include "emit/glsl/prelude.h"
#include "emit/text/printer.h"

namespace sheen::glsl {

class GlslPrinter final : public Printer {
 public:
  GlslPrinter(const Module& module, const Structure& structure, Prelude& prelude);
  std::string print();

 private:
  // printer.cpp: types, functions, and the file as a whole
  void typeName(Id type) override;
  void aggregate(Id type, Ids parts) override;
  void zeroAggregate(Id type) override;
  bool hasZero(Id type) override;
  void parameter(Id parameter) override;
  void localDeclarator(Id type, Id named) override;
  void hint(const Inst& construct) override;
  void findDataTypes();
  void markData(Id type);
  void nameInterface();
  void enableForType(Id type);
  void executionModes();
  void workgroupLayout();

  // declarations.cpp
  class Qualifiers;
  bool isBlock(Id variable) const;
  std::string blockName(Id structure);
  void declare(Id id);
  void structure(Id type);
  void constant(Id id);
  void variable(Id id);
  void builtInVariable(Id id);
  void varying(Id id);
  void opaqueUniform(Id id);
  void bufferBlock(Id id);
  void referenceBlock(Id pointer);
  void blockMembers(Id type, BlockLayout layout, Id variable);
  void instanceName(Id variable);
  void varyingQualifiers(Id id);
  void memoryQualifiers(Id id, Id block);
  void addPacking(Qualifiers& layout, Packing packing, bool isUniform);

  struct TypeUse {
    bool isData = false;    // a value or a member has this type, so it needs a declaration of its own
    uint32_t blocks = 0;    // how many variables are blocks of it
    bool gaveName = false;  // a block has taken its name
  };

  Prelude& prelude_;
  Id entryPoint_;
  IdMap<TypeUse> types_;
  std::set<uint32_t> specIds_;
};

}  // namespace sheen::glsl
