#pragma once

#include "ir/module.h"

namespace sheen {

// Collects the types, constants and global variables that a module uses, each after those it is made of.
// The one exception breaks cycles: a physical pointer may come before the struct it points to.
class DeclarationOrder {
 public:
  explicit DeclarationOrder(const Module& module) : m(module), seen_(module.idBound()) { seen_[Id{}] = true; }

  // Ignores functions and what is inside them.
  void add(Id id) {
    if (!seen_.get(id) && !m[id].parent && m[id].op != Op::Function) addNew(id);
  }
  // Everything that the module lists, and all that its functions use.
  void addModule();

  const std::vector<Id>& list() const { return order_; }

 private:
  void addNew(Id id);
  void visit(Id root);

  const Module& m;
  IdMap<bool> seen_;
  std::vector<Id> order_;
  std::vector<Id> postponed_;
  std::vector<std::pair<Id, bool>> stack_;
};

}  // namespace sheen
