#pragma once

#include "emit/code_observer.h"
#include "emit/text/names.h"
#include "emit/text/syntax.h"
#include "ir/analysis/declaration_order.h"
#include "restructure/structure.h"

namespace sheen {

// Prints what C-like languages have in common: statements, expressions, literals and names. A language derives from
// this for its types and declarations, fixes the names that it dictates, and then calls nameDeclarations().
//
// It only reads the module, and writes each character once. Whatever needs a temporary, a helper or a new type has
// been done by a lowering pass.
class Printer {
 public:
  Printer(const Printer&) = delete;
  Printer& operator=(const Printer&) = delete;
  virtual ~Printer() = default;

  // After printing: the variable's name, or its block's if it has none in the output.
  std::string resourceName(Id variable);

  CodeObserver* observer = nullptr;

 protected:
  Printer(const Module& module, const Structure& structure, const Syntax& syntax);

  // What a language must say.
  virtual void typeName(Id type) = 0;
  // A struct or array value. Its parts are printed with list().
  virtual void aggregate(Id type, Ids parts) = 0;
  // A zero of a struct or array type, which is asked for only where hasZero() or the IR has one. A language that
  // splats with a cast is asked for vectors and matrices too.
  virtual void zeroAggregate(Id type) = 0;
  virtual void parameter(Id parameter) = 0;

  // What it may change.
  // `float name[3]`.
  virtual void declarator(Id type, Id named);
  // A local variable or temporary, up to its initialiser.
  virtual void localDeclarator(Id type, Id named) { declarator(type, named); }
  // Whether a declaration of this type can start at zero.
  virtual bool hasZero(Id type);
  // Up to the opening brace.
  virtual void functionHead(Id function);
  // Statements that come first in a function.
  virtual void prologue(Id /*function*/) {}
  // An attribute, with a space after it, for the control mask of an If, Switch or Loop.
  virtual void hint(const Inst& /*construct*/) {}

  // What it can call.
  // Names structs and their members, then globals and functions.
  void nameDeclarations();
  // Refuses a name other than `usual` that is no free identifier.
  void nameEntryPoint(Id function, std::string_view chosen, std::string_view usual);
  void name(Id id) { names.print(out, id); }
  // In parentheses, if it binds less tightly than `context`.
  void expression(Id value, Precedence context = Precedence::Conditional);
  // What a named value is, rather than its name: for the declaration of a constant.
  void definition(Id value, Precedence context = Precedence::Conditional);
  void list(Ids values);
  void zero(Id type);
  void literal(Id scalarType, uint64_t bits, Precedence context = Precedence::Conditional);
  // `[3][N]`, or nothing.
  void arraySuffix(Id type);
  void parameterList(Id function);
  void function(Id function);
  // Indents, ready for a line.
  TextBuffer& line();
  void openBrace();
  void closeBrace(std::string_view after = "\n");
  // Ends what is there with one blank line.
  void paragraph();
  [[noreturn]] void refuse(Id culprit, std::string_view feature) const;

  const Module& m;
  TextBuffer out;
  Names names;
  // All that the module uses, each after what it is made of.
  DeclarationOrder declarations;
  // Whether #line may name a file.
  bool linesNameFiles = true;

 private:
  class Parentheses;

  void reach(Id id) const {
    if (observer != nullptr) observer->reach(m, id, out.view().size());
  }

  // statements.cpp
  void regions(RegionId first);
  void body(RegionId first);
  void block(Id block);
  void declareBefore(Id statement);
  void markLine(Id statement);
  void statement(Id id);
  void store(const Inst& store);
  void condition(Id value, bool negated);
  void ifChain(const Region& region);
  void loop(const Region& region);
  void choice(const Region& region);
  RegionId onlyRegion(RegionId first) const;
  bool isSilent(const Region& region) const;

  // expressions.cpp
  bool isSpelledOut(Id value) const;
  bool isSameAddress(Id a, Id b) const;
  void spell(Id id, Precedence context);
  void infixOperation(const Inst& inst, std::string_view text, Precedence precedence, Precedence context);
  void expand(std::string_view pattern, Id type, Ids operands, Precedence context);
  void accessChain(const Inst& chain);
  void extract(const Inst& extract);
  void member(Id owner, Id type, uint32_t index);
  void construct(Id type, Ids parts, Precedence context);

  // literals.cpp
  void floatLiteral(uint32_t width, uint64_t bits, Precedence context);
  void literalInForm(const LiteralForms& forms, uint32_t width, std::string_view digits, Precedence context);

  const Structure& structure_;
  const Syntax& syntax_;
  uint32_t depth_ = 0;
  Id statement_;
  // What the latest #line said, and where the text after it begins.
  SourcePosition marked_;
  size_t markedAt_ = 0;
};

// Prints a pair of parentheses around its own lifetime, if they are needed.
class Printer::Parentheses {
 public:
  Parentheses(TextBuffer& out, bool needed) : out_(needed ? &(out << '(') : nullptr) {}
  Parentheses(const Parentheses&) = delete;
  Parentheses& operator=(const Parentheses&) = delete;
  ~Parentheses() {
    if (out_) *out_ << ')';
  }

 private:
  TextBuffer* out_;
};

}  // namespace sheen
