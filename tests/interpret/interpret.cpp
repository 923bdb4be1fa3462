#define SPV_ENABLE_UTILITY_CODE
#include "tests/interpret/interpret.h"

#include <algorithm>
#include <utility>

#include "tests/interpret/scalars.h"
#include "tests/interpret/values.h"

namespace sheen::test::interpreter {
namespace {

namespace khr = ::spv;
using enum khr::Op;

constexpr size_t kHeaderWords = 5;
constexpr uint32_t kWhole = UINT32_MAX;  // in place of a member's index
constexpr uint64_t kMostBlocks = 20'000'000;

// The words of a pointer's value.
enum PointerWord : uint8_t { kVariable, kOffset, kPointerWords };

uint32_t required(std::optional<uint32_t> decoration) {
  return decoration ? *decoration : throw CannotRun("this variable");
}

class Interpreter {
 public:
  Interpreter(const Words& spirv, const Workload& workload)
      : workload_(workload), values_(spirv[3]), places_(spirv[3]), memory_(spirv[3]), buffers_(spirv[3]) {
    if (!workload.isCompute() || !workload.options.specialisation.empty()) throw CannotRun("this workload");
    for (const Resource& resource : workload.resources) outputs_.push_back(resource.words);
    for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> 16) {
      Instruction instruction{.op = khr::Op(spirv[at] & 0xffff)};
      bool hasResult = false;
      bool hasType = false;
      khr::HasResultAndType(instruction.op, &hasResult, &hasType);
      const uint32_t* next = &spirv[at] + 1;
      if (hasType) instruction.type = *next++;
      if (hasResult) instruction.result = *next++;
      instruction.operands = {next, &spirv[at] + (spirv[at] >> 16)};
      read(instruction);
    }
  }

  Outputs run() {
    auto [groups, rows, layers] = workload_.options.workgroups;
    if (rows * layers != 1) throw CannotRun("a dispatch in several dimensions");
    for (thread_ = 0; thread_ < groups * groupSize_; ++thread_) {
      for (const Instruction& global : globals_) initialise(global);
      call(entryPoint_, {});
    }
    return outputs_;
  }

 private:
  std::optional<uint32_t> decoration(uint32_t id, khr::Decoration kind, uint32_t member = kWhole) const {
    auto found = decorations_.find({id, member, kind});
    return found != decorations_.end() ? std::optional(found->second) : std::nullopt;
  }

  void read(const Instruction& instruction) {
    const auto& [op, type, id, operands] = instruction;
    if (type != 0) values_.declare(id, type);
    if (op == OpFunction || !code_.empty()) {
      if (op == OpFunction || op == OpLabel) places_[id] = code_.size();
      if (op != OpLoopMerge && op != OpSelectionMerge) code_.push_back(instruction);
    } else if (op == OpEntryPoint) {
      entryPoint_ = operands[1];
    } else if (op == OpExecutionMode && operands[1] == khr::ExecutionModeLocalSize) {
      groupSize_ = operands[2];
      if (operands[3] * operands[4] != 1) throw CannotRun("a workgroup in several dimensions");
    } else if (op == OpDecorate) {
      decorations_[{operands[0], kWhole, operands[1]}] = operands.back();
    } else if (op == OpMemberDecorate) {
      decorations_[{operands[0], operands[1], operands[2]}] = operands.back();
    } else if (op >= OpTypeVoid && op <= OpTypeFunction) {
      values_.types[id] = typeFrom(instruction);
    } else if (op == OpVariable) {
      addGlobal(instruction);
    } else if (type != 0) {
      values_.compute(instruction);
    }
  }

  Type typeFrom(const Instruction& declaration) {
    const auto& [op, unused, id, operands] = declaration;
    auto repeated = [&](uint32_t count) {
      return Type{declaration.op, count * values_.types[declaration.operands[0]].size, count, declaration.operands};
    };
    switch (op) {
      case OpTypeInt:
      case OpTypeFloat: return operands[0] == 32 ? Type{op, 1} : throw CannotRun("a number that is not of 32 bits");
      case OpTypeBool: return {op, 1};
      case OpTypeVector:
      case OpTypeMatrix: return repeated(operands[1]);
      case OpTypeArray: return repeated(values_[operands[1]][0]);
      case OpTypeRuntimeArray: return {op, 0, UINT32_MAX, operands};
      case OpTypePointer: return {op, kPointerWords, 1, operands.subspan(1)};
      case OpTypeStruct: {
        Type whole{op, 0, uint32_t(operands.size()), operands};
        for (uint32_t member : operands) whole.size += values_.types[member].size;
        return whole;
      }
      default: return {op};
    }
  }

  void addGlobal(const Instruction& variable) {
    uint32_t id = variable.result;
    uint32_t storage = variable.operands[0];
    if (storage == khr::StorageClassPrivate || storage == khr::StorageClassInput) return globals_.push_back(variable);
    auto bound = std::ranges::find_if(workload_.resources, [&](const Resource& resource) {
      return resource.use == Resource::Use::Descriptor && !resource.image &&
             decoration(id, khr::DecorationDescriptorSet) == resource.set &&
             decoration(id, khr::DecorationBinding) == resource.binding;
    });
    if (bound == workload_.resources.end()) throw CannotRun("this variable");
    buffers_[id] = &outputs_[bound - workload_.resources.begin()];
    values_.set(id, std::array{id, 0U});
  }

