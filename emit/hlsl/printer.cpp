#include "emit/hlsl/printer.h"

#include "emit/hlsl/aggregates.h"
#include "emit/hlsl/stages.h"
#include "emit/hlsl/syntax.h"
#include "ir/analysis/memory.h"
#include "ir/constants.h"
#include "ir/decorations.h"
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
  out << lowered_.stage.attributes;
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
  const StageInterface& stage = lowered_.stage;
  if (function != main_ && function != stage.patchFunction) return Printer::functionHead(function);
  if (function == main_) entryAttributes();
  typeName(m.typeOf(function));
  out << ' ' << names.text(function) << '(' << stage.signatureParameters;
  if (stage.signatureParameters.empty() && !stage.inputs.fields.empty())
    out << (inputIsGlobal_ ? "StageInput stageInput" : "StageInput input");
  auto separate = [&] { out << (out.view().ends_with('(') ? "" : ", "); };
  for (const auto& [qualifier, variable] : stage.parameters) {
    separate();
    out << qualifier;
    declarator(storedType(m, variable), variable);
  }
  for (const auto& [variable, semantic] : stage.systemValues) {
    if (function != main_ && semantic == "SV_OutputControlPointID") continue;
    separate();
    declarator(storedType(m, variable), variable);
    out << " : " << semantic;
  }
  out << ')';
}

void HlslPrinter::prologue(Id function) {
  const StageInterface& stage = lowered_.stage;
  if (function != main_ && function != stage.patchFunction) return;
  if (stage.patchFunction) {
    line() << "[unroll] for (uint sheen_i = 0u; sheen_i < " << stage.inputVertices
           << "u; sheen_i++) input[sheen_i] = stageInput[sheen_i];\n";
  } else if (inputIsGlobal_) {
    line() << "input = stageInput;\n";
  }
  const Signature& outputs = function == main_ ? stage.outputs : stage.perPatch;
  if (!outputs.fields.empty() && !outputIsGlobal_ && stageOf(m) != ExecutionModel::MeshEXT)
    line() << outputs.type << ' ' << outputs.instance << " = (" << outputs.type << ")0;\n";
}

// A hull shader has its own way.
void HlslPrinter::findUsesOutsideMain() {
  for (Id function : m.functions) {
    if (function == main_ || lowered_.stage.patchFunction) continue;
    forEachInstruction(m, function, [&](Id id) {
      if (m[id].operandCount() == 0 || !isGlobalVariable(m, m[id].operand(0))) return;
      StorageClass storage = storageAt(m, m[id].operand(0));
      inputIsGlobal_ |= storage == StorageClass::Input && !lowered_.stage.inputs.fields.empty();
      outputIsGlobal_ |= storage == StorageClass::Output;
    });
  }
}

void HlslPrinter::nameInterface() {
  const StageInterface& stage = lowered_.stage;
  nameEntryPoint(main_, needs_.context.entryPointName("main"), "main");
  if (stage.patchFunction) names.fix(stage.patchFunction, "patchMain");
  for (const auto& [variable, call] : stage.calls) names.fix(variable, call);
  for (auto [function, result] : {std::pair(main_, &stage.outputs), std::pair(stage.patchFunction, &stage.perPatch)}) {
    if (!function || isVoid(m, m.typeOf(function))) continue;
    names.fix(m.typeOf(function), result->type);
    isImplicit_[m.typeOf(function)] = true;
  }
  for (const Parameter& parameter : stage.parameters) {
    names.assignGlobal(parameter.variable, "data");
    isImplicit_[parameter.variable] = true;
  }
  // Those of `input` last, since a bare name is taken for the whole module.
  for (const Signature* signature : {&stage.outputs, &stage.perPatch, &stage.perPrimitive, &stage.inputs}) {
    names.beginScope();
    for (const Field& field : signature->fields) {
      // An element of an array of structs is spelled where it is picked.
      bool isPicked =
          hasDecoration(m, field.variable, spv::Decoration::PerVertexKHR) && stageOf(m) != ExecutionModel::Fragment;
      std::string member = names.text(field.variable);
      if (!isPicked) member.insert(0, 1, '.').insert(0, signature->instance);
      names.fix(field.variable, member);
    }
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
    if (inst.literal(0) == 64 && inst.op == Op::TypeInt) needs_.needModel(60, id, "a 64-bit integer");
    if (inst.literal(0) == 16) needs_.needModel(62, id, "a 16-bit type");
    if (inst.literal(0) == 16) needs_.needFlag("-enable-16bit-types");
  } else if (inst.op == Op::TypeRayQueryKHR) {
    needs_.needModel(65, id, "a ray query");
  } else if (inst.op == Op::TypeAccelerationStructureKHR) {
    needs_.needModel(63, id, "an acceleration structure");
  } else if (inst.op == Op::TypeImage) {
    ImageType image = imageType(m, id);
    if (image.dim == spv::Dim::Rect || image.dim > spv::Dim::SubpassData) refuse(id, "a rectangle or tile image");
    if (!isWritable(image) || !image.multisampled) return;
    if (isRasteriserOrdered(m)) refuse(id, "a multisampled storage image under a fragment interlock");
    needs_.needModel(67, id, "a multisampled storage image");
  } else if ((inst.op == Op::Constant || inst.op == Op::SpecConstant) && inst.literalCount() == 2 &&
             isFloat(m, inst.type) && !std::isfinite(scalars::toDouble(constantBits(m, id), 64))) {
    needs_.needModel(60, id, "an infinite or NaN double");
    needs_.helpers.require(
        "double sheen_double(uint64_t bits) {\n    return asdouble(uint(bits), uint(bits >> 32));\n}\n");
  }
}

void HlslPrinter::profileLine() {
  constexpr std::string_view kProfiles[] = {"vs", "hs", "ds", "gs", "ps", "cs"};
  ExecutionModel stage = stageOf(m);
  std::string_view profile = stage <= ExecutionModel::GLCompute ? kProfiles[size_t(stage)]
                             : isRayStage(stage)                ? "lib"
                             : stage == ExecutionModel::MeshEXT ? "ms"
                                                                : "as";
  uint32_t model = needs_.shaderModel(m);
  out << (needs_.isForFxc() ? "// fxc -T " : "// dxc -T ") << profile << '_' << model / 10 << '_' << model % 10;
  if (needs_.context.entryPointName("main") != "main" && !isRayStage(stage)) out << " -E " << names.text(main_);
  for (std::string_view flag : needs_.flags()) out << ' ' << flag;
  out << '\n';
}

std::string HlslPrinter::print() {
  nameInterface();
  nameDeclarations();
  for (Id id : declarations.list()) requireForType(id);
  findUsesOutsideMain();

  profileLine();
  for (const std::string& helper : needs_.helpers.definitions()) out << '\n' << helper;
  paragraph();
  for (Id id : declarations.list()) declare(id);
  const StageInterface& stage = lowered_.stage;
  for (const Signature* signature : {&stage.inputs, &stage.outputs, &stage.perPatch, &stage.perPrimitive})
    stageStruct(*signature);
  if (lowered_.stage.patchFunction) out << "static StageInput input[" << lowered_.stage.inputVertices << "];\n";
  if (inputIsGlobal_) out << "static StageInput input;\n";
  if (outputIsGlobal_) out << "static StageOutput output = (StageOutput)0;\n";
  for (Id id : m.functions) function(id);
  return out.text();
}

}  // namespace sheen::hlsl
