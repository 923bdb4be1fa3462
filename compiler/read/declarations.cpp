#include "compiler/read/declarations.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/limits.h"
#include "ir/types.h"
#include "ir/verify/verify.h"

namespace sheen::read {

using spv::Decoration;
using spv::StorageClass;

void Declarations::read(Instruction instruction, Words following, Location location) {
  const spv::OpGrammar& grammar = spv::grammar(instruction.op);
  if (instruction.op == Op::TypeForwardPointer) return readForwardPointer(instruction.word(), following);
  if (!grammar.hasResult) malformed("Op{} stands outside a function", grammar.name);
  if (!grammar.hasType) {
    uint32_t id = instruction.word();
    return readType(id, instruction);
  }

  Id type = ids_.type(instruction.word());
  uint32_t id = instruction.word();
  if (instruction.op != Op::Variable && instruction.op != Op::UntypedVariableKHR) {
    Id constant = readConstant(id, type, instruction);
    verifyDeclaration(m, constant);
    if (ids_.findDecoration(id, Decoration::BuiltIn)) {
      workgroupSize_ = constant;
      removeDecoration(m, constant, Decoration::BuiltIn);
    }
    return;
  }
  decoder_.decode(instruction);
  Id variable = m.create(instruction.op, type, decoder_.operands,
                         instruction.op == Op::Variable ? Words() : Words(decoder_.literals));
  m[variable].location = location;
  ids_.define(id, variable);
  verifyDeclaration(m, variable);
  m.globals.push_back(variable);
}

void Declarations::readType(uint32_t id, Instruction instruction) {
  Op op = instruction.op;
  if (!spv::declaresType(op)) malformed("Op{} stands outside a function", spv::nameOf(op));
  decoder_.decode(instruction);
  uint32_t depth = 0;
  if (!decoder_.operands.empty() && op != Op::TypeImage) {
    for (uint32_t part : instruction.rest().subspan(op == Op::TypePointer ? 1 : 0).first(decoder_.operands.size())) {
      bool isUnfinished = isDeclaredAhead_.get(Id{part}) && isStruct(m, ids_[part].value);
      if (isUnfinished && op != Op::TypePointer) malformed("id {} is used before it is defined", part);
      depth = std::max(depth, ids_[part].number);
    }
  }
  if (depth >= limits::kTypeNesting) fail("a type nests deeper than the limit of {}", limits::kTypeNesting);
  ids_[id].number = depth + 1;
  if (op == Op::TypeStruct) return readStruct(id);
  if (op == Op::TypePointer && isDeclaredAhead_.get(Id{id})) return;

  if (takesOddShapes_ && (op == Op::TypeVector || op == Op::TypeMatrix)) {
    Id part = decoder_.operands[0];
    bool isOdd = decoder_.literals[0] == 1 || (op == Op::TypeMatrix && !(isVector(m, part) && isFloat(m, part)));
    if (isOdd) return ids_.share(id, arrayType(m, part, decoder_.literals[0]));
  }

  bool isArrayType = op == Op::TypeArray || op == Op::TypeRuntimeArray;
  bool onBufferBlock = (isArrayType || op == Op::TypePointer) && types_.get(decoder_.operands[0]).holdsBufferBlock;
  if (op == Op::TypePointer && onBufferBlock && StorageClass(decoder_.literals[0]) == StorageClass::Uniform) {
    decoder_.literals[0] = uint32_t(StorageClass::StorageBuffer);
  }
  if (isArrayType || op == Op::TypePointer) {
    Words stride = ids_.findDecoration(id, Decoration::ArrayStride).value_or(Words());
    decoder_.addLiteral(stride.empty() ? 0 : stride[0]);
  }
  Id type = m.intern(op, {}, decoder_.operands, decoder_.literals);
  if (ids_.findDecoration(id, Decoration::ArrayStrideIdEXT)) {
    type = m.duplicate(type);
    ids_.define(id, type);
  } else {
    ids_.share(id, type);
  }
  verifyDeclaration(m, type);
  if (isArrayType) types_[type] = types_.get(decoder_.operands[0]);
}

void Declarations::readStruct(uint32_t id) {
  uint32_t nestedMembers = 0;
  for (Id& member : decoder_.operands) {
    nestedMembers += 1 + types_.get(member).nestedMembers;
    if (nestedMembers > limits::kMembers) fail("a struct holds more than the limit of {} members", limits::kMembers);
    member = m.create(Op::Member, member);
  }
  if (isDeclaredAhead_.get(Id{id}) && isStruct(m, ids_.value(id))) {
    isDeclaredAhead_[Id{id}] = false;
  } else {
    ids_.share(id, m.create(Op::TypeStruct));
  }
  Id structure = ids_.value(id);
  setMembers(m, structure, decoder_.operands);
  verifyDeclaration(m, structure);
  ids_.applyAnnotations(id);
  types_[structure] = {ids_.findDecoration(id, Decoration::BufferBlock).has_value(), nestedMembers};
}

// Structs are nominal, so the pointer can be interned at once if its struct is made now and filled in later.
void Declarations::readForwardPointer(uint32_t id, Words following) {
  if (!std::exchange(scannedPointers_, true)) {
    while (!following.empty()) {
      Instruction later = nextInstruction(following);
      if (later.op != Op::TypePointer) continue;
      uint32_t pointer = later.word();
      later.word();
      if (!ids_[pointer].value) pointeeOf_[Id{pointer}] = later.word();
    }
  }
  uint32_t target = pointeeOf_.get(Id{id});
  if (ids_[id].value) return;
  if (!ids_[target].value) {
    ids_.share(target, m.create(Op::TypeStruct));
    isDeclaredAhead_[Id{target}] = true;
  }
  Words stride = ids_.findDecoration(id, Decoration::ArrayStride).value_or(Words());
  ids_.share(id, m.intern(Op::TypePointer, {}, {ids_.type(target)},
                          {uint32_t(StorageClass::PhysicalStorageBuffer), stride.empty() ? 0 : stride[0]}));
  isDeclaredAhead_[Id{id}] = true;
}

Id Declarations::readScalar(Op op, Id type, Instruction instruction) {
  bool isTrue = op == Op::ConstantTrue || op == Op::SpecConstantTrue;
  bool isBoolean = isTrue || op == Op::ConstantFalse || op == Op::SpecConstantFalse;
  if (!isScalar(m, type) || isBool(m, type) != isBoolean) malformed("Op{} has the wrong type", spv::nameOf(op));
  if (isBoolean) return boolConstant(m, isTrue);
  uint64_t bits = instruction.word();
  if (bitWidth(m, type) > 32) bits |= uint64_t(instruction.word()) << 32;
  return constantFromBits(m, type, bits);
}

Id Declarations::specialised(uint32_t id, Op op, Id type, Words literals) {
  for (Id operand : decoder_.operands) {
    if (m[operand].op == Op::Variable || m[operand].parent) malformed("constant {} is made of a variable", id);
  }
  Id constant = m.create(op, type, decoder_.operands, literals);
  m[constant].flags = Flag::Specialised;
  ids_.define(id, constant);
  return constant;
}

Id Declarations::readConstant(uint32_t id, Id type, Instruction instruction) {
  auto shared = [&](Id constant) {
    ids_.share(id, constant);
    return constant;
  };
  Op op = instruction.op;
  switch (op) {
    case Op::Undef: return shared(undefinedValue(m, type));
    case Op::ConstantNull: return shared(zeroConstant(m, type));
    case Op::ConstantTrue:
    case Op::ConstantFalse:
    case Op::Constant: return shared(readScalar(op, type, instruction));
    case Op::SpecConstantTrue:
    case Op::SpecConstantFalse:
    case Op::SpecConstant: {
      Id fallback = readScalar(op, type, instruction);
      Words specId = ids_.findDecoration(id, Decoration::SpecId).value_or(Words());
      if (specId.empty()) return shared(fallback);  // nothing can change it
      Id& known = specConstants_[{specId[0], fallback.index}];
      if (known) return shared(known);
      decoder_.operands = {};
      return known = m.globals.emplace_back(specialised(id, Op::SpecConstant, type, m[fallback].literals()));
    }
    case Op::ConstantComposite:
    case Op::SpecConstantComposite: {
      decoder_.decode(instruction);
      bool varies = std::any_of(decoder_.operands.begin(), decoder_.operands.end(),
                                [&](Id part) { return !isConstant(m, part) && m[part].op != Op::Undef; });
      if (varies) return specialised(id, Op::CompositeConstruct, type, {});
      for (Id& part : decoder_.operands) {
        if (m[part].op == Op::Undef) part = zeroConstant(m, m.typeOf(part));
      }
      return shared(compositeConstant(m, type, decoder_.operands));
    }
    case Op::SpecConstantOp: {
      instruction.op = spv::coreOp(instruction.word());
      bool isPure = traits(instruction.op).effect == Effect::None && instruction.op != Op::Variable;
      if (!isPure) malformed("OpSpecConstantOp cannot do Op{}", spv::nameOf(instruction.op));
      break;
    }
    default:
      if (op < Op::ReturnValue || traits(op).signature) malformed("Op{} stands outside a function", spv::nameOf(op));
  }
  decoder_.decode(instruction);
  return specialised(id, instruction.op, type, decoder_.literals);
}

}  // namespace sheen::read
