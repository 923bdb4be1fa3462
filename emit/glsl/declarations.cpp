#include <fmt/core.h>

#include "emit/glsl/built_ins.h"
#include "emit/glsl/opengl/passes.h"
#include "emit/glsl/printer.h"
#include "emit/glsl/stages.h"
#include "emit/glsl/syntax.h"
#include "emit/lower/stage_structs.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr std::pair<Decoration, std::string_view> kMemory[] = {
    {Decoration::Coherent, "coherent "},     {Decoration::Volatile, "volatile "},
    {Decoration::Restrict, "restrict "},     {Decoration::NonWritable, "readonly "},
    {Decoration::NonReadable, "writeonly "},
};

// What goes before the type of a variable that is neither a block nor a handle. None if GLSL has no such variable.
std::optional<std::string> storageQualifier(const Module& m, StorageClass storage) {
  switch (storage) {
    case StorageClass::Private: return "";
    case StorageClass::Workgroup: return "shared ";
    case StorageClass::UniformConstant: return "uniform ";
    case StorageClass::TaskPayloadWorkgroupEXT: return "taskPayloadSharedEXT ";
    case StorageClass::RayPayloadKHR: return rayTracingName(m, "rayPayloadEXT") + " ";
    case StorageClass::IncomingRayPayloadKHR: return rayTracingName(m, "rayPayloadInEXT") + " ";
    case StorageClass::CallableDataKHR: return rayTracingName(m, "callableDataEXT") + " ";
    case StorageClass::IncomingCallableDataKHR: return rayTracingName(m, "callableDataInEXT") + " ";
    case StorageClass::HitAttributeKHR: return rayTracingName(m, "hitAttributeEXT") + " ";
    default: return std::nullopt;
  }
}

}  // namespace

bool GlslPrinter::isPlainUniform(Id variable) const {
  return !dialect_.isVulkan() && isPlainBlock(m, variable, options_);
}

bool GlslPrinter::isBlock(Id variable) const {
  Id type = innermostElement(m, storedType(m, variable));
  if (!isStruct(m, type)) return false;
  if (!isStageVariable(m, variable)) return isBufferBlock(m, variable) && !isPlainUniform(variable);
  // Only a block's members can have qualifiers.
  return hasDecoration(m, type, Decoration::Block) ||
         std::ranges::any_of(members(m, type), [&](Id member) { return bool(m[member].decorations); });
}

void GlslPrinter::declare(Id id) {
  const Inst& inst = m[id];
  if (inst.op == Op::TypeStruct && types_[id].isData) return structure(id);
  if (inst.op == Op::Variable) return variable(id);
  if (inst.op == Op::UntypedVariableKHR) refuse(id, "an untyped variable");
  if (inst.type && inst.op != Op::Member && names.has(id) && !contains(workgroupSize(m, entryPoint_), id)) constant(id);
}

// Stages must agree on a uniform's precision, so members are always highp.
void GlslPrinter::memberDeclaration(Id member) {
  if (defaultsToMediump() && isFloat(m, innermostElement(m, m.typeOf(member)))) out << "highp ";
  if (holdsHandle(m, m.typeOf(member))) precision(m.typeOf(member), member);
  declarator(m.typeOf(member), member);
  out << ";\n";
}

void GlslPrinter::structure(Id type) {
  paragraph();
  out << "struct ";
  name(type);
  openBrace();
  for (Id part : members(m, type)) {
    line();
    memberDeclaration(part);
  }
  if (members(m, type).empty()) line() << "int sheen_empty;\n";
  closeBrace(";\n\n");
}

void GlslPrinter::constant(Id id) {
  std::optional<uint32_t> specId = decorationValue(m, id, Decoration::SpecId);
  if (specId && !specIds_.insert(*specId).second) refuse(id, "two different specialisation constants with one id");
  if (specId && dialect_.isVulkan()) out << "layout(constant_id = " << *specId << ") ";
  // In Vulkan, a constructor of specialisation constants is constant only if it makes a vector.
  Id type = m.typeOf(id);
  if (!dialect_.isVulkan() || !m[id].has(Flag::Specialised) || isScalar(m, type) || isVector(m, type)) out << "const ";
  declarator(type, id);
  out << " = ";
  if (specId && !dialect_.isVulkan()) {
    typeName(type);
    out << '(' << kConstantMacro << *specId << ')';
  } else {
    definition(id);
  }
  out << ";\n";
}

