#include <fmt/core.h>

#include "emit/glsl/built_ins.h"
#include "emit/glsl/printer.h"
#include "emit/glsl/syntax.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr std::pair<Decoration, std::string_view> kInterpolation[] = {
    {Decoration::Invariant, "invariant "},
    {Decoration::Flat, "flat "},
    {Decoration::NoPerspective, "noperspective "},
    {Decoration::Centroid, "centroid "},
    {Decoration::Sample, "sample "},
    {Decoration::PerVertexKHR, "pervertexEXT "},
};

constexpr std::pair<Decoration, std::string_view> kMemory[] = {
    {Decoration::Coherent, "coherent "},     {Decoration::Volatile, "volatile "},
    {Decoration::Restrict, "restrict "},     {Decoration::NonWritable, "readonly "},
    {Decoration::NonReadable, "writeonly "},
};

}  // namespace

// Prints `layout(a, b = 1) `, or nothing if it is given nothing.
class GlslPrinter::Qualifiers {
 public:
  Qualifiers(const Module& module, TextBuffer& out) : m(module), out_(out) {}

  TextBuffer& add(std::string_view word) { return out_ << (std::exchange(isOpen_, true) ? ", " : "layout(") << word; }

  void addFrom(Id id, Decoration decoration, std::string_view word) {
    if (std::optional<uint32_t> value = decorationValue(m, id, decoration)) add(word) << " = " << *value;
  }

  void addBinding(Id variable) {
    addFrom(variable, Decoration::DescriptorSet, "set");
    addFrom(variable, Decoration::Binding, "binding");
  }

  void close() {
    if (isOpen_) out_ << ") ";
  }

 private:
  const Module& m;
  TextBuffer& out_;
  bool isOpen_ = false;
};

bool GlslPrinter::isBlock(Id variable) const {
  Id type = innermostElement(m, storedType(m, variable));
  if (!isStruct(m, type)) return false;
  switch (storageAt(m, variable)) {
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
    case StorageClass::PushConstant: return true;
    case StorageClass::Input:
    case StorageClass::Output: {  // only a block's members can have qualifiers
      Ids all = members(m, type);
      return hasDecoration(m, type, Decoration::Block) ||
             std::any_of(all.begin(), all.end(), [&](Id member) { return bool(m[member].decorations); });
    }
    default: return false;
  }
}

// Every block needs a name of its own, and the struct's is free for the first unless it is declared too.
std::string GlslPrinter::blockName(Id structure) {
  if (!isStruct(m, structure)) return std::string(names.fresh("Pointer"));
  names.assignGlobal(structure, "Block");
  std::string own = names.text(structure);
  return types_[structure].isData || std::exchange(types_[structure].gaveName, true) ? std::string(names.fresh(own))
                                                                                     : own;
}

void GlslPrinter::declare(Id id) {
  const Inst& inst = m[id];
  if (inst.op == Op::TypeStruct && types_[id].isData) return structure(id);
  if (inst.op == Op::Variable) return variable(id);
  if (inst.op == Op::UntypedVariableKHR) refuse(id, "an untyped variable");
  if (inst.type && inst.op != Op::Member && names.has(id) && !contains(workgroupSize(m, entryPoint_), id)) constant(id);
}

void GlslPrinter::structure(Id type) {
  paragraph();
  out << "struct ";
  name(type);
  openBrace();
  for (Id member : members(m, type)) {
    line();
    declarator(m.typeOf(member), member);
    out << ";\n";
  }
  if (members(m, type).empty()) line() << "int sheen_empty;\n";
  closeBrace(";\n\n");
}

void GlslPrinter::constant(Id id) {
  Qualifiers layout(m, out);
  if (std::optional<uint32_t> specId = decorationValue(m, id, Decoration::SpecId)) {
    if (!specIds_.insert(*specId).second) refuse(id, "two different specialisation constants with one id");
    layout.add("constant_id = ") << *specId;
  }
  layout.close();
  // A constructor of specialisation constants is constant only if it makes a vector.
  Id type = m.typeOf(id);
  if (!m[id].has(Flag::Specialised) || isScalar(m, type) || isVector(m, type)) out << "const ";
  declarator(m.typeOf(id), id);
  out << " = ";
  definition(id);
  out << ";\n";
}

