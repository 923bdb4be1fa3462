#include "compiler/read/function_reader.h"

#include "ir/analysis/memory.h"
#include "ir/constants.h"
#include "ir/decorations.h"

namespace sheen::read {

void FunctionReader::begin(Instruction instruction, Location location) {
  Id type = ids_.type(instruction.word());
  function_ = ids_.function(instruction.word());
  Inst& function = m[function_];
  if (function.type) malformed("function '{}' is defined twice", m.nameOf(function_));
  function.type = type;
  function.location = location;
  function.literals()[0] = instruction.word();
  // glslang adds the parameter types to the name: "shade(vf3;".
  std::string_view name = m.nameOf(function_);
  function.name = m.strings.intern(name.substr(0, name.find('(')));
  m.functions.push_back(function_);
  parameters_.clear();
}

// Volatile and coherent accesses. Another invocation may be waiting on one, so none is merged or removed.
bool FunctionReader::isSeenByOthers(const Inst& access) const {
  using spv::ImageOperands;
  using spv::MemoryAccess;
  bool isTexel = access.op == Op::ImageRead;
  uint32_t marks = isTexel
                       ? ImageOperands::VolatileTexel | ImageOperands::MakeTexelVisible
                       : MemoryAccess::Volatile | MemoryAccess::MakePointerAvailable | MemoryAccess::MakePointerVisible;
  if (access.literalCount() > 0 && (access.literal(0) & marks) != 0) return true;
  if (!ids_.hasCoherentMemory()) return false;

  auto isMarked = [&](Id id) {
    return hasDecoration(m, id, spv::Decoration::Volatile) || hasDecoration(m, id, spv::Decoration::Coherent);
  };
  Id address = isTexel && m[access.operand(0)].op == Op::Load ? m[access.operand(0)].operand(0) : access.operand(0);
  Id root = rootOf(m, address);
  if (!isPointer(m, m.typeOf(root))) return isMarked(root);
  Id block = innermostElement(m, storedType(m, root));
  if (holdsHandle(m, block)) return isTexel && isMarked(root);
  return isMarked(root) || (isStruct(m, block) && ids_.hasCoherentMember(block));
}

// A call would hand the last list on through memory, which stalls.
[[gnu::always_inline]] inline Id FunctionReader::append(Op op, Id type, Ids operands, Words literals) {
  Id id = m.create(op, type, operands, literals);
  m[id].location = location_;
  m.append(block_, id);
  if ((op == Op::Load || op == Op::Store || op == Op::ImageRead) && isSeenByOthers(m[id])) m[id].flags = Flag::Volatile;
  return id;
}

void FunctionReader::read(Instruction instruction, Location location) {
  location_ = location;
  Op op = instruction.op;
  bool standsAlone = op == Op::Label || op == Op::FunctionEnd || op == Op::FunctionParameter;
  if (standsAlone == bool(block_)) malformed("Op{} is out of place", spv::nameOf(op));

  switch (op) {
    case Op::Label: {
      block_ = newBlock(m, function_);
      if (block_ == m.first(function_)) setParameters(m, block_, parameters_);
      uint32_t label = instruction.word();
      ids_.share(label, block_);
      return flow_.beginBlock(label, block_);
    }
    case Op::FunctionEnd:
      if (!m.first(function_)) fail("function '{}' has no body, and sheen does not link", m.nameOf(function_));
      return flow_.finishFunction(std::exchange(function_, {}));
    case Op::LoopMerge:
    case Op::SelectionMerge: return flow_.addMerge(instruction);
    case Op::Branch:
    case Op::BranchConditional:
    case Op::Switch: block_ = {}; return flow_.addBranch(instruction, location);
    default: break;
  }

  const spv::OpGrammar& grammar = spv::grammar(op);
  if (grammar.hasResult) {
    if (!grammar.hasType) malformed("Op{} stands inside a function", grammar.name);
    Id type = ids_.type(instruction.word());
    uint32_t id = instruction.word();
    return readValue(type, id, instruction);
  }
  decoder_.decode(instruction);
  if (op == Op::CopyMemory) return readCopy();
  if (op == Op::ReturnValue) op = Op::Return;
  append(op, {}, decoder_.operands, decoder_.literals);
  if (isTerminator(op)) block_ = {};
}

void FunctionReader::readValue(Id type, uint32_t id, Instruction instruction) {
  Op op = instruction.op;
  switch (op) {
    case Op::Undef: return ids_.share(id, undefinedValue(m, type));
    case Op::ExtInst: return readExtended(type, id, instruction);
    case Op::FunctionParameter:
      if (m.first(function_)) malformed("OpFunctionParameter is out of place");
      return ids_.define(id, parameters_.emplace_back(newParameter(m, {}, type)));
    case Op::Phi: ids_.define(id, newParameter(m, block_, type)); return flow_.addPhi(ids_.value(id), instruction);
    case Op::FunctionCall: ids_.function(Instruction(instruction).word()); break;
    default: break;
  }

  decoder_.decode(instruction);
  Ids operands = decoder_.operands;
  switch (op) {
    case Op::Variable:
      ids_.define(id, append(op, type, {}));
      if (!operands.empty()) append(Op::Store, {}, {ids_.value(id), operands[0]});
      return;
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return readAccessChain(Op::AccessChain, type, id);
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain: return readAccessChain(Op::PtrAccessChain, type, id);
    case Op::CopyLogical:  // interning may have made the two types one
    case Op::CopyObject: {
      Id source = operands[0];
      if (m.typeOf(source) != type && !(isPointer(m, type) && isPointer(m, m.typeOf(source)))) break;
      bool isNonUniform = ids_.findDecoration(id, spv::Decoration::NonUniform).has_value();
      if (isNonUniform && !isUnstorable(m, type)) return ids_.define(id, append(Op::CopyObject, type, operands));
      if (isNonUniform && m[source].parent) m[source].flags.add(Flag::NonUniform);
      return ids_.share(id, source);
    }
    default: break;
  }
  ids_.define(id, append(op, type, operands, decoder_.literals));
}

void FunctionReader::readExtended(Id type, uint32_t id, Instruction instruction) {
  Id set = ids_.value(Instruction(instruction).word());
  if (m.nameOf(set) == "GLSL.std.450") {
    instruction.word();
    uint32_t number = instruction.word();
    std::optional<Op> op = spv::extendedOp(number);
    if (!op) malformed("unknown GLSL.std.450 instruction {}", number);
    instruction.op = *op;
  }
  decoder_.decode(instruction);
  ids_.define(id, append(instruction.op, type, decoder_.operands, decoder_.literals));
}

void FunctionReader::readAccessChain(Op op, Id type, uint32_t id) {
  Id base = decoder_.operands[0];
  if (!isPointer(m, type) || !isPointer(m, m.typeOf(base))) malformed("access chain {} is not on a pointer", id);
  if (decoder_.operands.size() == 1 && pointee(m, type) == storedType(m, base)) return ids_.share(id, base);
  // Inside a BufferBlock, whose variable has become a StorageBuffer.
  if (storageOf(m, type) != storageAt(m, base)) type = pointerType(m, storageAt(m, base), pointee(m, type));
  ids_.define(id, append(op, type, decoder_.operands));
}

void FunctionReader::readCopy() {
  Id target = decoder_.operands[0];
  Id source = decoder_.operands[1];
  if (decoder_.operands.size() > 2 || !isPointer(m, m.typeOf(source))) {
    append(Op::CopyMemory, {}, decoder_.operands, decoder_.literals);
    return;
  }
  // The first memory operand is the target's, and the source's too unless there is a second.
  Words access = decoder_.literals;
  size_t length = access.empty() ? 0 : (access[0] & spv::MemoryAccess::Aligned) != 0 ? 2 : 1;
  Id value =
      append(Op::Load, storedType(m, source), {source}, access.size() > length ? access.subspan(length) : access);
  append(Op::Store, {}, {target, value}, access.first(length));
}

}  // namespace sheen::read
