#pragma once

#include <set>

#include "emit/glsl/block_layout.h"
#include "emit/glsl/prelude.h"
#include "emit/glsl/qualifiers.h"
#include "emit/options.h"
#include "emit/text/printer.h"
#include "ir/entry_point.h"

namespace sheen::glsl {

class GlslPrinter final : public Printer {
 public:
  GlslPrinter(const Module& module, const Structure& structure, Prelude& prelude, const IdMap<BlockLayout>& layouts,
              const GlOptions& options);
  std::string print();
  // After printing. OpenGL knows a block by its own name, and not by its instance's.
  std::string nameForHost(Id resource);

 private:
  static constexpr std::string_view kConstantMacro = "SHEEN_CONSTANT_";

  // printer.cpp: types, functions, and the file as a whole
  void typeName(Id type) override;
  void aggregate(Id type, Ids parts) override;
  void zeroAggregate(Id type) override;
  bool hasZero(Id type) override;
  void parameter(Id parameter) override;
  void localDeclarator(Id type, Id named) override;
  void functionHead(Id function) override;
  void hint(const Inst& construct) override;
  void precision(Id type, Id owner);
  bool defaultsToMediump() const;
  void findDataTypes();
  void markData(Id type);
  void constantMacros();

  // interface_names.cpp
  void nameInterface();
  void keepName(Id id);
  void keepNamesInType(Id type);
  std::string blockName(Id structure);

  // execution_modes.cpp
  void executionModes();
  void executionMode(Id mode);
  void workgroupLayout();

  // varyings.cpp
  void builtInVariable(Id id);
  void varying(Id id);
  void varyingLayout(Id id, Id variable);
  void varyingQualifiers(Id id, Id variable);
  void varyingSuffix(Id variable);

  // declarations.cpp
  bool isBlock(Id variable) const;
  bool isPlainUniform(Id variable) const;
  void declare(Id id);
  void structure(Id type);
  void memberDeclaration(Id member);
  void constant(Id id);
  void variable(Id id);
  void opaqueUniform(Id id);
  void bufferBlock(Id id);
  void referenceBlock(Id pointer);
  void blockMembers(Id type, BlockLayout layout, Id variable);
  void padding(uint64_t from, uint64_t to);
  void memoryQualifiers(Id id, Id block);
  void addBinding(Qualifiers& layout, Id variable);
  void endResource(Id variable);
  void addPacking(Qualifiers& layout, Packing packing, bool isUniform);

  struct TypeUse {
    bool isData = false;    // a value or a member has this type, so it needs a declaration of its own
    uint32_t blocks = 0;    // how many variables are blocks of it
    bool gaveName = false;  // a block has taken its name
  };

  Prelude& prelude_;
  Dialect dialect_;
  const IdMap<BlockLayout>& layouts_;
  const GlOptions& options_;
  Id entryPoint_;
  spv::ExecutionModel stage_;
  IdMap<TypeUse> types_;
  IdMap<std::string> blockNames_;  // by variable, for OpenGL
  bool hasInvariant_ = false;
  std::set<uint32_t> specIds_;
  std::set<std::string_view> keptNames_;
};

}  // namespace sheen::glsl