void GlslPrinter::variable(Id id) {
  Id type = storedType(m, id);
  StorageClass storage = isPlainUniform(id) ? StorageClass::UniformConstant : storageAt(m, id);
  if (isStageVariable(m, id)) return holdsBuiltIns(m, id) ? builtInVariable(id) : varying(id);
  if (isBlock(id)) return bufferBlock(id);
  bool isUniform = storage == StorageClass::UniformConstant;
  if (isUniform && holdsHandle(m, type) && !isStruct(m, innermostElement(m, type))) return opaqueUniform(id);
  if (isUniform && dialect_.isVulkan()) refuse(id, "a uniform outside a block, or a struct of textures or samplers,");
  std::optional<std::string> qualifier = storageQualifier(m, storage);
  if (!qualifier) refuse(id, fmt::format("the {} variable '{}'", spv::nameOf(storage), m.nameOf(id)));
  if (storage == StorageClass::Workgroup && hasDecoration(m, type, Decoration::Block))
    refuse(id, "shared memory with an explicit layout");
  if (storage == StorageClass::Workgroup && workgroupSize(m, entryPoint_).empty())
    refuse(id, "shared memory in a stage without workgroups");

  Qualifiers layout(m, out);
  if (storage != StorageClass::HitAttributeKHR) layout.addFrom(id, Decoration::Location, "location");
  layout.close();
  if (isUniform && hasDecoration(m, id, Decoration::Location)) prelude_.require(feature::kUniformLocations, id);
  out << *qualifier;
  precision(type, id);
  declarator(type, id);
  if (m[id].operandCount() > 0 && storage == StorageClass::Workgroup) {
    prelude_.require(feature::kNullInitialiser, id);
    out << " = {}";
  } else if (m[id].operandCount() > 0) {
    if (isUniform) prelude_.require(feature::kUniformInitialiser, id);
    out << " = ";
    expression(m[id].operand(0));
  }
  out << ";\n";
}

void GlslPrinter::addBinding(Qualifiers& layout, Id variable) {
  if (dialect_.isVulkan()) layout.addFrom(variable, Decoration::DescriptorSet, "set");
  if (prelude_.has(feature::kBindings)) layout.addFrom(variable, Decoration::Binding, "binding");
}

// Where the source cannot set a unit, it tells the host which one to set.
void GlslPrinter::endResource(Id variable) {
  out << ';';
  std::optional<uint32_t> unit = decorationValue(m, variable, Decoration::Binding);
  if (unit && !prelude_.has(feature::kBindings)) out << "  // binding = " << *unit;
  out << '\n';
}

// What holds for all of a block is said once, on the block.
void GlslPrinter::memoryQualifiers(Id id, Id block) {
  for (auto [decoration, word] : kMemory) {
    bool applies = m[id].op == Op::Variable
                       ? appliesThroughout(m, id, decoration)
                       : hasDecoration(m, id, decoration) && !(block && appliesThroughout(m, block, decoration));
    if (applies) out << word;
  }
}

void GlslPrinter::opaqueUniform(Id id) {
  Id type = innermostElement(m, storedType(m, id));
  ImageType image = m[type].op == Op::TypeImage ? imageType(m, type) : ImageType{};
  bool isStorageImage = image.storage && image.dim != spv::Dim::SubpassData;
  Qualifiers layout(m, out);
  addBinding(layout, id);
  layout.addFrom(id, Decoration::InputAttachmentIndex, "input_attachment_index");
  if (isStorageImage && image.format != spv::ImageFormat::Unknown) layout.add(formatName(image.format));
  layout.close();
  out << "uniform ";
  if (isStorageImage) memoryQualifiers(id, {});
  precision(type, id);
  declarator(storedType(m, id), id);
  endResource(id);
}