void GlslPrinter::variable(Id id) {
  Id type = storedType(m, id);
  StorageClass storage = storageAt(m, id);
  if (m[type].op == Op::TypeRuntimeArray) prelude_.enable("GL_EXT_nonuniform_qualifier");
  if (builtInOf(m, id)) return builtInVariable(id);
  if (storage == StorageClass::Input || storage == StorageClass::Output) return varying(id);
  if (isBlock(id)) return bufferBlock(id);
  if (storage == StorageClass::UniformConstant && holdsHandle(m, type)) return opaqueUniform(id);
  if (storage != StorageClass::Private && storage != StorageClass::Workgroup) {
    refuse(id, fmt::format("the {} variable '{}'", spv::nameOf(storage), m.nameOf(id)));
  }
  if (storage == StorageClass::Workgroup) {
    if (hasDecoration(m, type, Decoration::Block)) refuse(id, "shared memory with an explicit layout");
    out << "shared ";
  }
  declarator(type, id);
  if (m[id].operandCount() > 0 && storage == StorageClass::Workgroup) {
    prelude_.enable("GL_EXT_null_initializer");
    out << " = {}";
  } else if (m[id].operandCount() > 0) {
    out << " = ";
    expression(m[id].operand(0));
  }
  out << ";\n";
}

void GlslPrinter::builtInVariable(Id id) {
  const BuiltIn& builtIn = describeBuiltIn(m, id);
  prelude_.enable(builtIn.extension);
  bool isInput = storageAt(m, id) == StorageClass::Input;
  if (builtIn.builtIn == spv::BuiltIn::Position && stageOf(m, entryPoint_) != spv::ExecutionModel::Vertex) {
    refuse(id, "Position outside a vertex shader");
  }
  if (builtIn.builtIn == spv::BuiltIn::ClipDistance || builtIn.builtIn == spv::BuiltIn::CullDistance) {
    out << (isInput ? "in " : "out ");
    declarator(storedType(m, id), id);
    out << ";\n";
  }
  if (!isInput && hasDecoration(m, id, Decoration::Invariant)) out << "invariant " << builtIn.name << ";\n";
}

void GlslPrinter::varyingQualifiers(Id id) {
  Qualifiers layout(m, out);
  layout.addFrom(id, Decoration::Location, "location");
  layout.addFrom(id, Decoration::Component, "component");
  layout.addFrom(id, Decoration::Index, "index");
  layout.close();
  for (auto [decoration, word] : kInterpolation) {
    if (hasDecoration(m, id, decoration)) out << word;
  }
  if (hasDecoration(m, id, Decoration::PerPrimitiveEXT)) {
    prelude_.enable("GL_EXT_mesh_shader");
    out << "perprimitiveEXT ";
  }
}

