#pragma once

#include "ir/module.h"

namespace sheen {

// The functions that `roots` reach, each after all that it calls. Refuses recursion.
std::vector<Id> calleesFirst(const Module& m, Ids roots);

// Those of the entry points or, in a module without any, those that nothing calls.
std::vector<Id> uncalledFunctions(const Module& m);

// Leaves in the module the functions that its entry points reach, callees first. Every pass may rely on that order.
void orderFunctions(Module& m);

// By function. An entry point counts as a caller.
IdMap<uint32_t> countCallers(const Module& m);

inline Id calleeOf(const Inst& call) { return call.operand(0); }
inline Ids callArguments(const Inst& call) { return call.operands().subspan(1); }

// What calling a function does, seen from outside: its own variables do not count.
struct FunctionEffects {
  bool writes = false;
  bool reads = false;      // memory that can change
  bool converges = false;  // holds a derivative, a subgroup op or a barrier
  bool kills = false;
};

IdMap<FunctionEffects> findFunctionEffects(const Module& m);

}  // namespace sheen
