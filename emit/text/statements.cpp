#include "emit/text/printer.h"
#include "ir/comparisons.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "ir/types.h"

namespace sheen {
namespace {

using Kind = Region::Kind;

}  // namespace

void Printer::function(Id function) {
  paragraph();
  names.beginScope();
  functionHead(function);
  openBrace();
  prologue(function);
  regions(structure_.bodies.get(function));

  // Compilers want a return at the end even where every path has returned or discarded.
  RegionId last = structure_.bodies.get(function);
  while (structure_[last].next) last = structure_[last].next;
  bool endsInReturn =
      structure_[last].kind == Kind::Simple && m[terminatorOf(m, structure_[last].inst)].op == Op::Return;
  if (!endsInReturn && !isVoid(m, m.typeOf(function))) {
    line() << "return ";
    zero(m.typeOf(function));
    out << ";\n";
  }
  closeBrace();
  statement_ = {};
}

bool Printer::isSilent(const Region& region) const {
  if (region.kind != Kind::Simple) return region.implicit;
  for (Id id : m.children(region.inst)) {
    if (!structure_.isFolded(id)) return false;
  }
  return true;
}

// The one region of a sequence that prints anything, or none.
RegionId Printer::onlyRegion(RegionId first) const {
  RegionId only;
  for (RegionId id = first; id; id = structure_[id].next) {
    if (!isSilent(structure_[id]) && std::exchange(only, id)) return {};
  }
  return only;
}

void Printer::regions(RegionId first) {
  for (RegionId id = first; id; id = structure_[id].next) {
    const Region& region = structure_[id];
    if (region.implicit) continue;
    if (region.kind == Kind::Simple) {
      block(region.inst);
      continue;
    }
    declareBefore(region.inst);
    if (m.debug.writesLines) markLine(region.inst);
    line();
    reach(region.inst);
    switch (region.kind) {
      case Kind::If: ifChain(region); break;
      case Kind::Loop: loop(region); break;
      case Kind::Switch: choice(region); break;
      case Kind::Once:
        out << "do";
        body(region.body);
        out << " while (false);";
        break;
      default: out << (region.kind == Kind::Break ? "break;" : "continue;");
    }
    out << '\n';
  }
}

void Printer::body(RegionId first) {
  openBrace();
  regions(first);
  closeBrace("");
}

void Printer::block(Id block) {
  for (Id id : m.children(block)) {
    Role role = structure_.roles.get(id);
    if (role.placement == Placement::Folded || role.startsLoop) continue;
    bool goesWithoutSaying = m[id].op == Op::Return && m[id].operandCount() == 0 && depth_ == 1;
    if (goesWithoutSaying) continue;
    if (role.declaredBefore) declareBefore(id);
    if (m.debug.writesLines) markLine(id);
    line();
    statement(id);
    out << ";\n";
  }
}

// These start at zero because some compilers refuse a read that they cannot prove to follow a write.
void Printer::declareBefore(Id statement) {
  statement_ = statement;
  for (Id id = structure_.roles.get(statement).declaredBefore; id; id = structure_.roles.get(id).nextDeclared) {
    Id type = m[id].op == Op::Variable ? storedType(m, id) : m.typeOf(id);
    line();
    localDeclarator(type, id);
    if (hasZero(type)) {
      out << " = ";
      zero(type);
    }
    out << ";\n";
  }
}

void Printer::markLine(Id statement) {
  // The store that stands for a block's argument is where the value was computed, not where the jump was.
  Id value = m[statement].op == Op::Store ? m[statement].operand(1) : Id{};
  bool isComputedHere = m[value].location && m[value].op != Op::Load && isSpelledOut(value);
  SourcePosition position = m.position(m[isComputedHere ? value : statement].location);
  if (position.line == 0 || position.line > INT32_MAX) return;
  marked_.line += uint32_t(std::ranges::count(out.view().substr(markedAt_), '\n'));
  if (position.line != marked_.line || position.file != marked_.file) {
    out << "#line " << position.line;
    if (linesNameFiles && position.file != marked_.file) {
      // Languages disagree on escapes, so a name gets none.
      out << " \"";
      for (char c : m.strings[position.file]) out << (c == '\\' ? '/' : c == '"' || (c >= 0 && c < ' ') ? '_' : c);
      out << '"';
    }
    out << '\n';
  }
  marked_ = position;
  markedAt_ = out.view().size();
}

void Printer::statement(Id id) {
  reach(id);
  const Inst& inst = m[id];
  statement_ = id;
  Placement placement = structure_.roles.get(id).placement;
  if (inst.op == Op::Store && placement == Placement::Declaration) {
    localDeclarator(storedType(m, inst.operand(0)), inst.operand(0));
    out << " = ";
    return expression(inst.operand(1));
  }
  if (inst.op == Op::Store) return store(inst);
  if (inst.op == Op::Return) {
    out << (inst.operandCount() == 0 ? "return" : "return ");
    return list(inst.operands());
  }
  if (placement == Placement::Declaration) localDeclarator(inst.type, id);
  if (placement == Placement::Assignment) name(id);
  if (placement != Placement::Statement) out << " = ";
  definition(id, Precedence::Lowest);
}

// `x = x + 1` is `x++`, and `x = x * y` is `x *= y`.
void Printer::store(const Inst& store) {
  Id address = store.operand(0);
  Id value = store.operand(1);
  const Inst& operation = m[value];
  const Spelling& spelling = syntax_.spellings[operation.op];
  expression(address);

  bool isArithmetic = spelling.form == Spelling::Form::Infix && !isBool(m, operation.type) && isSpelledOut(value);
  const Inst& left = m[isArithmetic ? operation.operand(0) : Id{}];
  bool updates = left.op == Op::Load && isSpelledOut(operation.operand(0)) && isSameAddress(left.operand(0), address) &&
                 !isMatrix(m, operation.type) && !isMatrix(m, m.typeOf(operation.operand(1)));
  if (!updates) {
    out << " = ";
    return expression(value);
  }
  bool counts = (operation.op == Op::IAdd || operation.op == Op::ISub) && isScalar(m, operation.type);
  if (counts && isNumber(m, operation.operand(1), 1) && left.type == m.typeOf(operation.operand(1))) {
    out << spelling.text << spelling.text;
    return;
  }
  reach(value);
  out << ' ' << spelling.text << "= ";
  expression(operation.operand(1));
}

void Printer::condition(Id value, bool negated) {
  if (!negated) return expression(value);
  const Inst& inst = m[value];
  if (isSpelledOut(value)) {
    if (inst.op == Op::LogicalNot) return expression(inst.operand(0));
    const Spelling& opposite = syntax_.spellings[oppositeOf(inst.op)];
    if (opposite.form == Spelling::Form::Infix)
      return infixOperation(inst, opposite.text, opposite.precedence, Precedence::Lowest);
  }
  out << '!';
  expression(value, Precedence::Postfix);
}

void Printer::ifChain(const Region& region) {
  hint(m[region.inst]);
  out << "if (";
  condition(m[region.inst].operand(0), region.negated);
  out << ')';
  body(region.body);
  if (!region.otherwise) return;
  out << " else";
  const Region& next = structure_[onlyRegion(region.otherwise)];
  if (next.kind != Kind::If || structure_.roles.get(next.inst).declaredBefore) return body(region.otherwise);
  out << ' ';
  ifChain(next);
}

void Printer::loop(const Region& region) {
  hint(m[region.inst]);
  out << (region.step ? "for (" : "while (");
  if (region.start) statement(region.start);
  if (region.step) out << (region.test ? "; " : ";");
  if (region.test) condition(m[region.test].operand(0), region.negated);
  if (!region.test && !region.step) out << "true";
  for (std::string_view separator = "; "; Id id : m.children(region.step)) {
    if (structure_.isFolded(id)) continue;
    out << std::exchange(separator, ", ");
    statement(id);
  }
  out << ')';
  body(region.body);
}

void Printer::choice(const Region& region) {
  Id selector = m[region.inst].operand(0);
  hint(m[region.inst]);
  out << "switch (";
  expression(selector);
  out << ')';
  openBrace();
  for (RegionId id = region.body; id; id = structure_[id].next) {
    const Region& arm = structure_[id];
    for (uint32_t i = 0; i < arm.valueCount; ++i) {
      line() << "case ";
      literal(m.typeOf(selector), structure_.caseValues[arm.firstValue + i]);
      out << (i + 1 < arm.valueCount || arm.isDefault ? ":\n" : ":");
    }
    if (arm.isDefault) line() << "default:";
    body(arm.body);
    out << '\n';
  }
  closeBrace("");
}

}  // namespace sheen
