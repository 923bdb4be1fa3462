#include "emit/hlsl/printer.h"
#include "emit/hlsl/stages.h"
#include "emit/hlsl/syntax.h"
#include "ir/decorations.h"
#include "ir/types.h"

namespace sheen::hlsl {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr uint64_t kMostSharedBytes = 32768;

constexpr std::pair<Decoration, std::string_view> kInterpolation[] = {
    {Decoration::NoPerspective, "noperspective "},
    {Decoration::Centroid, "centroid "},
    {Decoration::Sample, "sample "},
};

// Without padding, and with one element for an array whose length a macro gives. Saturates above the limit.
uint64_t leastBytes(const Module& m, Id type) {
  uint64_t bytes = 0;
  if (isStruct(m, type)) {
    for (Id member : members(m, type)) bytes += leastBytes(m, m.typeOf(member));
  } else if (partCount(m, type) > 0 || isArray(m, type)) {
    bytes = std::max(1U, partCount(m, type)) * leastBytes(m, partType(m, type));
  } else {
    bytes = scalarBytes(m, type);
  }
  return std::min(bytes, kMostSharedBytes + 1);
}

}  // namespace

// An array of blocks is a ConstantBuffer<T> instead.
bool HlslPrinter::isConstantBuffer(Id id) const {
  return registers_.get(id).kind == 'b' && isStruct(m, storedType(m, id));
}

void HlslPrinter::declare(Id id) {
  const Inst& inst = m[id];
  if (inst.op == Op::TypeStruct && !isImplicit_.get(id)) return structure(id);
  if (inst.op == Op::Variable) return variable(id);
  if (inst.op == Op::UntypedVariableKHR) refuse(id, "an untyped variable");
  if (inst.type && inst.op != Op::Member && names.has(id)) constant(id);
}

// HLSL's rows are SPIR-V's columns.
void HlslPrinter::memberDeclarator(Id member) {
  line();
  if (Layout layout = memberLayout(m, member); layout.matrixStride != 0)
    out << (layout.rowMajor ? "column_major " : "row_major ");
  if (m[m.typeOf(member)].op == Op::TypeRuntimeArray) refuse(member, "a struct with an unsized array, as a value,");
  declarator(m.typeOf(member), member);
}

void HlslPrinter::structure(Id type) {
  paragraph();
  out << "struct ";
  name(type);
  openBrace();
  for (uint32_t pads = 0; Id member : members(m, type)) {
    for (uint32_t i = 0; i < lowered_.padding.get(member); ++i) line() << "float sheen_pad" << pads++ << ";\n";
    memberDeclarator(member);
    out << ";\n";
  }
  if (members(m, type).empty()) line() << "int sheen_empty;\n";
  closeBrace(";\n\n");
}

// Constants that share an id may differ in their defaults, so the macro is never defined here.
void HlslPrinter::constant(Id id) {
  auto head = [&] {
    out << "static const ";
    declarator(m.typeOf(id), id);
    out << " = ";
  };
  if (m[id].op == Op::Undef && !hasZero(m.typeOf(id))) {  // a static starts at zero by itself
    out << "static ";
    declarator(m.typeOf(id), id);
    out << ";\n";
    return;
  }
  std::optional<uint32_t> specId = decorationValue(m, id, Decoration::SpecId);
  if (specId) {
    paragraph();
    out << "#ifdef SHEEN_CONSTANT_" << *specId << '\n';
    head();
    out << "SHEEN_CONSTANT_" << *specId << ";\n#else\n";
  }
  head();
  definition(id);
  out << (specId ? ";\n#endif\n\n" : ";\n");
}

void HlslPrinter::sharedVariable(Id id) {
  Id type = storedType(m, id);
  if (hasDecoration(m, type, Decoration::Block)) refuse(id, "shared memory with an explicit layout");
  if (m[id].operandCount() > 0) refuse(id, "shared memory with an initialiser");
  sharedBytes_ += leastBytes(m, type);
  if (sharedBytes_ > kMostSharedBytes) refuse(id, "over 32 KiB of shared memory");
  out << "groupshared ";
  declarator(type, id);
  out << ";\n";
}

