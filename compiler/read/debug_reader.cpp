#include "compiler/read/debug_reader.h"

#include "ir/debug.h"

namespace sheen::read {
namespace {

// Of the nodes that sheen looks into.
size_t fewestOperands(DebugOp op) { return op == DebugOp::GlobalVariable ? 9 : op == DebugOp::InlinedAt ? 2 : 0; }

}  // namespace

void DebugReader::readLine(Instruction instruction) {
  hasMoved_ = true;
  position_ = {.scope = position_.scope, .inlinedAt = position_.inlinedAt};
  if (instruction.op == Op::NoLine) return;
  position_.file = m[ids_.value(instruction.word())].name;
  position_.line = instruction.word();
  position_.column = instruction.word();
}

void DebugReader::readSource(Instruction instruction) {
  std::vector<uint32_t> literals;
  std::vector<Id> file;
  if (instruction.op == Op::Source) literals = {instruction.word(), instruction.word()};
  if (instruction.op == Op::Source && instruction.more()) {
    file = {ids_.value(instruction.word())};
    if (m[file[0]].op != Op::String) malformed("OpSource names no file");
  }
  while (instruction.more()) literals.push_back(instruction.word());
  m.debug.sources.push_back(m.create(instruction.op, {}, file, literals));
}

Id DebugReader::node(uint32_t id) {
  Id found = ids_.value(id);
  if (m[found].op != Op::ExtInst || m[found].parent) malformed("id {} is not debug information", id);
  return found;
}

void DebugReader::readNode(uint32_t id, Instruction instruction) {
  uint32_t number = instruction.word();
  if (instruction.rest().size() < fewestOperands(DebugOp(number))) malformed("debug information {} is too short", id);
  Id made = m.debug.nodes.emplace_back(m.create(Op::ExtInst, voidType(m), {m.debug.set}, {number}));
  ids_.share(id, made);
  unfinishedNodes_.emplace_back(made, instruction);
  if (DebugOp(number) == DebugOp::Source) fileOfSource_[made] = instruction.word();
}

void DebugReader::readSpan(Instruction instruction) {
  Id source = node(instruction.word());
  std::array<Id, 5> operands{source};  // then the first and last line, and the first and last column
  for (Id& number : std::span(operands).subspan(1)) {
    number = ids_.value(instruction.word());
    if (m[number].op != Op::Constant) malformed("DebugLine takes constants");
  }
  position_.file = m[ids_.value(fileOfSource_.get(source))].name;
  position_.line = m[operands[1]].literal(0);
  position_.span = internDebugNode(m, DebugOp::Line, operands);
}

void DebugReader::readRecord(Op op, Instruction instruction, Id block) {
  std::vector<Id> operands{node(instruction.word())};
  uint32_t subject = instruction.word();
  operands.push_back(node(instruction.word()));
  for (uint32_t index : instruction.rest()) operands.push_back(ids_.value(index));
  // An index that is computed would be a use.
  if (!block || std::ranges::any_of(operands, [&](Id operand) { return bool(m[operand].parent); })) return;
  Id record = m.create(op, {}, operands, {0});
  m[record].location = location();
  m.append(block, record);
  unfinishedRecords_.emplace_back(record, subject);
}

bool DebugReader::readExtended(Instruction instruction, Id block) {
  instruction.word();
  uint32_t id = instruction.word();
  Id set = ids_.value(instruction.word());
  if (m[set].op != Op::ExtInstImport) malformed("OpExtInst names no instruction set");
  std::string_view name = m.nameOf(set);
  if (name == "GLSL.std.450") return false;
  if (name != kDebugInfoSet) {  // other kinds are dropped
    return name.starts_with("NonSemantic.") ? name != "NonSemantic.DebugPrintf"
                                            : name.find("DebugInfo") != std::string_view::npos;
  }
  if (!m.debug.set) m.debug.set = set;
  Instruction whole = instruction;
  switch (DebugOp(instruction.word())) {
    case DebugOp::Declare: readRecord(Op::DebugDeclare, instruction, block); return true;
    case DebugOp::Value: readRecord(Op::DebugValue, instruction, block); return true;
    case DebugOp::FunctionDefinition:
      if (Id function = m[block].parent) {
        SourcePosition position = m.position(m[function].location);
        position.scope = node(instruction.word());
        m[function].location = m.addLocation(position);
      }
      return true;
    case DebugOp::Line: readSpan(instruction); break;
    case DebugOp::NoLine: readLine({Op::NoLine}); break;
    case DebugOp::Scope:
      position_.scope = node(instruction.word());
      position_.inlinedAt = instruction.more() ? node(instruction.word()) : Id{};
      break;
    case DebugOp::NoScope: position_.scope = position_.inlinedAt = {}; break;
    default: readNode(id, whole); return true;
  }
  return hasMoved_ = true;
}

void DebugReader::endFunction() {
  position_ = {};
  hasMoved_ = true;
}

void DebugReader::finish() {
  for (auto [made, instruction] : unfinishedNodes_) {
    std::vector<Id> operands{m.debug.set};
    for (uint32_t id : instruction.rest()) {
      // What belongs to a function could not be written before it.
      Id operand = ids_[id].value;
      bool isGlobal = operand && !m[operand].parent && m[operand].op != Op::Function;
      operands.push_back(isGlobal ? operand : internDebugNode(m, DebugOp::None));
    }
    bool isChain = isDebugNode(m, made, DebugOp::InlinedAt) && operands.size() > 3;
    if (isChain && isDebugNode(m, operands[3], DebugOp::InlinedAt) && operands[3].index >= made.index) {
      malformed("a DebugInlinedAt refers forwards");
    }
    m.setOperands(made, operands);
  }
  for (auto [record, subject] : unfinishedRecords_) setSubject(m[record], ids_[subject].value);
}

}  // namespace sheen::read
