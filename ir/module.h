#pragma once

#include <memory>

#include "ir/grammar/grammar.h"
#include "ir/inst.h"
#include "ir/strings.h"

namespace sheen {

struct ArchiveReader;
struct ArchiveWriter;

struct SourcePosition {
  Name file;
  uint32_t line = 0;
  uint32_t column = 0;
  // Nodes of debug information (see debug.h), where the module has it.
  Id span;  // the DebugLine
  Id scope;
  Id inlinedAt;
};

struct DebugInfo {
  Id set;  // the import of NonSemantic.Shader.DebugInfo.100, or none
  std::vector<Id> nodes;
  std::vector<Id> sources;  // Source and SourceContinued instructions
  bool writesLines = false;
};

// How freely floats may be rewritten, from the strictest.
enum class FloatRules : uint8_t {
  RoundsTowardsZero,  // nothing is folded
  Invariant,          // what a device only approximates is not folded, since another shader may leave it to the device
  Vulkan,
  Fast,  // NaN, infinity and the sign of zero do not matter, and constants may be regrouped
};

// What a module declares besides its instructions.
struct ModuleHeader {
  uint32_t spirvVersion = spv::version(1, 3);
  spv::AddressingModel addressing = spv::AddressingModel::Logical;
  spv::MemoryModel memoryModel = spv::MemoryModel::GLSL450;
  std::vector<spv::Capability> capabilities;
  std::vector<Name> extensions;
};

// A shader in sheen's IR. Types and constants are in no list: they exist for whoever refers to them.
class Module {
 public:
  ModuleHeader header;
  Strings strings;
  DebugInfo debug;
  FloatRules floatRules = FloatRules::Invariant;
  std::vector<Id> entryPoints;
  std::vector<Id> globals;  // variables and specialisation constants, used or not
  std::vector<Id> functions;

  Module() : Module(0) {}
  explicit Module(size_t expectedInstructions);
  Module(const Module& other);
  Module(Module&&) = default;
  Module& operator=(const Module&) = delete;
  Module& operator=(Module&&) = default;
  ~Module() = default;

  Inst& operator[](Id id) { return *places_[id.index]; }
  const Inst& operator[](Id id) const { return *places_[id.index]; }
  Id typeOf(Id value) const { return (*this)[value].type; }
  std::string_view nameOf(Id id) const { return strings[(*this)[id].name]; }

  // One more than the highest id: the size for a side table.
  uint32_t idBound() const { return idBound_; }
  // Changes whenever an instruction is added, moved, removed or reshaped.
  uint32_t revision() const { return revision_; }
  // False only if no instruction has ever had this op, which lets a pass skip the module.
  bool mayHave(Op op) const { return seenOps_[size_t(op)]; }
  bool mayHaveAny(List<Op> ops) const;
  // The lowest id above `after` that has this op, or none. See presence.h.
  Id nextWith(Op op, Id after = {}) const;

  // A new instruction, in no list.
  Id create(Op op, Id type = {}, Ids operands = {}, Words literals = {});
  // The same with everything but the original's place and children.
  Id duplicate(Id original);
  // The one type or constant with these contents.
  Id intern(Op op, Id type = {}, Ids operands = {}, Words literals = {});
  // Gives an instruction new contents, which may overlap the old. Its users and its place stay.
  void reshape(Id id, Op op, Ids operands, Words literals = {});
  void setOperands(Id id, Ids operands) { reshape(id, (*this)[id].op, operands, (*this)[id].literals()); }

  // Lists: the blocks of a function, the instructions of a block.
  class Children;
  Children children(Id parent) const;
  Id first(Id parent) const { return (*this)[parent].firstChild; }
  Id last(Id parent) const { return (*this)[first(parent)].previous_; }
  Id previous(Id id) const { return first((*this)[id].parent) == id ? Id{} : (*this)[id].previous_; }
  // Inserts at the end if `before` is none.
  void insert(Id parent, Id before, Id id);
  void insertBefore(Id before, Id id) { insert((*this)[before].parent, before, id); }
  void append(Id parent, Id id) { insert(parent, {}, id); }
  void unlink(Id id);

  // There are no use lists. A replaced value forwards to its replacement, which takes its name if it has none, and
  // users catch up when they are resolved. A pass leaves no unresolved operand behind.
  void replace(Id value, Id replacement);
  Id resolve(Id id) { return (*this)[id].op == Op::Alias ? resolveAlias(id) : id; }
  void resolveOperands(Inst& inst) {
    for (Id& operand : inst.operands()) {
      if ((*this)[operand].op == Op::Alias) operand = resolveAlias(operand);
    }
  }
  void resolveFunction(Id function);

  // Everything, exactly. Only the same build can read it back.
  void save(ArchiveWriter& archive) const;
  static Module restore(ArchiveReader& archive);

  Location addLocation(SourcePosition position);
  SourcePosition position(Location location) const;

 private:
  struct Chunk {
    RawBlock storage;
    std::span<Inst> room;
  };
  struct Spill {
    Id owner;
    std::vector<Id> words;
  };

  template <class Archive, class Self>
  static void transferTables(Archive& archive, Self& m);
  void addChunk(size_t size);
  void fill(Id id, Inst& inst, Ids operands, Words literals);
  Id* spill(Id id, Inst& inst, size_t count);
  Id resolveAlias(Id alias);

  Table<Inst*> places_;    // by id, for all the room that there is
  Table<uint8_t> opTags_;  // likewise: the low byte of each op, to search through
  std::vector<Chunk> chunks_;
  std::vector<Spill> spills_;
  uint32_t idBound_ = 0;
  uint32_t revision_ = 0;
  HashIndex interned_;
  std::array<bool, kOpCount> seenOps_{};
  Table<SourcePosition> positions_;
};

// A range over a list. The current item may be unlinked, and whatever is inserted beside it is not visited.
class Module::Children {
 public:
  Children(const Module& module, Id first) : module_(&module), current_(first), next_(module[first].next) {}

  Children begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  bool operator==(std::nullptr_t) const { return !current_; }
  Id operator*() const { return current_; }
  void operator++() {
    current_ = next_;
    next_ = (*module_)[current_].next;
  }

 private:
  const Module* module_;
  Id current_;
  Id next_;
};

inline Module::Children Module::children(Id parent) const { return {*this, first(parent)}; }

template <class Visit>
void forEachInstruction(const Module& module, Id function, Visit visit) {
  for (Id block : module.children(function)) {
    for (Id id : module.children(block)) visit(id);
  }
}

template <class Visit>
void forEachInstruction(const Module& module, Visit visit) {
  for (Id function : module.functions) forEachInstruction(module, function, visit);
}

}  // namespace sheen