void GlslPrinter::varying(Id id) {
  bool isInput = storageAt(m, id) == StorageClass::Input;
  Id type = innermostElement(m, storedType(m, id));
  bool facesHost = stageOf(m, entryPoint_) == (isInput ? spv::ExecutionModel::Vertex : spv::ExecutionModel::Fragment);
  if (facesHost && (isStruct(m, type) || (!isInput && isMatrix(m, type)))) {
    refuse(id, isInput ? "a vertex input that is a struct" : "a colour output that is a struct or matrix");
  }
  if (isBlock(id)) paragraph();
  varyingQualifiers(id);
  out << (isInput ? "in " : "out ");
  if (!isBlock(id)) {
    declarator(storedType(m, id), id);
    out << ";\n";
    return;
  }
  out << blockName(type);
  openBrace();
  for (Id member : members(m, type)) {
    line();
    varyingQualifiers(member);
    declarator(m.typeOf(member), member);
    out << ";\n";
  }
  instanceName(id);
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
  if (isStruct(m, type)) refuse(id, "a struct of textures or samplers");
  ImageType image = m[type].op == Op::TypeImage ? imageType(m, type) : ImageType{};
  bool isStorageImage = image.storage && image.dim != spv::Dim::SubpassData;
  Qualifiers layout(m, out);
  layout.addBinding(id);
  layout.addFrom(id, Decoration::InputAttachmentIndex, "input_attachment_index");
  if (isStorageImage && image.format != spv::ImageFormat::Unknown) layout.add(formatName(image.format));
  layout.close();
  out << "uniform ";
  if (isStorageImage) memoryQualifiers(id, {});
  if (isStorageImage && image.format == spv::ImageFormat::Unknown && !hasDecoration(m, id, Decoration::NonReadable)) {
    prelude_.enable("GL_EXT_shader_image_load_formatted");
  }
  declarator(storedType(m, id), id);
  out << ";\n";
}

void GlslPrinter::addPacking(Qualifiers& layout, Packing packing, bool isUniform) {
  if (packing == Packing::Scalar || (packing == Packing::Std430 && isUniform))
    prelude_.enable("GL_EXT_scalar_block_layout");
  layout.add(std::array{"std140", "std430", "scalar"}[size_t(packing)]);
}

// `variable` is none for the block of a reference.
void GlslPrinter::blockMembers(Id type, BlockLayout layout, Id variable) {
  openBrace();
  bool isBuffer = !variable || storageAt(m, variable) == StorageClass::StorageBuffer;
  for (Id member : members(m, type)) {
    Qualifiers qualifiers(m, line());
    if (layout.needsOffsets) qualifiers.addFrom(member, Decoration::Offset, "offset");
    if (isRowMajor(m, member)) qualifiers.add("row_major");
    qualifiers.close();
    if (isBuffer) memoryQualifiers(member, variable);
    declarator(m.typeOf(member), member);
    out << ";\n";
  }
  if (members(m, type).empty()) line() << "int sheen_empty;\n";
}

void GlslPrinter::instanceName(Id variable) {
  closeBrace(names.isTransparent(variable) ? "" : " ");
  name(variable);
  arraySuffix(storedType(m, variable));
  out << ";\n\n";
}

void GlslPrinter::bufferBlock(Id id) {
  StorageClass storage = storageAt(m, id);
  Id type = innermostElement(m, storedType(m, id));
  BlockLayout layout = chooseLayout(m, type, storage == StorageClass::Uniform ? Packing::Std140 : Packing::Std430);
  paragraph();
  Qualifiers qualifiers(m, out);
  if (storage == StorageClass::PushConstant) qualifiers.add("push_constant");
  if (storage != StorageClass::PushConstant) qualifiers.addBinding(id);
  addPacking(qualifiers, layout.packing, storage == StorageClass::Uniform);
  qualifiers.close();
  if (storage == StorageClass::StorageBuffer) memoryQualifiers(id, {});
  out << (storage == StorageClass::StorageBuffer ? "buffer " : "uniform ") << blockName(type);
  blockMembers(type, layout, id);
  instanceName(id);
}

void GlslPrinter::referenceBlock(Id pointer) {
  Id type = pointee(m, pointer);
  BlockLayout layout = chooseLayout(m, type, Packing::Std430);
  prelude_.enable("GL_EXT_buffer_reference");
  paragraph();
  Qualifiers qualifiers(m, out);
  qualifiers.add("buffer_reference");
  qualifiers.add("buffer_reference_align = ") << widestScalarBytes(m, type);
  addPacking(qualifiers, layout.packing, false);
  qualifiers.close();
  out << "buffer " << names.text(pointer);
  if (isStruct(m, type)) {
    blockMembers(type, layout, {});
  } else {
    openBrace();
    line();
    typeName(type);
    out << " value;\n";
  }
  closeBrace(";\n\n");
}

}  // namespace sheen::glsl