void GlslPrinter::addPacking(Qualifiers& layout, Packing packing, bool isUniform) {
  if (packing == Packing::Scalar || (packing == Packing::Std430 && isUniform)) prelude_.require(feature::kScalarLayout);
  layout.add(std::array{"std140", "std430", "scalar"}[size_t(packing)]);
}

void GlslPrinter::padding(uint64_t from, uint64_t to) {
  while (from + 4 <= to) {
    uint64_t rows = from % 16 == 0 ? (to - from) / 16 : 0;
    line() << (rows > 0 ? "uvec4 " : "uint ") << names.fresh("padding");
    if (rows > 1) out << '[' << rows << ']';
    out << ";\n";
    from += rows > 0 ? rows * 16 : 4;
  }
}

// `variable` is none for the block of a reference.
void GlslPrinter::blockMembers(Id type, BlockLayout layout, Id variable) {
  openBrace();
  bool isBuffer = !variable || storageAt(m, variable) == StorageClass::StorageBuffer;
  bool pads = layout.needsOffsets && !prelude_.has(feature::kOffsets);
  for (uint64_t end = 0; Id part : members(m, type)) {
    if (pads) padding(std::exchange(end, endOfMember(m, part, layout.packing)), memberOffset(m, part));
    Qualifiers qualifiers(m, line());
    if (layout.needsOffsets && !pads) qualifiers.addFrom(part, Decoration::Offset, "offset");
    if (isRowMajor(m, part)) qualifiers.add("row_major");
    qualifiers.close();
    if (isBuffer) memoryQualifiers(part, variable);
    memberDeclaration(part);
  }
  if (members(m, type).empty()) line() << "int sheen_empty;\n";
}

void GlslPrinter::bufferBlock(Id id) {
  StorageClass storage = storageAt(m, id);
  Id type = innermostElement(m, storedType(m, id));
  BlockLayout layout = layouts_.get(id);
  bool isRecord = storage == StorageClass::ShaderRecordBufferKHR;
  paragraph();
  Qualifiers qualifiers(m, out);
  if (isRecord) {
    qualifiers.add(rayTracingName(m, "shaderRecordEXT"));
  } else if (storage == StorageClass::PushConstant && dialect_.isVulkan()) {
    qualifiers.add("push_constant");
  } else {
    addBinding(qualifiers, id);
  }
  addPacking(qualifiers, layout.packing, storage == StorageClass::Uniform);
  qualifiers.close();
  if (storage == StorageClass::StorageBuffer) memoryQualifiers(id, {});
  std::string block = blockName(type);
  out << (storage == StorageClass::StorageBuffer || isRecord ? "buffer " : "uniform ") << block;
  if (!dialect_.isVulkan()) blockNames_[id] = std::move(block);
  blockMembers(type, layout, id);
  closeBrace(names.isTransparent(id) ? "" : " ");
  name(id);
  arraySuffix(storedType(m, id));
  endResource(id);
  paragraph();
}

void GlslPrinter::referenceBlock(Id pointer) {
  Id type = pointee(m, pointer);
  std::optional<BlockLayout> layout = chooseLayout(m, type, StorageClass::PhysicalStorageBuffer, prelude_);
  if (!layout)
    refuse(type, fmt::format("a reference to '{}', whose layout is not std140, std430 or scalar,", m.nameOf(type)));
  prelude_.require(feature::kReferences, pointer);
  paragraph();
  Qualifiers qualifiers(m, out);
  qualifiers.add("buffer_reference");
  qualifiers.add("buffer_reference_align = ") << widestScalarBytes(m, type);
  addPacking(qualifiers, layout->packing, false);
  qualifiers.close();
  out << "buffer " << names.text(pointer);
  if (isStruct(m, type)) {
    blockMembers(type, *layout, {});
  } else {
    openBrace();
    line();
    typeName(type);
    out << " value;\n";
  }
  closeBrace(";\n\n");
}

}  // namespace sheen::glsl
