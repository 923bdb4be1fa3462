#include "ir/archive.h"
#include "ir/module.h"

namespace sheen {

// The bindings stop compiling when one of these structs gains a field.
template <class Archive, class Self>
void Module::transferTables(Archive& archive, Self& m) {
  auto& [spirvVersion, addressing, memoryModel, capabilities, extensions] = m.header;
  auto& [set, nodes, sources, writesLines] = m.debug;
  archive(spirvVersion, addressing, memoryModel, capabilities, extensions, set, nodes, sources, writesLines);
  archive(m.floatRules, m.entryPoints, m.globals, m.functions, m.seenOps_, m.positions_);
  HashIndex::transfer(archive, m.interned_);
}

void Module::save(ArchiveWriter& archive) const {
  transferTables(archive, *this);
  std::vector<std::string> texts;
  for (uint32_t index = 1; index < strings.size(); ++index) texts.emplace_back(strings[Name{index}]);
  archive.each(texts, [&](std::string& text) { archive(text); });
  archive(idBound_);
  for (uint32_t index = 1; index < idBound_; ++index) {
    const Inst& inst = (*this)[Id{index}];
    archive(inst);
    if (inst.isSpilled()) archive.raw(inst.words(), (inst.operandCount() + inst.literalCount()) * sizeof(Id));
  }
}

Module Module::restore(ArchiveReader& archive) {
  Module m;
  transferTables(archive, m);
  std::vector<std::string> texts;
  archive.each(texts, [&](std::string& text) {
    archive(text);
    m.strings.intern(text);
  });
  uint32_t bound = 0;
  archive(bound);
  while (m.idBound_ < bound) {
    Id id = m.create(Op::Nop);
    Inst& inst = m[id];
    archive(inst);
    m.opTags_[id.index] = uint8_t(inst.op);
    size_t count = inst.operandCount() + inst.literalCount();
    if (inst.isSpilled()) archive.raw(m.spill(id, inst, count), count * sizeof(Id));
  }
  return m;
}

}  // namespace sheen
