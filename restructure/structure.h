// A module's functions as a C-like language needs them: trees of statements, with every name declared where all its
// uses can see it.
#pragma once

#include "ir/module.h"

namespace sheen {

using RegionId = Index<struct RegionTag>;

struct Region {
  enum class Kind : uint8_t { Simple, If, Loop, Once, Switch, Case, Break, Continue };

  Kind kind = Kind::Simple;
  // If and Loop: the condition is to be negated.
  bool negated = false;
  // Break and Continue: control goes there anyway, so nothing is printed.
  bool implicit = false;
  bool isDefault = false;  // Case
  // Simple: a block, whose terminator is a statement too if it leaves the function. Otherwise the terminator that the
  // region stands for.
  Id inst;
  RegionId next;
  RegionId body;       // for a Switch, its Cases in the order that falling through needs
  RegionId otherwise;  // If
  // Loop: for (start; test; step), which are a Store, the If that holds the condition, and a block. Any may be none.
  Id start;
  Id test;
  Id step;
  // Case: a range of Structure::caseValues.
  uint32_t firstValue = 0;
  uint32_t valueCount = 0;
};

enum class Placement : uint8_t {
  Folded,       // no statement of its own: spelled out inside its users, if it has any
  Statement,    // run for its effect alone
  Declaration,  // `T name = ...;`, and for a Store, the declaration of its variable
  Assignment,   // `name = ...;` to a temporary that is declared earlier
};

// What scoping had to do because a use lies outside the region of the definition.
enum class ScopeFix : uint8_t { None, Hoisted, Temporary, MovedVariable };

struct Role {
  Placement placement = Placement::Folded;
  bool startsLoop = false;  // printed in the `for` header that follows
  ScopeFix fix = ScopeFix::None;
  Id forcedBy;        // the statement with that use
  Id declaredBefore;  // for a statement or a construct's terminator: the first name that is declared just before it
  Id nextDeclared;
};

struct Structure {
  Table<Region> regions = Table<Region>(1);
  std::vector<uint64_t> caseValues;
  IdMap<RegionId> bodies;  // by function
  IdMap<Role> roles;

  Region& operator[](RegionId id) { return regions[id.index]; }
  const Region& operator[](RegionId id) const { return regions[id.index]; }
  bool isFolded(Id id) const { return roles.get(id).placement == Placement::Folded; }
};

// Runs everything in this folder. Afterwards no block but an entry has parameters, and the module is fit only to be
// printed: a variable may be used above its Variable instruction.
Structure restructure(Module& m);

}  // namespace sheen
