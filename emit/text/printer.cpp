#include "emit/text/printer.h"

#include "ir/control.h"
#include "ir/error.h"
#include "ir/types.h"

namespace sheen {
namespace {

constexpr std::string_view kDeepestIndent =
    "                                                                                ";
constexpr size_t kIndentWidth = 4;

std::string_view fallbackName(const Inst& global) {
  return global.op == Op::Variable ? "global" : global.op == Op::ConstantComposite ? "table" : "setting";
}

}  // namespace

Printer::Printer(const Module& module, const Structure& structure, const Syntax& syntax)
    : m(module),
      out(512 + size_t{8} * module.idBound()),
      names(module, syntax.isReserved),
      declarations(module),
      structure_(structure),
      syntax_(syntax) {
  declarations.addModule();
}

// Members come after the structs, so that none hides a type, and before the rest, which they cannot clash with.
void Printer::nameDeclarations() {
  for (Id id : declarations.list()) {
    if (isStruct(m, id)) names.assignGlobal(id, "Struct");
  }
  for (Id id : declarations.list()) {
    if (!isStruct(m, id)) continue;
    names.beginScope();
    for (Id member : members(m, id)) names.assignLocal(member);
  }
  names.beginScope();
  for (Id global : m.globals) names.assignGlobal(global, fallbackName(m[global]));
  for (Id id : m.functions) names.assignGlobal(id, "function");
}

void Printer::nameEntryPoint(Id function, std::string_view chosen, std::string_view usual) {
  if (chosen != usual && names.fresh(chosen) != chosen)
    fail("'{}' cannot be the name of an entry point in {}", chosen, syntax_.language);
  names.fix(function, chosen);
}

std::string Printer::resourceName(Id variable) {
  return names.text(names.isTransparent(variable) ? storedType(m, variable) : variable);
}

void Printer::refuse(Id culprit, std::string_view feature) const {
  failAt(m, m[culprit].location || !statement_ ? culprit : statement_, "{} cannot be written in {}", feature,
         syntax_.language);
}

TextBuffer& Printer::line() { return out << kDeepestIndent.substr(0, depth_ * kIndentWidth); }

void Printer::openBrace() {
  out << " {\n";
  ++depth_;
}

void Printer::closeBrace(std::string_view after) {
  --depth_;
  line() << '}' << after;
}

void Printer::paragraph() {
  if (!out.empty() && !out.view().ends_with("\n\n")) out << '\n';
}

void Printer::arraySuffix(Id type) {
  for (; isArray(m, type); type = partType(m, type)) {
    out << '[';
    if (partCount(m, type) != 0) {
      out << partCount(m, type);
    } else if (m[type].op == Op::TypeArray) {
      expression(m[type].operand(1));
    }
    out << ']';
  }
}

void Printer::declarator(Id type, Id named) {
  typeName(innermostElement(m, type));
  out << ' ';
  name(named);
  arraySuffix(type);
}

bool Printer::hasZero(Id type) {
  type = innermostElement(m, type);
  if (!isStruct(m, type)) return isScalar(m, scalarOf(m, type));
  Ids all = members(m, type);
  return std::all_of(all.begin(), all.end(), [&](Id member) { return hasZero(m.typeOf(member)); });
}

void Printer::parameterList(Id function) {
  out << '(';
  for (std::string_view separator; Id id : functionParameters(m, function)) {
    out << std::exchange(separator, ", ");
    parameter(id);
  }
  out << ')';
}

void Printer::functionHead(Id function) {
  typeName(m.typeOf(function));
  out << ' ';
  name(function);
  parameterList(function);
}

}  // namespace sheen
