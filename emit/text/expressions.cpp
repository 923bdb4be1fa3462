#include <fmt/core.h>

#include "emit/text/printer.h"
#include "ir/constants.h"
#include "ir/types.h"

namespace sheen {
namespace {

constexpr std::string_view kComponents = "xyzw";

// A pattern is as tight as a call unless it has an operator outside all brackets.
Precedence precedenceOf(std::string_view pattern) {
  int depth = 0;
  for (char c : pattern) {
    depth += c == '(' || c == '[' || c == '<' ? 1 : c == ')' || c == ']' || c == '>' ? -1 : 0;
    if (c == ' ' && depth <= 0) return Precedence::Conditional;
  }
  bool startsWithOperator = contains(std::string_view("(-!~*&"), pattern[0]);
  bool isBracketed = pattern[0] == '(' && pattern.find(')') == pattern.size() - 1;
  return startsWithOperator && !isBracketed ? Precedence::Unary : Precedence::Postfix;
}

// What an operand in a pattern must bind like, going by the text on each side of it.
Precedence contextBetween(std::string_view before, std::string_view after) {
  bool opens = before.ends_with('(') || before.ends_with('[') || before.ends_with(", ") || before.ends_with(" = ");
  bool closes = after.empty() || after[0] == ')' || after[0] == ']' || after[0] == ',';
  if (opens && closes) return Precedence::Conditional;
  bool isTight = !after.empty() && after[0] != ' ' && !closes;
  return isTight || before.ends_with('-') ? Precedence::Postfix : Precedence::Unary;
}

}  // namespace

bool Printer::isSpelledOut(Id value) const {
  const Inst& inst = m[value];
  if (!inst.parent) return !names.has(value);
  return inst.op != Op::Variable && inst.op != Op::FunctionParameter && structure_.isFolded(value);
}

bool Printer::isSameAddress(Id a, Id b) const {
  if (a == b) return true;
  Ids first = m[a].operands();
  Ids second = m[b].operands();
  return m[a].op == Op::AccessChain && m[b].op == Op::AccessChain &&
         std::equal(first.begin(), first.end(), second.begin(), second.end());
}

void Printer::expression(Id value, Precedence context) {
  if (isSpelledOut(value)) return definition(value, context);
  name(value);
}

void Printer::list(Ids values) {
  for (std::string_view separator; Id value : values) {
    out << std::exchange(separator, ", ");
    expression(value);
  }
}

void Printer::definition(Id value, Precedence context) {
  reach(value);
  const Inst& inst = m[value];
  switch (inst.op) {
    case Op::Constant:
    case Op::SpecConstant: return literal(inst.type, constantBits(m, value), context);
    case Op::Undef:
    case Op::ConstantNull: {
      Parentheses parentheses(out, context == Precedence::Postfix);
      return zero(inst.type);
    }
    case Op::Load:
    case Op::CopyObject: return expression(inst.operand(0), context);
    case Op::AccessChain: return accessChain(inst);
    case Op::CompositeExtract: return extract(inst);
    case Op::ConstantComposite:
    case Op::CompositeConstruct: return construct(inst.type, inst.operands(), context);
    case Op::Intrinsic: return expand(m.strings[Name{inst.literal(0)}], inst.type, inst.operands(), context);
    case Op::VectorShuffle:  // of one vector
      expression(inst.operand(0), Precedence::Postfix);
      out << '.';
      for (uint32_t component : inst.literals()) out << kComponents[component];
      return;
    case Op::Select: {
      Parentheses parentheses(out, context > Precedence::Conditional);
      expression(inst.operand(0), Precedence::LogicalOr);
      out << " ? ";
      expression(inst.operand(1), Precedence::LogicalOr);
      out << " : ";
      return expression(inst.operand(2), Precedence::Conditional);
    }
    case Op::FunctionCall:
      name(inst.operand(0));
      out << '(';
      list(inst.operands().subspan(1));
      out << ')';
      return;
    default: return spell(value, context);
  }
}

void Printer::spell(Id id, Precedence context) {
  const Inst& inst = m[id];
  const Spelling& spelling = syntax_.spellings[inst.op];
  switch (spelling.form) {
    case Spelling::Form::Infix: return infixOperation(inst, spelling.text, spelling.precedence, context);
    case Spelling::Form::Pattern: return expand(spelling.text, inst.type, inst.operands(), context);
    case Spelling::Form::Prefix: {
      Parentheses parentheses(out, context > Precedence::Unary);
      out << spelling.text;
      return expression(inst.operand(0), Precedence::Postfix);
    }
    case Spelling::Form::Call:
      out << spelling.text << '(';
      list(inst.operands());
      out << ')';
      return;
    case Spelling::Form::None:
      if (inst.op == Op::ExtInst)
        refuse(id, fmt::format("instruction {} of {}", inst.literal(0), m.nameOf(inst.operand(0))));
      refuse(id, fmt::format("Op{}", spv::nameOf(inst.op)));
  }
}

// Few people remember how shifts and bit operators bind, or && against ||, so their operands get parentheses anyway.
void Printer::infixOperation(const Inst& inst, std::string_view text, Precedence precedence, Precedence context) {
  auto tighter = Precedence(uint8_t(precedence) + 1);
  if (precedence == Precedence::Shift ||
      (precedence >= Precedence::BitwiseOr && precedence <= Precedence::BitwiseAnd)) {
    tighter = Precedence::Unary;
  } else if (precedence == Precedence::LogicalOr) {
    tighter = Precedence::BitwiseOr;
  } else if (precedence == Precedence::Equality) {
    tighter = Precedence::Shift;
  }
  bool chains =
      precedence >= Precedence::Additive || (m[inst.operand(0)].op == inst.op && precedence < Precedence::Equality);
  Parentheses parentheses(out, context > precedence);
  expression(inst.operand(0), chains ? precedence : tighter);
  out << ' ' << text << ' ';
  expression(inst.operand(1), tighter);
}

void Printer::expand(std::string_view pattern, Id type, Ids operands, Precedence context) {
  if (pattern == "$0") return expression(operands[0], context);
  Parentheses parentheses(out, context > Precedence::Conditional && context > precedenceOf(pattern));
  size_t done = 0;
  for (size_t at = pattern.find('$'); at != std::string_view::npos; at = pattern.find('$', done)) {
    out << pattern.substr(done, at - done);
    done = at + 2;
    char what = pattern[at + 1];
    if (what == 'T') {
      typeName(type);
    } else if (what == '*') {
      list(operands);
    } else {
      expression(operands[size_t(what - '0')], contextBetween(pattern.substr(0, at), pattern.substr(done)));
    }
  }
  out << pattern.substr(done);
}

// `owner` is what has just been printed, if that was a bare name.
void Printer::member(Id owner, Id type, uint32_t index) {
  if (isStruct(m, type)) {
    if (!names.isTransparent(owner)) out << '.';
    name(members(m, type)[index]);
  } else if (isVector(m, type) && index < componentCount(m, type)) {
    out << '.' << kComponents[index];
  } else {
    out << '[' << index << ']';
  }
}

void Printer::accessChain(const Inst& chain) {
  Id owner = chain.operand(0);
  expression(owner, Precedence::Postfix);
  Id type = storedType(m, owner);
  for (Id index : chain.operands().subspan(1)) {
    if (m[index].op == Op::Constant) {
      member(owner, type, m[index].literal(0));
    } else {
      out << '[';
      expression(index);
      out << ']';
    }
    type = indexedType(m, type, index);
    owner = {};
  }
}

void Printer::extract(const Inst& extract) {
  expression(extract.operand(0), Precedence::Postfix);
  Id type = m.typeOf(extract.operand(0));
  for (uint32_t index : extract.literals()) {
    member({}, type, index);
    type = partType(m, type, index);
  }
}

void Printer::construct(Id type, Ids parts, Precedence context) {
  if (isAggregate(m, type)) return aggregate(type, parts);
  bool isConstantSplat = isVector(m, type) && m[parts[0]].op == Op::Constant &&
                         size_t(std::count(parts.begin(), parts.end(), parts[0])) == parts.size();
  if (isConstantSplat) return expand(syntax_.spellings[Op::Splat].text, type, parts, context);
  typeName(type);
  out << '(';
  list(parts);
  out << ')';
}

}  // namespace sheen
