#include "emit/spirv/encoder.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen::spirv {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr std::string_view kStorageBufferExtension = "SPV_KHR_storage_buffer_storage_class";

constexpr std::pair<Flag, Decoration> kFlagDecorations[] = {
    {Flag::RelaxedPrecision, Decoration::RelaxedPrecision},
    {Flag::NoContraction, Decoration::NoContraction},
    {Flag::NonUniform, Decoration::NonUniform},
};

Op memberForm(Op op) {
  return op == Op::Decorate     ? Op::MemberDecorate
         : op == Op::DecorateId ? Op::MemberDecorateIdEXT
                                : Op::MemberDecorateString;
}

}  // namespace

Encoder::Encoder(Module& module, uint32_t version)
    : names(module.idBound()),
      annotations(module.idBound()),
      declarations(module.idBound()),
      extensions(module.header.extensions),
      m(module),
      version_(version),
      ids_(module.idBound()),
      order_(module) {
  if (version < spv::version(1, 3)) chooseBufferStyle();
}

// The old style needs no extension, but cannot say all that the new one can.
void Encoder::chooseBufferStyle() {
  usesBufferBlocks_ = !contains(extensions, m.strings.find(kStorageBufferExtension));
  for (auto capability : {spv::Capability::VariablePointers, spv::Capability::VariablePointersStorageBuffer,
                          spv::Capability::StorageBuffer8BitAccess}) {
    usesBufferBlocks_ &= !contains(m.header.capabilities, capability);
  }
  for (bool findingBuffers : {true, false}) {
    for (Id global : m.globals) {
      if (m[global].op != Op::Variable || (storageAt(m, global) == StorageClass::StorageBuffer) != findingBuffers)
        continue;
      Id block = innermostElement(m, storedType(m, global));
      if (findingBuffers) isBufferBlock_[block] = true;
      if (!findingBuffers && isBufferBlock_.get(block)) usesBufferBlocks_ = false;
    }
  }
}

StorageClass Encoder::writtenStorage(Id pointer) {
  StorageClass storage = storageOf(m, pointer);
  if (storage != StorageClass::StorageBuffer) require(storage);
  if (storage != StorageClass::StorageBuffer || version_ >= spv::version(1, 3)) return storage;
  if (usesBufferBlocks_) return StorageClass::Uniform;
  addExtension(kStorageBufferExtension);
  return storage;
}

void Encoder::addExtension(std::string_view name) {
  Name extension = m.strings.intern(name);
  if (!contains(extensions, extension)) extensions.push_back(extension);
}

void Encoder::requireExtension(const spv::Availability& availability, std::string_view what) {
  if (*availability.extension == 0) fail("{} needs SPIR-V 1.{}", what, availability.coreSince >> 8 & 0xff);
  addExtension(availability.extension);
}

uint32_t Encoder::glslImport() {
  if (glslImport_ == 0) imports.begin(Op::ExtInstImport).add(glslImport_ = freshId()).addString("GLSL.std.450").end();
  return glslImport_;
}

uint32_t Encoder::stringId(Name text) {
  if (stringIds_[text] == 0)
    strings.begin(Op::String).add(stringIds_[text] = freshId()).addString(m.strings[text]).end();
  return stringIds_[text];
}

uint32_t Encoder::introduce(Id id) {
  order_.add(id);
  while (declared_ < order_.list().size()) declare(order_.list()[declared_++]);
  return assign(id);
}

void Encoder::writeInstruction(Section& section, Id id) {
  const Inst& inst = m[id];
  const spv::OpGrammar& grammar = spv::grammar(inst.op);
  // While a declaration is being written, all that it refers to is declared already, or is a forward pointer.
  bool isDeclaration = &section == &declarations;
  auto refer = [&](Id operand) { return isDeclaration ? assign(operand) : idOf(operand); };
  bool isExtended = inst.op >= kFirstExtendedOp;
  bool isExpression = inst.has(Flag::Specialised) && traits(inst.op).signature && inst.op != Op::CompositeConstruct;
  Op written = isExtended ? Op::ExtInst : isExpression ? Op::SpecConstantOp : inst.op;
  if (inst.op == Op::CompositeConstruct && isDeclaration) written = Op::SpecConstantComposite;
  // Demote's extension comes with its capability.
  if (inst.op != Op::DemoteToHelperInvocation) require(grammar.availability, grammar.name);

  section.begin(written);
  if (grammar.hasType) section.add(refer(inst.type));
  if (grammar.hasResult) section.add(assign(id));
  if (isExtended) section.add(glslImport());
  if (isExtended || isExpression) section.add(grammar.opcode);
  size_t operand = 0;
  size_t literal = 0;
  spv::walkLayout(
      grammar.layout, [&] { return operand < inst.operandCount() || literal < inst.literalCount(); },
      [&] {
        if (operand == inst.operandCount()) failAt(m, id, "Op{} lacks an operand", grammar.name);
        section.add(refer(inst.operand(operand++)));
      },
      [&] {
        if (literal == inst.literalCount()) failAt(m, id, "Op{} lacks a literal", grammar.name);
        section.add(inst.literal(literal));
        return inst.literal(literal++);
      });
  section.end();
  if (grammar.hasResult) describe(id);
}

void Encoder::describe(Id id) {
  const Inst& inst = m[id];
  if (inst.name) names.begin(Op::Name).add(assign(id)).addString(m.nameOf(id)).end();
  if (inst.decorations || inst.flags.bits != 0) writeDecorations(id, {assign(id)});
}

