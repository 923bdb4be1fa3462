#include "emit/msl/printer.h"

#include "emit/msl/syntax.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/scalars.h"

namespace sheen::msl {
namespace {

using spv::ExecutionMode;

// Those that Metal implies, or that show in the entry point's attributes.
constexpr ExecutionMode kModes[] = {
    ExecutionMode::OriginUpperLeft,
    ExecutionMode::DepthReplacing,
    ExecutionMode::DepthGreater,
    ExecutionMode::DepthLess,
    ExecutionMode::DepthUnchanged,
    ExecutionMode::StencilRefReplacingEXT,
    ExecutionMode::LocalSizeId,
    ExecutionMode::OutputVertices,
    ExecutionMode::OutputPrimitivesEXT,
    ExecutionMode::OutputPoints,
    ExecutionMode::OutputLinesEXT,
    ExecutionMode::OutputTrianglesEXT,
    ExecutionMode::SignedZeroInfNanPreserve,
    ExecutionMode::EarlyFragmentTests,
    ExecutionMode::PostDepthCoverage,
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
};

bool holdsMatrix(const Module& m, Id type) {
  type = innermostElement(m, type);
  if (!isStruct(m, type)) return isMatrix(m, type);
  return std::ranges::any_of(members(m, type), [&](Id member) { return holdsMatrix(m, m.typeOf(member)); });
}

}  // namespace

MslPrinter::MslPrinter(const Module& module, const Structure& structure, const Interface& interface, Prelude& prelude)
    : Printer(module, structure, syntax()),
      interface_(interface),
      stage_(interface.stage),
      prelude_(prelude),
      entryPoint_(module.entryPoints[0]),
      entryFunction_(entryFunction(module, entryPoint_)) {}

void MslPrinter::typeName(Id type) {
  switch (m[type].op) {
    case Op::TypeBool:
    case Op::TypeInt:
    case Op::TypeFloat:
    case Op::TypeVector:
    case Op::TypeMatrix: return printNumericType(out, m, type);
    case Op::TypeStruct: return name(type);
    case Op::TypeVoid: out << "void"; return;
    case Op::TypeSampler: out << "sampler"; return;
    case Op::TypeImage: out << interface_.textures.typeName(m, resource_, type); return;
    case Op::TypeAccelerationStructureKHR: out << "raytracing::instance_acceleration_structure"; return;
    case Op::TypeRayQueryKHR:
      out << "raytracing::intersection_query<raytracing::instancing, raytracing::triangle_data>";
      return;
    case Op::TypePointer:
      if (!isPointer(m, pointee(m, type))) out << addressSpace(storageOf(m, type)) << ' ';
      typeName(pointee(m, type));
      if (isPointer(m, pointee(m, type))) out << ' ' << addressSpace(storageOf(m, type));
      out << '*';
      return;
    case Op::TypeRuntimeArray:  // behind a pointer
      out << "array<";
      typeName(partType(m, type));
      out << ", 1>";
      return;
    case Op::TypeArray:  // unlike a C array, this is a value
      out << "array<";
      typeName(partType(m, type));
      out << ", ";
      partCount(m, type) != 0 ? void(out << partCount(m, type)) : expression(m[type].operand(1), Precedence::Additive);
      out << '>';
      return;
    default: refuse(type, fmt::format("Op{}", spv::nameOf(m[type].op)));
  }
}

void MslPrinter::aggregate(Id type, Ids parts) {
  typeName(type);
  out << '{';
  list(parts);
  out << '}';
}

void MslPrinter::zeroAggregate(Id type) { isPointer(m, type) ? void(out << "nullptr") : aggregate(type, {}); }

void MslPrinter::declarator(Id type, Id named) {
  bool isUnbounded = m[type].op == Op::TypeRuntimeArray;
  resource_ = named;
  typeName(isUnbounded ? partType(m, type) : type);
  out << ' ';
  name(named);
  if (isUnbounded) out << "[1]";
}

void MslPrinter::markCompileTime(Id constant) {
  if (!m[constant].has(Flag::Specialised) || std::exchange(isCompileTime_[constant], true)) return;
  for (Id operand : m[constant].operands()) markCompileTime(operand);
}

void MslPrinter::checkType(Id type) {
  const Inst& inst = m[type];
  if (inst.op == Op::TypeFloat && inst.literal(0) == 64) refuse(type, "a double");
  if (inst.op == Op::TypeFloat && inst.literalCount() > 1) refuse(type, "a float with another encoding than IEEE 754");
  if (inst.op == Op::TypeMatrix && !isFloat(m, type)) refuse(type, "a matrix of integers");
  if (inst.op == Op::TypeInt && inst.literal(0) == 64) prelude_.require(23, "a 64-bit integer");
  if (inst.op == Op::TypeRayQueryKHR || inst.op == Op::TypeAccelerationStructureKHR)
    prelude_.require(24, "a ray query");
  if (inst.op == Op::Constant && isFloat(m, inst.type) &&
      !std::isfinite(scalars::toDouble(constantBits(m, type), bitWidth(m, inst.type))))
    prelude_.needFlag(kExactMath);
  if (inst.op == Op::TypeArray) markCompileTime(inst.operand(1));
  if (isPhysicalPointer(m, type)) prelude_.require(23, "a buffer reference");
  if (inst.op != Op::TypeImage) return;
  ImageType image = imageType(m, type);
  if (image.dim == spv::Dim::Buffer) prelude_.require(21, "a texel buffer");
  if (image.multisampled && image.arrayed) prelude_.require(21, "a multisampled texture array");
}

void MslPrinter::checkModes() {
  for (Id mode : m.children(entryPoint_)) {
    if (!contains(std::span(kModes), modeKind(m, mode)))
      refuse(mode, fmt::format("the execution mode {}", spv::nameOf(modeKind(m, mode))));
  }
  if (hasMode(m, entryPoint_, ExecutionMode::SignedZeroInfNanPreserve)) prelude_.needFlag(kExactMath);
  if (contains(m.header.capabilities, spv::Capability::WorkgroupMemoryExplicitLayoutKHR))
    refuse(entryPoint_, "workgroup memory with an explicit layout");
}

void MslPrinter::structure(Id type) {
  paragraph();
  out << "struct ";
  name(type);
  openBrace();
  for (Id member : members(m, type)) {
    line();
    declarator(m.typeOf(member), member);
    out << ";\n";
  }
  closeBrace(";\n\n");
}

// A function constant cannot size an array, so one that does is a macro. An id can be declared only once.
void MslPrinter::specialisationConstant(Id id, uint32_t specId) {
  Id type = m.typeOf(id);
  if (isCompileTime_.get(id)) {
    out << "#ifndef SHEEN_CONSTANT_" << specId << "\n#define SHEEN_CONSTANT_" << specId << ' ';
    definition(id);
    out << "\n#endif\nconstant ";
    declarator(type, id);
    out << " = SHEEN_CONSTANT_" << specId << ";\n";
    return;
  }
  std::string given = "sheen_constant_" + std::to_string(specId);
  auto declared = std::ranges::find(functionConstants_, specId, &std::pair<uint32_t, Id>::first);
  if (declared == functionConstants_.end()) {
    functionConstants_.emplace_back(specId, type);
    out << "constant ";
    typeName(type);
    out << " sheen_constant_" << specId << " [[function_constant(" << specId << ")]];\n";
  } else if (declared->second != type) {
    auto bitsOf = [&](Id scalar) { return isBool(m, scalar) ? 32 : bitWidth(m, scalar); };
    if (bitsOf(type) != bitsOf(declared->second))
      refuse(id, "specialisation constants with one id and different sizes");
    given = isBool(m, declared->second) ? "uint(" + given + ")" : given;
    given = isBool(m, type) ? "as_type<uint>(" + given + ") != 0u"
                            : fmt::format("as_type<{}>({})", scalarName(m, type), given);
  }
  out << "constant ";
  declarator(type, id);
  out << " = is_function_constant_defined(sheen_constant_" << specId << ") ? " << given << " : ";
  definition(id);
  out << ";\n";
}

void MslPrinter::constant(Id id) {
  if (auto specId = decorationValue(m, id, spv::Decoration::SpecId)) return specialisationConstant(id, *specId);
  out << "constant ";
  declarator(m.typeOf(id), id);
  out << " = ";
  definition(id);
  out << ";\n";
}

// What the host must know and cannot read off the attributes.
void MslPrinter::heading(uint32_t version) {
  out << "// Metal Shading Language " << version / 10 << '.' << version % 10
      << std::array{"", " for macOS", " for iOS"}[size_t(prelude_.platform)] << '\n';
  for (std::string_view separator = "// Threads per threadgroup: "; Id size : workgroupSize(m, entryPoint_)) {
    out << std::exchange(separator, ", ");
    bool isNumber = m[size].op == Op::Constant || m[size].op == Op::SpecConstant;
    isNumber ? void(out << m[size].literal(0)) : expression(size);
    if (auto specId = decorationValue(m, size, spv::Decoration::SpecId)) out << " (or constant " << *specId << ')';
  }
  if (!workgroupSize(m, entryPoint_).empty()) out << '\n';
  for (std::string_view flag : prelude_.flags) out << "// Compile with " << flag << '\n';
  for (const auto& [variable, slot, isMoved, isTable] : interface_.slots) {
    if (!isMoved) continue;
    out << "// " << names.text(variable);
    if (auto [set, binding] = bindingPointOf(m, variable); set != kOwnSet && binding != kWholeSet)
      out << " (set " << set << ", binding " << binding << ')';
    out << " is moved to " << nameOf(slot.kind) << ' ' << slot.index << '\n';
  }
  for (auto [buffer, index] : interface_.sizeIndices)
    out << "// The size of " << names.text(buffer) << " is at bufferSizes[" << index << "]\n";
  out << "\n#include <metal_stdlib>\n";
  if (m.mayHaveAny({Op::TypeRayQueryKHR, Op::TypeAccelerationStructureKHR})) out << "#include <metal_raytracing>\n";
  out << "\nusing namespace metal;\n\n";
}

std::string MslPrinter::print() {
  checkModes();
  for (Id id : declarations.list()) checkType(id);
  for (Id variable : interface_.globals.of(entryFunction_)) {
    if (storageAt(m, variable) == spv::StorageClass::Workgroup && holdsMatrix(m, storedType(m, variable)))
      prelude_.require(30, "a matrix in workgroup memory");
  }
  uint32_t version = prelude_.version();

  std::string entryName(interface_.entryPointName);
  nameEntryPoint(entryFunction_, entryName, "main0");
  names.fix(storedType(m, stage_.in.variable), entryName + "_in");
  names.fix(storedType(m, stage_.out.variable), entryName + "_out");
  names.fix(storedType(m, stage_.primitive.variable), entryName + "_primitive");
  nameDeclarations();
  nameResources();
  nameFields(stage_.in, "in");
  nameFields(stage_.out, "out");
  nameFields(stage_.primitive, "primitive");

  heading(version);
  auto isOwnStruct = [&](Id id) {
    auto isOfSet = [&](Id buffer) { return buffer && storedType(m, buffer) == id; };
    return isStruct(m, id) && (partCount(m, id) > 0 || std::ranges::none_of(argumentBuffers_, isOfSet)) &&
           id != storedType(m, stage_.in.variable) && id != storedType(m, stage_.out.variable);
  };
  for (Id id : declarations.list()) {
    if (isPhysicalPointer(m, id) && isStruct(m, pointee(m, id)))
      out << "struct " << names.text(pointee(m, id)) << ";\n";
  }
  for (Id id : declarations.list()) {
    if (isOwnStruct(id)) structure(id);
    if (m[id].type && m[id].op != Op::Variable && m[id].op != Op::Member && names.has(id)) constant(id);
  }
  argumentBufferStructs();
  stageStruct(stage_.in);
  stageStruct(stage_.out);
  stageStruct(stage_.primitive);
  for (const std::string& helper : prelude_.helpers.definitions()) {
    paragraph();
    out << helper;
  }
  for (Id id : m.functions) function(id);
  return out.text();
}

}  // namespace sheen::msl
