#include "emit/hlsl/printer.h"

#include "emit/hlsl/aggregates.h"
#include "emit/hlsl/syntax.h"
#include "ir/analysis/memory.h"
#include "ir/constants.h"
#include "ir/entry_point.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen::hlsl {

using spv::ExecutionModel;
using spv::StorageClass;

HlslPrinter::HlslPrinter(const Module& module, const Structure& structure, const Lowered& lowered, Requirements& needs)
    : Printer(module, structure, syntax()),
      lowered_(lowered),
      needs_(needs),
      entryPoint_(module.entryPoints[0]),
      main_(entryFunction(module, entryPoint_)),
      registers_(lowered.registers) {}

void HlslPrinter::typeName(Id type) {
  switch (m[type].op) {
    case Op::TypeBool:
    case Op::TypeInt:
    case Op::TypeFloat:
    case Op::TypeVector:
    case Op::TypeMatrix: return printNumericType(out, m, type);
    case Op::TypeStruct: return name(type);
    case Op::TypeArray: typeName(innermostElement(m, type)); return arraySuffix(type);
    case Op::TypeVoid: out << "void"; return;
    case Op::TypeImage: out << textureTypeName(m, imageType(m, type)); return;
    case Op::TypeAccelerationStructureKHR: out << "RaytracingAccelerationStructure"; return;
    case Op::TypeRayQueryKHR: out << "RayQuery<RAY_FLAG_NONE>"; return;
    case Op::TypePointer: refuse(type, "a pointer that is kept in a variable");
    default: refuse(type, fmt::format("Op{}", spv::nameOf(m[type].op)));
  }
}

void HlslPrinter::aggregate(Id type, Ids parts) {
  out << (parts.empty() ? "{0" : "{");
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) out << ", ";
    for (uint32_t pad = isStruct(m, type) ? lowered_.padding.get(members(m, type)[i]) : 0; pad > 0; --pad)
      out << "0.0f, ";
    expression(parts[i]);
  }
  out << '}';
}

void HlslPrinter::zeroAggregate(Id type) {
  if (!isArray(m, type) || !isShortArray(m, type)) {
    out << '(';
    typeName(type);
    out << ")0";
    return;
  }
  for (uint32_t i = 0; i < partCount(m, type); ++i) {
    out << (i > 0 ? ", " : "{");
    zero(partType(m, type));
  }
  out << '}';
}

bool HlslPrinter::hasZero(Id type) { return isShortArray(m, type) && Printer::hasZero(type); }

void HlslPrinter::declarator(Id type, Id named) {
  if (m[innermostElement(m, type)].op != Op::TypeSampler) return Printer::declarator(type, named);
  out << (lowered_.sampling.get(named).withComparison ? "SamplerComparisonState " : "SamplerState ");
  name(named);
  arraySuffix(type);
}

void HlslPrinter::parameter(Id parameter) {
  Id type = m.typeOf(parameter);
  if (isLogicalPointer(m, type)) {
    if (storageOf(m, type) != StorageClass::UniformConstant) out << "inout ";
    type = pointee(m, type);
  }
  declarator(type, parameter);
}

void HlslPrinter::localDeclarator(Id type, Id named) {
  if (m[named].has(Flag::NoContraction)) out << "precise ";
  declarator(type, named);
}

// The two masks use the same bits. [unroll] is no mere hint: it is an error where the count is not known.
void HlslPrinter::hint(const Inst& construct) {
  constexpr std::string_view kLoopHints[] = {"", "", "[loop] ", ""};
  constexpr std::string_view kBranchHints[] = {"", "[flatten] ", "[branch] ", ""};
  out << (construct.op == Op::Loop ? kLoopHints : kBranchHints)[construct.literal(0) & 3];
}

void HlslPrinter::entryAttributes() {
  if (hasMode(m, entryPoint_, spv::ExecutionMode::EarlyFragmentTests)) out << "[earlydepthstencil]\n";
  Ids sizes = workgroupSize(m, entryPoint_);
  for (std::string_view separator = "[numthreads("; Id size : sizes) {
    out << std::exchange(separator, ", ");
    if (m[size].op == Op::Constant) {
      out << constantBits(m, size);
    } else {
      expression(size);
    }
  }
  if (!sizes.empty()) out << ")]\n";
}

void HlslPrinter::functionHead(Id function) {
  if (function != main_) return Printer::functionHead(function);
  entryAttributes();
  typeName(m.typeOf(main_));
  out << ' ' << names.text(main_) << '(';
  if (!lowered_.stage.inputs.empty()) out << (inputIsGlobal_ ? "StageInput stageInput" : "StageInput input");
  out << ')';
}

