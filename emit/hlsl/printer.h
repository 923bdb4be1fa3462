#pragma once

#include "emit/hlsl/packing.h"
#include "emit/hlsl/registers.h"
#include "emit/hlsl/stage_interface.h"
#include "emit/lower/samplers.h"
#include "emit/text/printer.h"

namespace sheen::hlsl {

// What lowering has decided about declarations.
struct Lowered {
  const StageInterface& stage;
  const Padding& padding;
  const IdMap<Sampling>& sampling;
  const IdMap<Register>& registers;
};

class HlslPrinter final : public Printer {
 public:
  HlslPrinter(const Module& module, const Structure& structure, const Lowered& lowered, Requirements& needs);
  std::string print();

 private:
  // printer.cpp: types, functions, and the file as a whole
  void typeName(Id type) override;
  void aggregate(Id type, Ids parts) override;
  void zeroAggregate(Id type) override;
  bool hasZero(Id type) override;
  void parameter(Id parameter) override;
  void declarator(Id type, Id named) override;
  void localDeclarator(Id type, Id named) override;
  void hint(const Inst& construct) override;
  void functionHead(Id function) override;
  void prologue(Id function) override;
  void nameInterface();
  void requireForType(Id id);
  void entryAttributes();

  void findUsesOutsideMain();
  void profileLine();

  // declarations.cpp
  bool isConstantBuffer(Id id) const;
  void declare(Id id);
  void structure(Id type);
  void memberDeclarator(Id member);
  void constant(Id id);
  void variable(Id id);
  void sharedVariable(Id id);
  void constantBuffer(Id id);
  void resource(Id id);
  void registerOf(Id id);
  void noteDisplaced(Id id);
  void stageStruct(const Signature& signature);

  Lowered lowered_;
  Requirements& needs_;
  Id entryPoint_;
  Id main_;
  const IdMap<Register>& registers_;
  IdMap<bool> isImplicit_;  // structs and variables that get no declaration of the ordinary kind
  uint64_t sharedBytes_ = 0;
  bool inputIsGlobal_ = false;
  bool outputIsGlobal_ = false;
};

}  // namespace sheen::hlsl