void HlslPrinter::variable(Id id) {
  StorageClass storage = storageAt(m, id);
  if (storage == StorageClass::Input || storage == StorageClass::Output || isImplicit_.get(id)) return;
  if (storage == StorageClass::Workgroup) return sharedVariable(id);
  if (isConstantBuffer(id)) return constantBuffer(id);
  bool isLoose = storage == StorageClass::UniformConstant && !holdsHandle(m, storedType(m, id));
  if (registers_.get(id).kind != 0 && !isLoose) return resource(id);
  if (storage != StorageClass::Private)
    refuse(id, fmt::format("the {} variable '{}'", spv::nameOf(storage), m.nameOf(id)));
  out << "static ";
  declarator(storedType(m, id), id);
  if (m[id].operandCount() > 0) {
    out << " = ";
    expression(m[id].operand(0));
  }
  out << ";\n";
}

void HlslPrinter::registerOf(Id id) {
  Register slot = registers_.get(id);
  out << " : register(" << slot.kind << slot.index;
  if (!needs_.hasOnlyTables()) out << ", space" << slot.space;
  out << ')';
}

void HlslPrinter::noteDisplaced(Id id) {
  if (!registers_.get(id).isDisplaced) return;
  BindingPoint point = bindingPointOf(m, id);
  out << "// From set " << point.set << ", binding " << point.binding << ".\n";
}

void HlslPrinter::constantBuffer(Id id) {
  Id block = storedType(m, id);
  paragraph();
  noteDisplaced(id);
  out << "cbuffer ";
  name(block);
  registerOf(id);
  openBrace();
  for (Id member : membersByOffset(m, block)) {
    memberDeclarator(member);
    uint32_t offset = memberOffset(m, member);
    out << " : packoffset(c" << offset / kRowBytes << std::array{"", ".y", ".z", ".w"}[offset % kRowBytes / 4]
        << ");\n";
  }
  closeBrace(";\n\n");
}

void HlslPrinter::resource(Id id) {
  Id type = storedType(m, id);
  Id element = innermostElement(m, type);
  char kind = registers_.get(id).kind;
  noteDisplaced(id);
  if (kind == 'u' && (hasDecoration(m, id, Decoration::Coherent) || hasDecoration(m, id, Decoration::Volatile)))
    out << "globallycoherent ";
  if (storageAt(m, id) == StorageClass::UniformConstant) {
    if (isStruct(m, element)) refuse(id, "a struct of textures or samplers");
    declarator(type, id);
  } else {
    if (kind == 'b') out << "ConstantBuffer<" << names.text(element) << "> ";
    if (kind != 'b') out << (kind == 'u' ? writablePrefix(m) : "") << "ByteAddressBuffer ";
    name(id);
    arraySuffix(type);
  }
  registerOf(id);
  out << ";\n";
}

void HlslPrinter::stageStruct(const Signature& signature) {
  if (signature.fields.empty()) return;
  paragraph();
  out << "struct " << signature.type;
  openBrace();
  for (const auto& [variable, semantic] : signature.fields) {
    line();
    bool isArrayed = hasDecoration(m, variable, Decoration::PerVertexKHR);
    bool isFlat =
        hasDecoration(m, variable, Decoration::Flat) || (isArrayed && stageOf(m) == spv::ExecutionModel::Fragment);
    if (storageAt(m, variable) == StorageClass::Output && hasDecoration(m, variable, Decoration::Invariant))
      out << "precise ";
    if (isFlat) out << "nointerpolation ";
    for (auto [decoration, word] : kInterpolation) {
      if (!isFlat && hasDecoration(m, variable, decoration)) out << word;
    }
    typeName(innermostElement(m, storedType(m, variable)));
    std::string path = names.text(variable);
    out << ' ' << std::string_view(path).substr(path.find('.') + 1);
    if (!isArrayed) arraySuffix(storedType(m, variable));
    out << " : " << semantic << ";\n";
  }
  closeBrace(";\n\n");
}

}  // namespace sheen::hlsl
