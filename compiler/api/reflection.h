#pragma once

#include <sheen/sheen.h>

#include <list>

#include "compiler/target.h"
#include "emit/report.h"
#include "ir/module.h"

namespace sheen::api {

// Owns the C structs that describe a module. It does not move, since they point at each other.
class Reflection {
 public:
  Reflection() = default;
  Reflection(const Reflection&) = delete;
  Reflection& operator=(const Reflection&) = delete;
  ~Reflection() = default;

  void describeConstants(const Module& m);
  // Everything, from the module as it is before a target lowers it.
  void describe(const Module& m);
  void addSlots(Target target, const EmitReport& report);

  const sheen_reflection& view() const { return view_; }

 private:
  const char* keep(std::string_view text) { return texts_.emplace_back(text).c_str(); }
  const sheen_type* typeOf(const Module& m, Id type);
  void fillType(const Module& m, Id type, sheen_type& made);
  void fillMembers(const Module& m, Id type, sheen_type& made);
  void addEntryPoint(const Module& m, Id entryPoint);
  void addVarying(const Module& m, Id variable, bool isUsed);
  void addResource(const Module& m, Id variable, bool isUsed);
  sheen_slot slotOf(const NamedSlot& named);

  sheen_reflection view_{};
  std::list<std::string> texts_;
  std::list<sheen_type> types_;
  IdMap<sheen_type*> knownTypes_;
  std::vector<std::pair<sheen_type*, Id>> unfollowedPointers_;
  std::list<std::vector<sheen_member>> members_;
  std::list<std::vector<sheen_slot>> slots_;
  std::vector<sheen_entry_point> entryPoints_;
  std::vector<sheen_varying> inputs_;
  std::vector<sheen_varying> outputs_;
  std::vector<sheen_resource> resources_;
  IdMap<size_t> resourceNumbers_;  // by variable, counting from 1
  std::vector<sheen_constant> constants_;
  std::vector<sheen_host_value> hostValues_;
  std::vector<const char*> compilerFlags_;
};

// What `spirv-cross --reflect` has, under the same keys, and the rest beside it.
std::string toJson(const sheen_reflection& reflection);

}  // namespace sheen::api
