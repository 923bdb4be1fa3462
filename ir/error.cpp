#include "ir/error.h"

#include "ir/module.h"

namespace sheen {
namespace {

// Ids mostly follow what they refer to, so one pass finds everything that is built on the culprit.
Location locate(const Module& module, Id culprit) {
  if (!culprit || module[culprit].location) return module[culprit].location;
  IdMap<bool> involved(module.idBound());
  involved[culprit] = true;
  for (Id id{1}; id.index < module.idBound(); ++id.index) {
    const Inst& inst = module[id];
    Ids operands = inst.operands();
    if (!involved[inst.type] && std::none_of(operands.begin(), operands.end(), [&](Id o) { return involved[o]; })) {
      continue;
    }
    if (inst.location) return inst.location;
    involved[id] = true;
  }
  return {};
}

}  // namespace

void throwError(fmt::string_view format, fmt::format_args arguments) {
  throw CompileError(fmt::vformat(format, arguments));
}

void throwErrorAt(const Module& module, Id culprit, fmt::string_view format, fmt::format_args arguments) {
  SourcePosition position = module.position(locate(module, culprit));
  throw CompileError(fmt::vformat(format, arguments), std::string(module.strings[position.file]), position.line);
}

}  // namespace sheen
