// The printer's part for what comes into the shader, and how that reaches each function.
#include "ir/entry_point.h"

#include "emit/msl/printer.h"
#include "emit/msl/syntax.h"
#include "ir/control.h"
#include "ir/decorations.h"

namespace sheen::msl {
namespace {

using spv::ExecutionMode;
using spv::ExecutionModel;
using spv::StorageClass;

std::string_view qualifierOf(ExecutionModel stage) {
  switch (stage) {
    case ExecutionModel::Vertex: return "vertex";
    case ExecutionModel::Fragment: return "fragment";
    case ExecutionModel::TaskEXT: return "[[object]]";
    case ExecutionModel::MeshEXT: return "[[mesh]]";
    default: return "kernel";
  }
}

}  // namespace

void MslPrinter::nameFields(const Stage::Block& block, std::string_view name) {
  names.fix(block.variable, name);
  names.beginScope();
  for (const Stage::Field& field : block.fields)
    names.fix(field.variable, std::string(name) + '.' + names.text(field.variable));
  names.beginScope();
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

// Also takes a global that is passed down.
void MslPrinter::parameter(Id parameter) {
  Id type = m.typeOf(parameter);
  if (!isLogicalPointer(m, type)) return declarator(type, parameter);
  Id stored = pointee(m, type);
  StorageClass storage = storageOf(m, type);
  if (isArray(m, stored) && isResource(m, parameter)) return resourceArray(parameter);
  if (storage == StorageClass::UniformConstant || (storage == StorageClass::Input && !isStruct(m, stored)))
    return declarator(stored, parameter);

  if (isBuffer(m, parameter)) {
    bufferType(parameter, '&');
  } else if (isPointer(m, stored)) {
    typeName(stored);
    out << ' ' << addressSpace(storage) << '&';
  } else {
    bool isReceived =
        storage == StorageClass::TaskPayloadWorkgroupEXT && stageOf(m, entryPoint_) == ExecutionModel::MeshEXT;
    out << (isReceived ? "const " : "") << addressSpace(storage) << ' ';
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

void MslPrinter::meshParameters() {
  for (Id payload; Id variable : interface_.globals.of(entryFunction_)) {
    if (storageAt(m, variable) != StorageClass::TaskPayloadWorkgroupEXT) continue;
    if (std::exchange(payload, variable)) refuse(variable, "a second task payload");
    nextEntryParameter();
    parameter(variable);
    out << " [[payload]]";
  }
  nextEntryParameter();
  if (stageOf(m, entryPoint_) == ExecutionModel::TaskEXT) {
    out << "mesh_grid_properties sheen_grid";
    return;
  }
  out << "mesh<" << names.text(storedType(m, stage_.out.variable)) << ", "
      << (stage_.primitive.fields.empty() ? "void" : names.text(storedType(m, stage_.primitive.variable)));
  for (ExecutionMode limit : {ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT}) {
    const Inst& mode = m[findMode(m, entryPoint_, limit)];
    if (mode.literalCount() < 2) fail("a mesh shader needs the execution mode {}", spv::nameOf(limit));
    if (limit == ExecutionMode::OutputVertices && mode.literal(1) > 256)
      refuse(entryPoint_, "a mesh of over 256 vertices");
    out << ", " << mode.literal(1);
  }
  out << ", topology::"
      << (hasMode(m, entryPoint_, ExecutionMode::OutputPoints)     ? "point"
          : hasMode(m, entryPoint_, ExecutionMode::OutputLinesEXT) ? "line"
                                                                   : "triangle")
      << "> sheen_mesh";
}

void MslPrinter::entryHead() {
  ExecutionModel model = stageOf(m, entryPoint_);
  if (hasMode(m, entryPoint_, ExecutionMode::EarlyFragmentTests)) out << "[[early_fragment_tests]] ";
  out << qualifierOf(model) << ' ';
  declarator(m.typeOf(entryFunction_), entryFunction_);
  out << '(';
  if (!stage_.in.fields.empty()) {
    nextEntryParameter();
    out << interface_.entryPointName << "_in in [[stage_in]]";
  }
  resourceParameters();
  for (const auto& [variable, attributes] : stage_.parameters) {
    nextEntryParameter();
    parameter(variable);
    out << " [[" << attributes << "]]";
  }
  if (model == ExecutionModel::MeshEXT || model == ExecutionModel::TaskEXT) meshParameters();
  out << ')';
}

void MslPrinter::localGlobal(Id variable) {
  Id type = storedType(m, variable);
  StorageClass storage = storageAt(m, variable);
  if (isResource(m, variable)) {
    fetchResource(variable);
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
    if (placed.isTable || type.op != Op::TypeArray || m[type.operand(1)].op != Op::SpecConstant) continue;
    line() << "static_assert(" << names.text(type.operand(1)) << " <= " << placed.slot.count << ", \""
           << names.text(placed.variable) << " has no more slots than this\");\n";
  }
  if (!stage_.out.fields.empty()) line() << interface_.entryPointName << "_out out = {};\n";
  if (!stage_.primitive.fields.empty()) line() << interface_.entryPointName << "_primitive primitive = {};\n";
  for (Id variable : interface_.globals.of(function)) localGlobal(variable);
}

}  // namespace sheen::msl