// `target` is an id, with a member's index after it if need be.
void Encoder::writeDecorations(Id id, Words target) {
  auto begin = [&](Op op) -> Section& {
    return annotations.begin(target.size() == 1 ? op : memberForm(op)).add(target);
  };
  for (auto [flag, decoration] : kFlagDecorations) {
    if (m[id].has(flag)) begin(Op::Decorate).add(uint32_t(decoration)).end();
  }
  for (Id decoration : decorationsOf(m, id)) {
    const Inst& inst = m[decoration];
    Decoration kind = kindOf(m, decoration);
    // Only reflection reads it, so it is not worth an extension that the input did without.
    if (kind == Decoration::UserSemantic && version_ < spv::version(1, 4) &&
        !contains(m.header.extensions, m.strings.find("SPV_GOOGLE_hlsl_functionality1")))
      continue;
    require(kind);
    require(spv::grammar(inst.op).availability, spv::grammar(inst.op).name);
    if (kind == Decoration::Block && usesBufferBlocks_ && isBufferBlock_.get(id)) kind = Decoration::BufferBlock;
    begin(inst.op).add(uint32_t(kind)).add(inst.literals().subspan(1));
    for (Id operand : inst.operands()) annotations.add(assign(operand));
    annotations.end();
  }
}

void Encoder::declareScalar(Id id) {
  const Inst& inst = m[id];
  bool isSpecialised = inst.op == Op::SpecConstant;
  uint64_t bits = constantBits(m, id);
  if (isBool(m, inst.type)) {
    Op op = bits != 0 ? (isSpecialised ? Op::SpecConstantTrue : Op::ConstantTrue)
                      : (isSpecialised ? Op::SpecConstantFalse : Op::ConstantFalse);
    declarations.write(op, {assign(inst.type), assign(id)});
  } else {
    if (isSigned(m, inst.type)) bits = uint64_t(scalars::signExtend(bits, bitWidth(m, inst.type)));
    declarations.begin(inst.op).add({assign(inst.type), assign(id), uint32_t(bits)});
    if (inst.literalCount() > 1) declarations.add(uint32_t(bits >> 32));
    declarations.end();
  }
  describe(id);
}

void Encoder::declareStruct(Id id) {
  declarations.begin(Op::TypeStruct).add(assign(id));
  for (Id member : members(m, id)) declarations.add(assign(m.typeOf(member)));
  declarations.end();
  describe(id);
  for (uint32_t index = 0; Id member : members(m, id)) {
    if (m[member].name) names.begin(Op::MemberName).add({assign(id), index}).addString(m.nameOf(member)).end();
    writeDecorations(member, {assign(id), index++});
  }
  if (m.header.addressing == spv::AddressingModel::Logical) return;
  isWritten_[id] = true;
  std::erase_if(forwardPointers_, [&](Id pointer) {
    if (pointee(m, pointer) == id) declarePointer(pointer);
    return pointee(m, pointer) == id;
  });
}

void Encoder::declarePointer(Id id) {
  auto storage = uint32_t(writtenStorage(id));
  Id target = pointee(m, id);
  if (isPhysicalPointer(m, id) && isStruct(m, target) && !isWritten_.get(target)) {
    declarations.write(Op::TypeForwardPointer, {assign(id), storage});
    forwardPointers_.push_back(id);
  } else {
    declarations.write(Op::TypePointer, {assign(id), storage, assign(target)});
  }
}

// Nodes may form a cycle, as a struct and its methods do.
void Encoder::declareDebugNode(Id id) {
  const Inst& node = m[id];
  bool refersForwards = std::ranges::any_of(
      node.operands(), [&](Id operand) { return m[operand].op == Op::ExtInst && !isWritten_.get(operand); });
  if (refersForwards) addExtension("SPV_KHR_relaxed_extended_instruction");
  declarations.begin(refersForwards ? Op::ExtInstWithForwardRefsKHR : Op::ExtInst);
  declarations.add({assign(node.type), assign(id), assign(node.operand(0)), node.literal(0)});
  for (Id operand : node.operands().subspan(1)) declarations.add(assign(operand));
  declarations.end();
  isWritten_[id] = true;
}

void Encoder::declare(Id id) {
  const Inst& inst = m[id];
  if ((isArray(m, id) || isPointer(m, id)) && arrayStride(m, id) != 0) {
    annotations.write(Op::Decorate, {assign(id), uint32_t(Decoration::ArrayStride), arrayStride(m, id)});
  }
  switch (inst.op) {
    case Op::Member: return;
    case Op::String: ids_[id] = stringId(inst.name); return;
    case Op::ExtInst: return declareDebugNode(id);
    case Op::ExtInstImport:
      if (m.nameOf(id).starts_with("NonSemantic.") && version_ < spv::version(1, 6))
        addExtension("SPV_KHR_non_semantic_info");
      return imports.begin(inst.op).add(assign(id)).addString(m.nameOf(id)).end();
    case Op::Constant:
    case Op::SpecConstant: return declareScalar(id);
    case Op::TypeStruct: return declareStruct(id);
    case Op::TypePointer: return declarePointer(id);
    case Op::TypeArray:
    case Op::TypeRuntimeArray:
    case Op::Variable:
      declarations.begin(inst.op);
      if (inst.type) declarations.add(assign(inst.type));
      declarations.add(assign(id));
      if (inst.type) declarations.add(uint32_t(writtenStorage(inst.type)));
      for (Id operand : inst.operands()) declarations.add(assign(operand));
      declarations.end();
      return describe(id);
    default: return writeInstruction(declarations, id);
  }
}

}  // namespace sheen::spirv
