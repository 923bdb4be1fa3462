#include "ir/edit/clone.h"

#include "ir/debug.h"
#include "ir/edit/blocks.h"

namespace sheen {

void Cloner::substitute(Id original, Id replacement) {
  copies_[original] = replacement;
  originals_.push_back(original);
}

Id Cloner::cloneBlockHead(Id block) {
  Id copy = m.create(Op::Block);
  m[copy].flags = m[block].flags;
  substitute(block, copy);
  std::vector<Id> parameters;
  for (Id parameter : parametersOf(m, block)) {
    if (copies_.get(parameter)) continue;
    parameters.push_back(m.duplicate(parameter));
    substitute(parameter, parameters.back());
  }
  setParameters(m, copy, parameters);
  return copy;
}

Id Cloner::cloneBlocks(Id first, Id end, Id function, Id before, std::span<Id> followed) {
  blocks_.clear();
  for (Id block = first; block != end; block = m[block].next) blocks_.push_back(block);
  for (Id block : blocks_) m.insert(function, before, cloneBlockHead(block));

  for (Id block : blocks_) {
    for (Id id : m.children(block)) {
      Id copy = m.duplicate(id);
      for (Id& operand : m[copy].operands()) {
        operand = m.resolve(operand);
        if (Id replacement = copies_.get(operand)) operand = replacement;
      }
      Id subject = isDebugRecord(m[id].op) ? copies_.get(subjectOf(m, id)) : Id{};
      if (subject) setSubject(m[copy], subject);
      m.append(copies_.get(block), copy);
      substitute(id, copy);
    }
  }

  Id entry = copies_.get(first);
  for (Id& id : followed) id = copies_.get(id);
  while (!originals_.empty()) copies_[popBack(originals_)] = {};
  return entry;
}

}  // namespace sheen
