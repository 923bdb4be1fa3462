#include "compiler/read/id_table.h"

#include "ir/decorations.h"
#include "ir/limits.h"
#include "ir/types.h"

namespace sheen::read {
namespace {

using spv::Decoration;

Op wholeTargetForm(Op op) {
  switch (op) {
    case Op::MemberDecorate: return Op::Decorate;
    case Op::MemberDecorateString: return Op::DecorateString;
    case Op::MemberDecorateIdEXT: return Op::DecorateId;
    default: return op;
  }
}

}  // namespace

IdTable::IdTable(Module& module, uint32_t bound) : m(module) {
  if (bound > limits::kIdBound) fail("the id bound {} is past the limit of {}", bound, limits::kIdBound);
  entries_.resize(bound);
  annotations_.reserve(128);
}

Id IdTable::function(uint32_t id) {
  if (!(*this)[id].value) define(id, m.create(Op::Function, {}, {}, {0}));
  if (m[value(id)].op != Op::Function) malformed("id {} is not a function", id);
  return value(id);
}

void IdTable::add(uint32_t target, uint32_t member, Instruction words) {
  if (annotations_.size() >= limits::kInstructions) fail("more than {} decorations", limits::kInstructions);
  annotations_.push_back({words, member, (*this)[target].annotations});
  (*this)[target].annotations = uint32_t(annotations_.size());
}

void IdTable::annotate(Instruction instruction) {
  uint32_t target = instruction.word();
  if (instruction.op == Op::GroupDecorate || instruction.op == Op::GroupMemberDecorate) {
    hasGroups_ = true;
    uint32_t latest = (*this)[target].annotations;
    while (instruction.more()) {
      uint32_t receiver = instruction.word();
      uint32_t member = instruction.op == Op::GroupMemberDecorate ? instruction.word() : kWholeTarget;
      for (uint32_t at = latest; at != 0; at = annotations_[at - 1].earlier) {
        add(receiver, member, annotations_[at - 1].words);
      }
    }
    return;
  }
  bool onMember = instruction.op == Op::MemberName || wholeTargetForm(instruction.op) != instruction.op;
  uint32_t member = onMember ? instruction.word() : kWholeTarget;
  if (!instruction.more()) malformed("Op{} is too short", spv::nameOf(instruction.op));
  instruction.op = wholeTargetForm(instruction.op);
  add(target, member, instruction);
}

std::optional<Words> IdTable::findDecoration(uint32_t id, Decoration kind) {
  for (uint32_t at = (*this)[id].annotations; at != 0; at = annotations_[at - 1].earlier) {
    const Annotation& annotation = annotations_[at - 1];
    if (annotation.member == kWholeTarget && Decoration(*annotation.words.at) == kind) {
      return annotation.words.rest().subspan(1);
    }
  }
  return std::nullopt;
}

void IdTable::apply(const Annotation& annotation, Id target) {
  Instruction words = annotation.words;
  Id whole = target;
  if (annotation.member != kWholeTarget) {
    if (!isStruct(m, target) || annotation.member >= partCount(m, target)) {
      if (words.op == Op::MemberName) return;
      malformed("a decoration names a member that does not exist");
    }
    target = members(m, target)[annotation.member];
  }
  if (words.op == Op::MemberName) {
    m[target].name = m.strings.intern(words.string());
    return;
  }
  switch (Decoration(*words.at)) {
    case Decoration::RelaxedPrecision: m[target].flags.add(Flag::RelaxedPrecision); return;
    case Decoration::NoContraction: m[target].flags.add(Flag::NoContraction); return;
    case Decoration::NonUniform: m[target].flags.add(Flag::NonUniform); return;
    case Decoration::Coherent:
    case Decoration::Volatile: hasCoherentMemory_ = isCoherent_[whole] = true; break;
    case Decoration::SpecId:
      if (m[target].op != Op::SpecConstant) malformed("only a scalar constant has a SpecId");
      break;
    case Decoration::DescriptorSet:
    case Decoration::Binding:
      if (words.left > 1 && words.at[1] > limits::kBinding)
        fail("a set or binding is past the limit of {}", limits::kBinding);
      break;
    case Decoration::ArrayStride: return;
    case Decoration::BufferBlock: decorate(m, target, Decoration::Block); return;  // its pointers say StorageBuffer
    default: break;
  }
  if (!spv::enumerant(Decoration(*words.at))) malformed("unknown decoration {}", *words.at);
  if (hasGroups_ && words.op == Op::Decorate) removeDecoration(m, target, Decoration(*words.at));  // groups may overlap
  bool hasIds = words.op == Op::DecorateId;
  Id decoration = m.create(words.op, {}, {}, hasIds ? Words(words.rest().first(1)) : words.rest());
  attachDecoration(m, target, decoration);
  if (hasIds) decorationsWithIds_.emplace_back(decoration, words);
}

void IdTable::finish() {
  for (auto [decoration, words] : decorationsWithIds_) {
    std::vector<Id> operands;
    for (uint32_t id : words.rest().subspan(1)) {
      operands.push_back(value(id));
      if (m[operands.back()].parent) malformed("a decoration refers to id {}, which is inside a function", id);
    }
    m.setOperands(decoration, operands);
  }
}

}  // namespace sheen::read