void HlslPrinter::prologue(Id function) {
  if (function != main_) return;
  if (inputIsGlobal_) line() << "input = stageInput;\n";
  if (!lowered_.stage.outputs.empty() && !outputIsGlobal_) line() << "StageOutput output = (StageOutput)0;\n";
}

bool HlslPrinter::isUsedOutsideMain(StorageClass storage) const {
  auto isWanted = [&](Id id) {
    return isGlobalVariable(m, id) && storageAt(m, id) == storage && id != lowered_.stage.helperLane;
  };
  for (Id function : m.functions) {
    for (Id block : m.children(function == main_ ? Id{} : function)) {
      for (Id id : m.children(block)) {
        if (m[id].operandCount() > 0 && isWanted(m[id].operand(0))) return true;
      }
    }
  }
  return false;
}

void HlslPrinter::nameInterface() {
  const StageInterface& stage = lowered_.stage;
  nameEntryPoint(main_, needs_.context.entryPointName("main"), "main");
  if (stage.helperLane) names.fix(stage.helperLane, "IsHelperLane()");
  if (!stage.outputs.empty()) {
    names.fix(m.typeOf(main_), "StageOutput");
    isImplicit_[m.typeOf(main_)] = true;
  }
  for (auto [fields, prefix] : {std::pair(&stage.inputs, "input."), std::pair(&stage.outputs, "output.")}) {
    names.beginScope();
    for (const Field& field : *fields) names.fix(field.variable, prefix + names.text(field.variable));
  }
  names.beginScope();
  for (Id global : m.globals) {
    if (!isConstantBuffer(global)) continue;
    names.fix(global, "");
    isImplicit_[storedType(m, global)] = true;
    for (Id member : members(m, storedType(m, global))) names.assignGlobal(member, "member");
  }
}

void HlslPrinter::requireForType(Id id) {
  const Inst& inst = m[id];
  if (inst.op == Op::TypeInt || inst.op == Op::TypeFloat) {
    if (inst.op == Op::TypeFloat && inst.literalCount() > 1) refuse(id, "a float with another encoding than IEEE 754");
    if (inst.literal(0) == 8) refuse(id, "an 8-bit type");
    if (inst.literal(0) == 16) needs_.needModel(62, id, "a 16-bit type");
    if (inst.literal(0) == 16) needs_.needFlag("-enable-16bit-types");
  } else if (inst.op == Op::TypeRayQueryKHR || inst.op == Op::TypeAccelerationStructureKHR) {
    needs_.needModel(65, id, "a ray query");
  } else if (inst.op == Op::TypeImage) {
    ImageType image = imageType(m, id);
    if (image.dim == spv::Dim::Rect || image.dim > spv::Dim::SubpassData) refuse(id, "a rectangle or tile image");
    if (!isWritable(image) || !image.multisampled) return;
    if (isRasteriserOrdered(m)) refuse(id, "a multisampled storage image under a fragment interlock");
    needs_.needModel(67, id, "a multisampled storage image");
  } else if ((inst.op == Op::Constant || inst.op == Op::SpecConstant) && inst.literalCount() == 2 &&
             isFloat(m, inst.type) && !std::isfinite(scalars::toDouble(constantBits(m, id), 64))) {
    needs_.helpers.require(
        "double sheen_double(uint64_t bits) {\n    return asdouble(uint(bits), uint(bits >> 32));\n}\n");
  }
}

void HlslPrinter::profileLine() {
  ExecutionModel stage = stageOf(m, entryPoint_);
  out << "// dxc -T "
      << (stage == ExecutionModel::Vertex     ? 'v'
          : stage == ExecutionModel::Fragment ? 'p'
                                              : 'c')
      << "s_6_" << needs_.shaderModel(m) % 10;
  if (needs_.context.entryPointName("main") != "main") out << " -E " << names.text(main_);
  for (std::string_view flag : needs_.flags()) out << ' ' << flag;
  out << '\n';
}

std::string HlslPrinter::print() {
  nameInterface();
  nameDeclarations();
  for (Id id : declarations.list()) requireForType(id);
  inputIsGlobal_ = isUsedOutsideMain(StorageClass::Input);
  outputIsGlobal_ = isUsedOutsideMain(StorageClass::Output);

  profileLine();
  for (const std::string& helper : needs_.helpers.definitions()) out << '\n' << helper;
  paragraph();
  for (Id id : declarations.list()) declare(id);
  stageStruct("StageInput", lowered_.stage.inputs);
  stageStruct("StageOutput", lowered_.stage.outputs);
  if (inputIsGlobal_) out << "static StageInput input;\n";
  if (outputIsGlobal_) out << "static StageOutput output = (StageOutput)0;\n";
  for (Id id : m.functions) function(id);
  return out.release();
}

}  // namespace sheen::hlsl
