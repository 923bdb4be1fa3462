#include "ir/analysis/loop_indexing.h"

#include <map>

#include "ir/analysis/memory.h"
#include "ir/constants.h"
#include "ir/image.h"

namespace sheen {
namespace {

constexpr size_t kLargestIndexExpression = 48;

// Adds the loops whose parameters the value is made of. Returns whether it is made of those and constants alone.
bool traceToCounters(const Module& m, const Cfg& cfg, Id value, std::vector<Id>& loops) {
  std::vector<Id> parts{value};
  auto add = [&](Id part) { contains(parts, part) ? void() : parts.push_back(part); };
  for (size_t at = 0; at < parts.size(); ++at) {
    const Inst& inst = m[parts[at]];
    if (isConstant(m, parts[at])) continue;
    if (!inst.parent || parts.size() > kLargestIndexExpression) return false;
    if (inst.op == Op::FunctionParameter) {
      Ids parameters = parametersOf(m, inst.parent);
      auto index = size_t(std::find(parameters.begin(), parameters.end(), parts[at]) - parameters.begin());
      Ids sources = cfg.predecessors(inst.parent);
      if (sources.empty() || sources.size() > kLargestIndexExpression) return false;
      for (Id source : sources) add(argumentsOf(m[terminatorOf(m, source)])[index]);
      if (cfg.isHeader(inst.parent) && !contains(loops, cfg[inst.parent].owner))
        loops.push_back(cfg[inst.parent].owner);
    } else if (inst.op != Op::Variable) {  // which may be a table
      bool readsTable = inst.op == Op::Load && isLocalVariable(m, rootOf(m, inst.operand(0)));
      if (traits(inst.op).effect != Effect::None && !readsTable) return false;
      for (Id operand : inst.operands()) add(operand);
    }
  }
  return true;
}

struct Array {
  std::vector<Id> loops;
  bool staysInMemory = false;
  bool isTable = true;
};

}  // namespace

Id findOperandThatMustBeConstant(const Module& m, const Inst& inst) {
  auto ifComputed = [&](Id operand) { return m[operand].parent ? operand : Id{}; };
  if (inst.op == Op::GroupNonUniformQuadBroadcast && m.header.spirvVersion < spv::version(1, 5)) {
    return ifComputed(inst.operand(2));
  }
  if (!isImageAccess(inst.op) || inst.operandCount() == 2) return {};
  ImageAccess access = imageAccess(m, inst);
  return ifComputed(access.kind == ImageAccess::Kind::Gather ? access.offsets : access.offset);
}

LoopIndexing findLoopIndexing(const Module& m, const Cfg& cfg) {
  LoopIndexing found;
  std::map<uint32_t, Array> arrays;  // few, so not a side table
  forEachInstruction(m, m[cfg.blocks()[0].id].parent, [&](Id id) {
    const Inst& inst = m[id];
    if (traits(inst.op).fold || inst.op == Op::Load) return;
    if (Id operand = findOperandThatMustBeConstant(m, inst)) traceToCounters(m, cfg, operand, found.required);
    for (Id operand : inst.operands()) {
      Id root = rootOf(m, operand);
      if (!isLocalVariable(m, root)) continue;
      Array& array = arrays[root.index];
      if (inst.op != Op::AccessChain) {
        array.staysInMemory |= inst.op != Op::Store;
        array.isTable &= inst.op == Op::Store && isConstant(m, inst.operand(1)) && operand == root;
        continue;
      }
      std::vector<Id>& loops = holdsHandle(m, storedType(m, root)) ? found.required : array.loops;
      for (Id index : inst.operands().subspan(1)) array.staysInMemory |= !traceToCounters(m, cfg, index, loops);
    }
  });
  for (auto& [variable, array] : arrays) {
    if (!array.staysInMemory && !array.isTable) found.byArray.push_back(std::move(array.loops));
  }
  return found;
}

}  // namespace sheen
