#include "ir/module.h"

#include "ir/error.h"
#include "ir/limits.h"

namespace sheen {
namespace {

uint32_t hashOf(Op op, Id type, Ids operands, Words literals) {
  uint32_t hash = mixHash(uint32_t(op), type.index);
  for (Id operand : operands) hash = mixHash(hash, operand.index);
  for (uint32_t literal : literals) hash = mixHash(hash, literal);
  return hash;
}

template <class T>
bool same(List<T> a, List<T> b) {
  return std::ranges::mismatch(a, b).in1 == a.end() && a.size() == b.size();  // too short to be worth a memcmp
}

bool holdsHandle(const Module& module, Op op, Ids operands) {
  switch (op) {
    case Op::TypeImage:
    case Op::TypeSampler:
    case Op::TypeSampledImage:
    case Op::TypeAccelerationStructureKHR: return true;
    case Op::TypeArray:
    case Op::TypeRuntimeArray: return module[operands[0]].has(Flag::HoldsHandle);
    default: return false;
  }
}

}  // namespace

// Id 0 is a Nop that nothing writes to, so that reading through a missing id is harmless.
Module::Module(size_t expectedInstructions) {
  // Past a few thousand, a module is mostly code, and the guess would waste more than growing does.
  size_t expectedEntries = std::min<size_t>(expectedInstructions / 4, 2048);
  strings.reserve(expectedEntries);
  interned_.reserve(expectedEntries);
  addChunk(expectedInstructions);
  create(Op::Nop);
}

Module::Module(const Module& other)
    : header(other.header),
      strings(other.strings),
      debug(other.debug),
      floatRules(other.floatRules),
      entryPoints(other.entryPoints),
      globals(other.globals),
      functions(other.functions),
      spills_(other.spills_),
      idBound_(other.idBound_),
      interned_(other.interned_),
      seenOps_(other.seenOps_),
      positions_(other.positions_) {
  addChunk(idBound_ + idBound_ / 8);  // a copy is made to be lowered
  std::memcpy(opTags_.data(), other.opTags_.data(), idBound_);
  for (size_t copied = 0; const Chunk& chunk : other.chunks_) {
    size_t count = std::min(chunk.room.size(), idBound_ - copied);
    std::memcpy(places_[0] + copied, chunk.room.data(), count * sizeof(Inst));
    copied += count;
  }
  for (Spill& spill : spills_) {  // an owner's latest spill comes last
    Id* words = spill.words.data();
    Inst& owner = (*this)[spill.owner];
    if (owner.isSpilled()) std::memcpy(static_cast<void*>(owner.words_), &words, sizeof(void*));
  }
}

void Module::addChunk(size_t size) {
  constexpr size_t kSpareRoom = 64;
  size_t start = places_.size();
  size = std::min(size + kSpareRoom, limits::kInstructions - start);
  if (size == 0) fail("the shader grows past the limit of {} instructions", limits::kInstructions);
  // Aligned by hand, since allocators are slow to do it, so that no instruction lies across two cache lines.
  size_t bytes = (size + 1) * sizeof(Inst);
  RawBlock storage(bytes);
  void* aligned = storage.data();
  auto* room = static_cast<Inst*>(std::align(sizeof(Inst), size * sizeof(Inst), aligned, bytes));
  chunks_.push_back({std::move(storage), {room, size}});
  places_.resize(start + size);
  opTags_.resize(start + size);
  for (Inst*& place : std::span(places_).subspan(start)) place = room++;
}

bool Module::mayHaveAny(List<Op> ops) const {
  return std::any_of(ops.begin(), ops.end(), [&](Op op) { return mayHave(op); });
}

Id Module::nextWith(Op op, Id after) const {
  const uint8_t* tags = opTags_.data();
  for (uint32_t from = after.index + 1; mayHave(op) && from < idBound_; ++from) {
    const auto* found = static_cast<const uint8_t*>(std::memchr(tags + from, uint8_t(op), idBound_ - from));
    if (found == nullptr) break;
    from = uint32_t(found - tags);
    if ((*this)[Id{from}].op == op) return {from};
  }
  return {};
}

// It copies from the first word to the last, which matters if the new contents lie inside the instruction.
inline void Module::fill(Id id, Inst& inst, Ids operands, Words literals) {
  size_t count = operands.size() + literals.size();
  Id* words = count > Inst::kInlineWords ? spill(id, inst, count) : inst.words_;
  for (Id operand : operands) *words++ = operand;
  for (uint32_t literal : literals) *words++ = Id{literal};
  inst.operandCount_ = uint16_t(operands.size());
  inst.wordCount_ = uint16_t(count);
  seenOps_[size_t(inst.op)] = true;
  opTags_[id.index] = uint8_t(inst.op);
}

Id* Module::spill(Id id, Inst& inst, size_t count) {
  if (count > limits::kOperands) fail("an instruction has more than {} operands", limits::kOperands);
  Id* words = spills_.emplace_back(Spill{id, std::vector<Id>(count)}).words.data();
  std::memcpy(static_cast<void*>(inst.words_), &words, sizeof(void*));
  return words;
}

Id Module::create(Op op, Id type, Ids operands, Words literals) {
  if (idBound_ == places_.size()) [[unlikely]] {
    addChunk(idBound_ / 4);
  }
  Id id{idBound_++};
  Inst& inst = *new (&(*this)[id]) Inst;
  inst.op = op;
  inst.type = type;
  fill(id, inst, operands, literals);
  return id;
}

Id Module::duplicate(Id original) {
  const Inst& source = (*this)[original];
  Id id = create(source.op, source.type, source.operands(), source.literals());
  Inst& copy = (*this)[id];
  copy.flags = source.flags;
  copy.name = source.name;
  copy.location = source.location;
  copy.decorations = source.decorations;
  return id;
}

Id Module::intern(Op op, Id type, Ids operands, Words literals) {
  uint32_t hash = hashOf(op, type, operands, literals);
  Id id{interned_.find(hash, [&](uint32_t index) {
    const Inst& known = (*this)[Id{index}];
    return known.op == op && known.type == type && same(known.operands(), operands) && same(known.literals(), literals);
  })};
  if (id) return id;
  id = create(op, type, operands, literals);
  if (holdsHandle(*this, op, operands)) (*this)[id].flags = Flag::HoldsHandle;
  interned_.insert(hash, id.index);
  return id;
}

void Module::reshape(Id id, Op op, Ids operands, Words literals) {
  Inst& inst = (*this)[id];
  ++revision_;
  inst.op = op;
  bool onlyMovesDown = literals.empty() || operands.size() <= inst.operandCount();
  if (onlyMovesDown && operands.size() + literals.size() <= Inst::kInlineWords)
    return fill(id, inst, operands, literals);
  Inst changed = inst;
  fill(id, changed, operands, literals);
  inst = changed;
}

void Module::insert(Id parent, Id before, Id id) {
  Inst& inst = (*this)[id];
  Id& head = (*this)[parent].firstChild;
  ++revision_;
  inst.parent = parent;
  inst.next = before;
  if (!head) {
    head = inst.previous_ = id;
    return;
  }
  Inst& follower = (*this)[before ? before : head];
  inst.previous_ = follower.previous_;
  follower.previous_ = id;
  (before == head ? head : (*this)[inst.previous_].next) = id;
}

void Module::unlink(Id id) {
  Inst& inst = (*this)[id];
  Id& head = (*this)[inst.parent].firstChild;
  (*this)[inst.next ? inst.next : head].previous_ = inst.previous_;
  (head == id ? head : (*this)[inst.previous_].next) = inst.next;
  inst.parent = {};
  ++revision_;
}

void Module::replace(Id value, Id replacement) {
  Inst& old = (*this)[value];
  Inst& heir = (*this)[replacement];
  if (!heir.name && heir.parent) heir.name = old.name;
  if (old.parent && old.op != Op::FunctionParameter) unlink(value);
  old.op = Op::Alias;
  old.operandCount_ = old.wordCount_ = 1;
  old.words_[0] = replacement;
}

Id Module::resolveAlias(Id alias) {
  Id value = alias;
  while ((*this)[value].op == Op::Alias) value = (*this)[value].words_[0];
  while (alias != value) alias = std::exchange((*this)[alias].words_[0], value);
  return value;
}

void Module::resolveFunction(Id function) {
  forEachInstruction(*this, function, [&](Id id) { resolveOperands((*this)[id]); });
}

Location Module::addLocation(SourcePosition position) {
  positions_.push_back(position);
  return {uint32_t(positions_.size())};
}

SourcePosition Module::position(Location location) const {
  return location ? positions_[location.index - 1] : SourcePosition{};
}

}  // namespace sheen
