#pragma once

#include "compiler/read/instruction.h"
#include "ir/module.h"

namespace sheen::read {

// What each SPIR-V id stands for. Names and decorations come before their targets, so they wait here too.
class IdTable {
 public:
  struct Entry {
    Id value;
    Name name;
    uint32_t annotations = 0;  // the latest one, counting from 1
    uint32_t number = 0;       // for a type, how deeply it nests; for a label, its place in the function
  };

  IdTable(Module& module, uint32_t bound);

  Entry& operator[](uint32_t id) {
    if (id == 0 || id >= entries_.size()) [[unlikely]] {
      malformed("id {} is outside the module's bound", id);
    }
    return entries_[id];
  }

  Id value(uint32_t id) {
    Id found = (*this)[id].value;
    if (!found) [[unlikely]] {
      malformed("id {} is used before it is defined", id);
    }
    return found;
  }

  Id type(uint32_t id) {
    Id found = value(id);
    if (!spv::declaresType(m[found].op)) [[unlikely]] {
      malformed("id {} is not a type", id);
    }
    return found;
  }

  // A function, which may be defined later.
  Id function(uint32_t id);

  // For a value that other ids may stand for as well, and which so takes no name or decoration.
  void share(uint32_t id, Id value) {
    Entry& entry = (*this)[id];
    if (entry.value) [[unlikely]] {
      malformed("id {} is defined twice", id);
    }
    entry.value = value;
  }

  void define(uint32_t id, Id value) {
    share(id, value);
    applyAnnotations(id);
  }

  // Takes OpMemberName and all the decoration instructions.
  void annotate(Instruction instruction);
  void applyAnnotations(uint32_t id) {
    const Entry& entry = entries_[id];
    m[entry.value].name = entry.name;
    for (uint32_t at = entry.annotations; at != 0; at = annotations_[at - 1].earlier)
      apply(annotations_[at - 1], entry.value);
  }
  // The words after the kind, if the id has this decoration.
  std::optional<Words> findDecoration(uint32_t id, spv::Decoration kind);
  // Going by the Coherent and Volatile decorations so far.
  bool hasCoherentMemory() const { return hasCoherentMemory_; }
  bool hasCoherentMember(Id structure) const { return isCoherent_.get(structure); }
  // Gives DecorateId its operands, which may be defined after its target.
  void finish();

 private:
  static constexpr uint32_t kWholeTarget = 0xffffffff;

  struct Annotation {
    Instruction words;  // from the decoration's kind, or the name, on
    uint32_t member;
    uint32_t earlier;
  };

  void add(uint32_t target, uint32_t member, Instruction words);
  void apply(const Annotation& annotation, Id target);

  Module& m;
  Table<Entry> entries_;
  Table<Annotation> annotations_;
  std::vector<std::pair<Id, Instruction>> decorationsWithIds_;
  IdMap<bool> isCoherent_;
  bool hasCoherentMemory_ = false;
  bool hasGroups_ = false;
};

}  // namespace sheen::read
