#include "emit/spirv/debug_writer.h"

#include "ir/analysis/memory.h"

namespace sheen::spirv {

DebugWriter::DebugWriter(Module& module, Encoder& encoder, Section& code, const Cfg& cfg)
    : m(module), encoder_(encoder), code_(code), cfg_(cfg), isActive_(m.debug.writesLines || m.debug.set) {
  if (!m.debug.set) return;
  for (Id global : m.globals) exists_[global] = true;
}

void DebugWriter::write(DebugOp op, Ids operands) {
  code_.begin(Op::ExtInst)
      .add({encoder_.idOf(voidType(m)), encoder_.freshId(), encoder_.idOf(m.debug.set), uint32_t(op)});
  for (Id operand : operands) code_.add(encoder_.idOf(operand));
  code_.end();
}

void DebugWriter::beginFunction(Id function) {
  if (!isActive_) return;
  function_ = function;
  written_ = {};
  latest_ = m.position(m[function].location);
  if (!latest_.span) moveToLine(latest_);
}

void DebugWriter::beginBlock(Id block) {
  if (!isActive_) return;
  written_ = {};
  for (Id parameter : parametersOf(m, block)) exists_[parameter] = true;
  if (!m.debug.set) return;
  if (Id scope = m.position(m[function_].location).scope; scope && block == m.first(function_) && !exists_[block]) {
    moveToScope({.scope = scope});
    write(DebugOp::FunctionDefinition, {scope, function_});
  }
  exists_[block] = true;
  SourcePosition first = m.position(m[m.first(block)].location);
  moveToScope(first.scope ? first : latest_);
}

void DebugWriter::moveToScope(const SourcePosition& position) {
  if (!m.debug.set || !position.scope || (position.scope == written_.scope && position.inlinedAt == written_.inlinedAt))
    return;
  written_.scope = position.scope;
  written_.inlinedAt = position.inlinedAt;
  position.inlinedAt ? write(DebugOp::Scope, {position.scope, position.inlinedAt})
                     : write(DebugOp::Scope, {position.scope});
}

void DebugWriter::moveToLine(const SourcePosition& position) {
  if (!position.file) return;
  if (m.debug.set && position.span) {
    if (std::exchange(written_.span, position.span) != position.span)
      write(DebugOp::Line, debugOperands(m, position.span));
  } else if (position.file != written_.file || position.line != written_.line || position.column != written_.column) {
    code_.write(Op::Line, {encoder_.stringId(position.file), position.line, position.column});
    written_.file = position.file;
    written_.line = position.line;
    written_.column = position.column;
  }
}

void DebugWriter::describe(Id id) {
  if (isDebugRecord(m[id].op)) return writeRecord(id);
  exists_[id] = true;
  if (m[id].op == Op::Variable) return;
  if (m[id].location) latest_ = m.position(m[id].location);
  moveToScope(latest_);
  moveToLine(latest_);
}

bool DebugWriter::isAvailable(Id value, Id block) const {
  Id home = m[value].parent;
  if (isLocalVariable(m, value)) return m[home].parent == function_;  // they are all written first
  if (home) return exists_.get(value) && m[home].parent == function_ && cfg_.dominates(home, block);
  return isConstant(m, value) || m[value].op == Op::Undef || (exists_.get(value) && m[value].op != Op::Block);
}

void DebugWriter::writeRecord(Id id) {
  const Inst& record = m[id];
  Id subject = subjectOf(m, id);
  Id type = m.typeOf(subject);
  bool declares = record.op == Op::DebugDeclare;
  if (!isAvailable(subject, record.parent)) {
    if (declares || isVoid(m, type) || isUnstorable(m, type) || isPointer(m, type)) return;
    subject = undefinedValue(m, type);
  }
  if (declares && m[subject].op != Op::Variable && m[subject].op != Op::FunctionParameter) return;
  std::vector<Id> operands{record.operand(0), subject};
  for (Id operand : record.operands().subspan(1)) operands.push_back(operand);
  moveToScope(m.position(record.location));
  write(declares ? DebugOp::Declare : DebugOp::Value, operands);
}

void writeDebugDeclarations(Module& m, Encoder& encoder) {
  if (!m.debug.writesLines && !m.debug.set) return;
  for (Id source : m.debug.sources) {
    const Inst& inst = m[source];
    uint32_t file = inst.operandCount() > 0 ? encoder.idOf(inst.operand(0)) : 0;
    encoder.strings.begin(inst.op);
    if (file != 0) encoder.strings.add(inst.literals().first(2)).add(file);
    encoder.strings.add(inst.literals().subspan(file != 0 ? 2 : 0)).end();
  }
  IdMap<bool> exists;
  for (Id global : m.globals) exists[global] = true;
  for (Id node : m.debug.nodes) {
    for (Id& operand : m[node].operands()) {
      bool isGone = m[operand].op == Op::Alias || (m[operand].op == Op::Variable && !exists[operand]);
      if (isGone) operand = internDebugNode(m, DebugOp::None);
    }
  }
  for (Id node : m.debug.nodes) encoder.idOf(node);
}

}  // namespace sheen::spirv
