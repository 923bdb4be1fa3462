// The printer's part for what comes into the shader, and how that reaches each function.
#include "ir/entry_point.h"

#include "emit/msl/printer.h"
#include "emit/msl/syntax.h"
#include "ir/control.h"
#include "ir/decorations.h"

namespace sheen::msl {
namespace {

using spv::ExecutionMode;
using spv::StorageClass;

bool hasInterlock(const Module& m, Id entryPoint) {
  return std::ranges::any_of(
      std::array{ExecutionMode::PixelInterlockOrderedEXT, ExecutionMode::PixelInterlockUnorderedEXT,
                 ExecutionMode::SampleInterlockOrderedEXT, ExecutionMode::SampleInterlockUnorderedEXT},
      [&](ExecutionMode mode) { return hasMode(m, entryPoint, mode); });
}

}  // namespace

void MslPrinter::nameFields(const Stage::Block& block, std::string_view name) {
  names.fix(block.variable, name);
  names.beginScope();
  for (const Stage::Field& field : block.fields)
    names.fix(field.variable, std::string(name) + '.' + names.text(field.variable));
  names.beginScope();
}

void MslPrinter::nameBufferElements() {
  for (const PlacedResource& placed : interface_.slots) {
    for (uint32_t i = 0; isBufferArray(placed.variable) && i < placed.slot.count; ++i)
      elementNames_.emplace_back(placed.variable, names.fresh(names.text(placed.variable) + '_' + std::to_string(i)));
  }
}

void MslPrinter::stageStruct(const Stage::Block& block) {
  if (block.fields.empty()) return;
  paragraph();
  out << "struct " << names.text(storedType(m, block.variable));
  openBrace();
  for (const auto& [variable, attributes] : block.fields) {
    Id type = storedType(m, variable);
    line() << (stage_.isInterpolant(variable) ? "interpolant<" : "");
    typeName(innermostElement(m, type));
    if (stage_.isInterpolant(variable))
      out << ", interpolation::" << (hasDecoration(m, variable, spv::Decoration::NoPerspective) ? "no_" : "")
          << "perspective>";
    std::string path = names.text(variable);
    out << ' ' << std::string_view(path).substr(path.find('.') + 1) << " [[" << attributes << "]]";
    if (isArray(m, type)) out << ' ';
    arraySuffix(type);
    out << ";\n";
  }
  closeBrace(";\n");
}

bool MslPrinter::isBufferArray(Id variable) const {
  return isBuffer(m, variable) && m[storedType(m, variable)].op == Op::TypeArray;
}

void MslPrinter::bufferType(Id variable, char indirection) {
  StorageClass storage = storageAt(m, variable);
  if (storage == StorageClass::StorageBuffer && hasDecoration(m, variable, spv::Decoration::NonWritable))
    out << "const ";
  out << addressSpace(storage) << ' ';
  typeName(innermostElement(m, storedType(m, variable)));
  out << indirection;
}

// Also takes a global that is passed down.
void MslPrinter::parameter(Id parameter) {
  Id type = m.typeOf(parameter);
  if (!isLogicalPointer(m, type)) return declarator(type, parameter);
  Id stored = pointee(m, type);
  StorageClass storage = storageOf(m, type);
  if (storage == StorageClass::UniformConstant || (storage == StorageClass::Input && !isStruct(m, stored)))
    return declarator(stored, parameter);

  if (isBufferArray(parameter)) {
    out << "array<";
    bufferType(parameter, '*');
    out << ", " << partCount(m, stored) << '>';
  } else if (isBuffer(m, parameter)) {
    bufferType(parameter, isArray(m, stored) ? '*' : '&');
  } else if (isPointer(m, stored)) {
    typeName(stored);
    out << ' ' << addressSpace(storage) << '&';
  } else {
    out << addressSpace(storage) << ' ';
    typeName(stored);
    out << '&';
  }
  out << ' ';
  name(parameter);
}

void MslPrinter::functionHead(Id function) {
  if (function == entryFunction_) return entryHead();
  out << "static ";
  declarator(m.typeOf(function), function);
  out << '(';
  std::string_view separator;
  for (Ids list : {functionParameters(m, function), Ids(interface_.globals.of(function))}) {
    for (Id id : list) {
      out << std::exchange(separator, ", ");
      parameter(id);
    }
  }
  out << ')';
}

void MslPrinter::nextEntryParameter() { out << (out.view().ends_with('(') ? "\n    " : ",\n    "); }

void MslPrinter::resourceParameters(const PlacedResource& placed) {
  bool isOrdered = hasInterlock(m, entryPoint_) && (storageAt(m, placed.variable) == StorageClass::StorageBuffer ||
                                                    interface_.textures.isWritten(placed.variable));
  auto attributes = [&](uint32_t index) {
    out << " [[" << nameOf(placed.slot.kind) << '(' << index << (isOrdered ? "), raster_order_group(0)]]" : ")]]");
  };
  if (!isBufferArray(placed.variable)) {
    nextEntryParameter();
    parameter(placed.variable);
    return attributes(placed.slot.index);
  }
  for (uint32_t index = placed.slot.index; auto [variable, element] : elementNames_) {
    if (variable != placed.variable) continue;
    nextEntryParameter();
    bufferType(variable, '*');
    out << ' ' << element;
    attributes(index++);
  }
}

void MslPrinter::entryHead() {
  spv::ExecutionModel model = stageOf(m, entryPoint_);
  if (hasMode(m, entryPoint_, ExecutionMode::EarlyFragmentTests)) out << "[[early_fragment_tests]] ";
  out << (model == spv::ExecutionModel::Vertex     ? "vertex "
          : model == spv::ExecutionModel::Fragment ? "fragment "
                                                   : "kernel ");
  declarator(m.typeOf(entryFunction_), entryFunction_);
  out << '(';
  if (!stage_.in.fields.empty()) {
    nextEntryParameter();
    out << interface_.entryPointName << "_in in [[stage_in]]";
  }
  for (const PlacedResource& placed : interface_.slots) resourceParameters(placed);
  for (const auto& [variable, attributes] : stage_.parameters) {
    nextEntryParameter();
    parameter(variable);
    out << " [[" << attributes << "]]";
  }
  out << ')';
}

void MslPrinter::localGlobal(Id variable) {
  Id type = storedType(m, variable);
  StorageClass storage = storageAt(m, variable);
  if (isBufferArray(variable)) {
    line();
    parameter(variable);
    for (std::string_view separator = " = {"; auto [owner, element] : elementNames_) {
      if (owner == variable) out << std::exchange(separator, ", ") << element;
    }
    out << "};\n";
  } else if (storage == StorageClass::Workgroup) {
    line() << (isPointer(m, type) ? "" : "threadgroup ");
    typeName(type);
    out << (isPointer(m, type) ? " threadgroup " : " ") << names.text(variable) << ";\n";
  } else if (storage == StorageClass::Private) {
    line();
    declarator(type, variable);
    if (m[variable].operandCount() > 0 || hasZero(type)) {
      out << " = ";
      m[variable].operandCount() > 0 ? expression(m[variable].operand(0)) : zero(type);
    }
    out << ";\n";
  }
}

void MslPrinter::prologue(Id function) {
  if (function != entryFunction_) return;
  for (const PlacedResource& placed : interface_.slots) {
    const Inst& type = m[storedType(m, placed.variable)];
    if (type.op != Op::TypeArray || m[type.operand(1)].op != Op::SpecConstant) continue;
    line() << "static_assert(" << names.text(type.operand(1)) << " <= " << placed.slot.count << ", \""
           << names.text(placed.variable) << " has no more slots than this\");\n";
  }
  if (!stage_.out.fields.empty()) line() << interface_.entryPointName << "_out out = {};\n";
  for (Id variable : interface_.globals.of(function)) localGlobal(variable);
}

}  // namespace sheen::msl