  void initialise(const Instruction& variable) {
    uint32_t id = variable.result;
    Words& words = memory_[id];
    words.assign(values_.types[pointee(id)].size, kGarbage);
    if (variable.operands.size() > 1) std::ranges::copy(values_[variable.operands[1]], words.begin());
    values_.set(id, std::array{id, 0U});
    if (variable.operands[0] != khr::StorageClassInput) return;
    std::ranges::fill(words, 0);
    switch (required(decoration(id, khr::DecorationBuiltIn))) {
      case khr::BuiltInGlobalInvocationId: words[0] = thread_; break;
      case khr::BuiltInLocalInvocationIndex: words[0] = thread_ % groupSize_; break;
      default: throw CannotRun("this built-in variable");
    }
  }

  uint32_t pointee(uint32_t pointer) const { return values_.types[values_.typeOf[pointer]].parts[0]; }

  uint32_t offsetInBuffer(uint32_t type, uint32_t index) const {
    switch (values_.types[type].op) {
      case OpTypeStruct: return required(decoration(type, khr::DecorationOffset, index)) / 4;
      case OpTypeVector: return index;
      case OpTypeMatrix: throw CannotRun("a matrix in a buffer");
      default: return required(decoration(type, khr::DecorationArrayStride)) / 4 * index;
    }
  }

  void accessChain(const Instruction& chain) {
    Value pointer = values_[chain.result];
    values_.set(chain.result, values_[chain.operands[0]]);
    uint32_t type = pointee(chain.operands[0]);
    for (uint32_t step : chain.operands.subspan(1)) {
      uint32_t index = values_[step][0];
      if (index >= values_.types[type].count) throw Fault();
      pointer[kOffset] +=
          buffers_[pointer[kVariable]] ? offsetInBuffer(type, index) : values_.offsetOfPart(type, index);
      type = values_.types[type].part(index);
    }
  }

  Value memoryAt(uint32_t id) {
    Value pointer = values_[id];
    Words* buffer = buffers_.at(pointer[kVariable]);
    const Type& type = values_.types[pointee(id)];
    if (buffer != nullptr && type.op > OpTypeVector) throw CannotRun("a composite in a buffer");
    Value words = buffer != nullptr ? *buffer : memory_[pointer[kVariable]];
    if (size_t{pointer[kOffset]} + type.size > words.size()) throw Fault();
    return words.subspan(pointer[kOffset], type.size);
  }

  // All phis read before any writes. Gives the place of the instruction after them.
  size_t enter(uint32_t label, uint32_t from) {
    if (++blocks_ > kMostBlocks) throw Fault();
    size_t first = places_[label] + 1;
    size_t end = first;
    incoming_.clear();
    for (; code_[end].op == OpPhi; ++end) {
      Operands pairs = code_[end].operands;
      while (pairs[1] != from) pairs = pairs.subspan(2);
      std::ranges::copy(values_[pairs[0]], std::back_inserter(incoming_));
    }
    for (Operands rest = incoming_; first < end; ++first) {
      size_t size = values_[code_[first].result].size();
      values_.set(code_[first].result, rest.first(size));
      rest = rest.subspan(size);
    }
    return end;
  }

  uint32_t caseFor(Operands operands) {
    for (size_t i = 2; i < operands.size(); i += 2) {
      if (operands[i] == values_[operands[0]][0]) return operands[i + 1];
    }
    return operands[1];
  }

  Operands call(uint32_t function, Operands arguments) {
    size_t at = places_[function] + 1;
    for (uint32_t argument : arguments) values_.set(code_[at++].result, values_[argument]);
    uint32_t block = code_[at++].result;
    auto jump = [&](uint32_t label) { at = enter(label, std::exchange(block, label)); };
    for (;;) {
      const Instruction& instruction = code_[at++];
      const auto& [op, type, id, operands] = instruction;
      switch (op) {
        case OpReturn: return {};
        case OpReturnValue: return values_[operands[0]];
        case OpUnreachable: throw Fault();
        case OpBranch: jump(operands[0]); break;
        case OpBranchConditional: jump(operands[values_[operands[0]][0] != 0 ? 1 : 2]); break;
        case OpSwitch: jump(caseFor(operands)); break;
        case OpFunctionCall: values_.set(id, call(operands[0], operands.subspan(1))); break;
        case OpVariable: initialise(instruction); break;
        case OpAccessChain: accessChain(instruction); break;
        case OpLoad: values_.set(id, memoryAt(operands[0])); break;
        case OpStore: std::ranges::copy(values_[operands[1]], memoryAt(operands[0]).begin()); break;
        case OpAtomicIAdd:
          values_.set(id, memoryAt(operands[0]));
          memoryAt(operands[0])[0] += values_[operands[3]][0];
          break;
        default: type != 0 ? values_.compute(instruction) : throw CannotRun("instruction " + std::to_string(op));
      }
    }
  }

  const Workload& workload_;
  Outputs outputs_;
  Values values_;
  std::map<std::array<uint32_t, 3>, uint32_t> decorations_;
  std::vector<Instruction> globals_;  // those that each thread has of its own
  std::vector<Instruction> code_;
  // By id.
  std::vector<size_t> places_;  // of a function or label in the code
  std::vector<Words> memory_;
  std::vector<Words*> buffers_;

  uint32_t entryPoint_ = 0;
  uint32_t groupSize_ = 1;
  uint32_t thread_ = 0;
  uint64_t blocks_ = 0;
  Words incoming_;
};

}  // namespace
}  // namespace sheen::test::interpreter

std::optional<sheen::test::Outputs> sheen::test::interpret(const Words& spirv, const Workload& workload) {
  try {
    return interpreter::Interpreter(spirv, workload).run();
  } catch (const interpreter::Fault&) {
    return std::nullopt;
  }
}
