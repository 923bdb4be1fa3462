// The IR as text, which parse.h reads back. docs/architecture.md describes the form. Locations are left out.
#pragma once

#include <string>

#include "ir/module.h"

namespace sheen {

std::string printModule(const Module& m);

// Pieces of the text form. Labels are given out in the order in which they are asked for.
class IrPrinter {
 public:
  explicit IrPrinter(const Module& module) : m(module) {}

  std::string operand(Id id);
  std::string instruction(Id id);
  std::string function(Id id);
  std::string structure(Id id);
  std::string entryPoint(Id id);

 private:
  const std::string& label(Id id);
  std::string constant(Id id);
  std::string typed(Id id);
  std::string arguments(const Inst& inst, size_t firstLiteral = 0);
  std::string attributes(Id id);

  const Module& m;
  IdMap<std::string> labels_;
  IdMap<uint32_t, Name> timesUsed_;
  uint32_t unnamedValues_ = 0;
  uint32_t unnamedBlocks_ = 0;
};

}  // namespace sheen
