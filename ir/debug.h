// NonSemantic.Shader.DebugInfo.100, in three parts, none of which can change the code:
//
// - Its types, functions, scopes and variables are nodes: ExtInsts outside any block, listed in Module::debug.
// - Lines, scopes and inlined-at chains are in each instruction's location.
// - DebugDeclare and DebugValue are records in a block. Their operands are a variable's node, an expression's node and
//   any indices. Their subject is a literal, so it is not a use: if it goes, the variable shows as undefined.
#pragma once

#include "ir/builder.h"
#include "ir/lists.h"

namespace sheen {

constexpr std::string_view kDebugInfoSet = "NonSemantic.Shader.DebugInfo.100";

enum class DebugOp : uint32_t {
  None = 0,
  GlobalVariable = 18,
  Scope = 23,
  NoScope = 24,
  InlinedAt = 25,
  LocalVariable = 26,
  Declare = 28,
  Value = 29,
  Expression = 31,
  Source = 35,
  FunctionDefinition = 101,
  Line = 103,
  NoLine = 104,
};

inline bool isDebugNode(const Module& m, Id id, DebugOp op) {
  return m[id].op == Op::ExtInst && m[id].operand(0) == m.debug.set && m[id].literal(0) == uint32_t(op);
}
// Without the instruction set.
inline Ids debugOperands(const Module& m, Id node) { return m[node].operands().subspan(1); }
Id internDebugNode(Module& m, DebugOp op, Ids operands = {});

// Of a DebugGlobalVariable.
constexpr size_t kDescribedVariable = 7;

inline Id subjectOf(Module& m, Id record) { return m.resolve(Id{m[record].literal(0)}); }
inline void setSubject(Inst& record, Id subject) { record.literals()[0] = subject.index; }

// For passes that take variables out of memory.
class DeclaredVariables {
 public:
  // Takes any instruction, and notes it if it is a DebugDeclare.
  void note(Module& m, Id id) {
    if (m[id].op == Op::DebugDeclare) lists_.push(records_[subjectOf(m, id)], id.index);
  }
  // Records that the variable holds this value from the builder's place on.
  void describe(Builder& b, Id variable, Id value) const;

 private:
  IdMap<uint32_t> records_;
  Lists lists_;
};

// Gives each location from `first`, a block, to the end of its function the call as its outermost inlined-at.
void markInlinedAt(Module& m, Id first, Id call);

// Declares, at the builder's place, the globals that have become local variables of `function`.
void declareLocalisedGlobals(Builder& b, Id function);

// Leaves the lines, which diagnostics need.
void dropDebugInfo(Module& m);

}  // namespace sheen
