#include "ir/text/print.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "ir/analysis/declaration_order.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/text/flag_names.h"
#include "ir/types.h"

namespace sheen {
namespace {

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (char c : text) {
    auto byte = static_cast<unsigned char>(c);
    result += byte < ' ' || byte > '~' || c == '"' || c == '\\' ? fmt::format("\\{:02x}", byte) : std::string(1, c);
  }
  return result + '"';
}

bool isPlainName(std::string_view name) {
  auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
  return isLetter(name[0]) &&
         std::all_of(name.begin(), name.end(), [&](char c) { return isLetter(c) || (c >= '0' && c <= '9'); });
}

void appendItem(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

std::string afterSpace(const std::string& text) { return text.empty() ? text : " " + text; }

// Whether it is declared by a line of its own rather than spelled out at each use.
bool hasLabel(const Module& m, Id id) {
  const Inst& inst = m[id];
  if (spv::declaresType(inst.op)) return inst.op == Op::TypeStruct || inst.decorations;
  return !isConstant(m, id) && inst.op != Op::Undef;
}

}  // namespace

const std::string& IrPrinter::label(Id id) {
  if (!labels_[id].empty()) return labels_[id];
  bool isBlock = m[id].op == Op::Block;
  std::string_view name = m.nameOf(id);
  std::string text = isBlock ? "^" : "%";
  if (name.empty()) return labels_[id] = text + std::to_string(++(isBlock ? unnamedBlocks_ : unnamedValues_));
  text += isPlainName(name) ? std::string(name) : quoted(name);
  // Nothing refers to a member by its label.
  uint32_t earlier = m[id].op == Op::Member ? 0 : timesUsed_[m[id].name]++;
  return labels_[id] = earlier == 0 ? text : fmt::format("{}.{}", text, earlier);
}

std::string IrPrinter::constant(Id id) {
  const Inst& inst = m[id];
  if (inst.op == Op::Constant && isBool(m, inst.type)) return inst.literal(0) != 0 ? "true" : "false";
  if (inst.op == Op::Constant && bitWidth(m, inst.type) == 32) {
    uint32_t bits = inst.literal(0);
    if (isInteger(m, inst.type))
      return isSigned(m, inst.type) ? std::to_string(int32_t(bits)) : fmt::format("{}u", bits);
    if (auto value = std::bit_cast<float>(bits); std::isfinite(value)) {
      std::string text = fmt::format("{}", value);
      return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
    }
  }
  std::string type = operand(inst.type);
  return type + "{" + (inst.op == Op::Undef ? "?" : arguments(inst)) + "}";
}

std::string IrPrinter::operand(Id id) {
  const Inst& inst = m[id];
  if (hasLabel(m, id)) return label(id);
  if (inst.type) return constant(id);
  switch (inst.op) {
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeInt: return fmt::format("{}{}", isSigned(m, id) ? 'i' : 'u', inst.literal(0));
    case Op::TypeFloat:
      if (inst.literalCount() == 1) return fmt::format("f{}", inst.literal(0));
      break;
    case Op::TypeVector:
    case Op::TypeMatrix:
      if (!isFloat(m, id) || m[scalarOf(m, id)].literalCount() == 1) {
        return fmt::format("{}x{}", operand(inst.operand(0)), inst.literal(0));
      }
      break;
    case Op::TypePointer:
      if (arrayStride(m, id) == 0)
        return fmt::format("ptr({}, {})", spv::nameOf(storageOf(m, id)), operand(pointee(m, id)));
      break;
    default: break;
  }
  return fmt::format("{}({})", spv::nameOf(inst.op), arguments(inst));
}

std::string IrPrinter::arguments(const Inst& inst, size_t firstLiteral) {
  std::string list;
  for (Id id : inst.operands()) appendItem(list, operand(id));
  for (uint32_t literal : inst.literals().subspan(firstLiteral)) appendItem(list, fmt::format("#{}", literal));
  return list;
}

std::string IrPrinter::attributes(Id id) {
  std::string list;
  for (auto [flag, name] : kFlagNames) {
    if (m[id].has(flag)) appendItem(list, std::string(name));
  }
  for (Id decoration : decorationsOf(m, id)) {
    const Inst& inst = m[decoration];
    std::string values = arguments(inst, 1);
    if (inst.op == Op::DecorateString) values = quoted(unpack(inst.literals().subspan(1)));
    if (kindOf(m, decoration) == spv::Decoration::BuiltIn && inst.literalCount() == 2) {
      if (const spv::Enumerant* builtIn = spv::enumerant(spv::BuiltIn(inst.literal(1)))) values = builtIn->name;
    }
    appendItem(list, std::string(spv::nameOf(kindOf(m, decoration))) + (values.empty() ? "" : "(" + values + ")"));
  }
  return list.empty() ? list : " [" + list + "]";
}

std::string IrPrinter::typed(Id id) {
  std::string name = label(id);
  return name + ": " + operand(m.typeOf(id));
}

std::string IrPrinter::instruction(Id id) {
  const Inst& inst = m[id];
  std::string text = inst.type ? typed(id) + " = " : inst.parent ? "" : label(id) + " = ";
  text += spv::nameOf(inst.op);
  text += afterSpace(arguments(inst));
  return text + attributes(id);
}

std::string IrPrinter::structure(Id id) {
  std::string text = "struct " + label(id);
  text += attributes(id) + " {\n";
  for (Id member : members(m, id)) {
    text += "  " + typed(member);
    text += attributes(member) + "\n";
  }
  return text + "}\n";
}

std::string IrPrinter::function(Id id) {
  for (Id block : m.children(id)) label(block);
  std::string text = "function " + typed(id);
  if (m[id].literal(0) != 0) text += fmt::format(" #{}", m[id].literal(0));
  text += attributes(id) + " {\n";
  for (Id block : m.children(id)) {
    std::string parameters;
    for (Id parameter : parametersOf(m, block)) {
      std::string head = typed(parameter);
      appendItem(parameters, head + attributes(parameter));
    }
    text += label(block) + (parameters.empty() ? "" : "(" + parameters + ")");
    text += attributes(block) + ":\n";
    for (Id inst : m.children(block)) {
      if (!isDebugRecord(m[inst].op)) text += "  " + instruction(inst) + "\n";
    }
  }
  return text + "}\n";
}

std::string IrPrinter::entryPoint(Id id) {
  std::string text =
      fmt::format("entry {} {} {}\n", spv::nameOf(stageOf(m, id)), quoted(m.nameOf(id)), arguments(m[id], 1));
  for (Id mode : m.children(id)) {
    text += fmt::format("  mode {}{}\n", spv::nameOf(modeKind(m, mode)), afterSpace(arguments(m[mode], 1)));
  }
  return text;
}

std::string printModule(const Module& m) {
  const ModuleHeader& header = m.header;
  std::string text = fmt::format("spirv 1.{} {} {}\n", header.spirvVersion >> 8 & 0xff, spv::nameOf(header.addressing),
                                 spv::nameOf(header.memoryModel));
  for (spv::Capability capability : header.capabilities)
    text += fmt::format("capability {}\n", spv::nameOf(capability));
  for (Name extension : header.extensions) text += "extension " + quoted(m.strings[extension]) + "\n";

  IrPrinter printer(m);
  DeclarationOrder declarations(m);
  declarations.addModule();
  text += "\n";
  for (Id id : declarations.list()) {
    if (!hasLabel(m, id) || m[id].op == Op::Member) continue;
    text += isStruct(m, id) ? printer.structure(id) : printer.instruction(id) + "\n";
  }
  for (Id function : m.functions) text += "\n" + printer.function(function);
  for (Id entryPoint : m.entryPoints) text += "\n" + printer.entryPoint(entryPoint);
  return text;
}

}  // namespace sheen
