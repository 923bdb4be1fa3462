#include "compiler/read/read_spirv.h"

#include "compiler/read/debug_reader.h"
#include "compiler/read/declarations.h"
#include "compiler/read/function_reader.h"
#include "ir/analysis/call_graph.h"
#include "ir/constants.h"
#include "ir/entry_point.h"
#include "ir/types.h"
#include "ir/verify/verify.h"

namespace sheen {
namespace read {
namespace {

constexpr size_t kHeaderWords = 5;

class ModuleReader {
 public:
  ModuleReader(Module& module, uint32_t bound, bool takesOddShapes)
      : m(module),
        ids_(m, bound),
        decoder_(ids_),
        declarations_(m, ids_, decoder_, takesOddShapes),
        functions_(m, ids_, decoder_),
        debug_(m, ids_) {}

  void read(Words words) {
    while (!words.empty()) {
      Instruction instruction = nextInstruction(words);
      bool isExtended = instruction.op == Op::ExtInst || instruction.op == Op::ExtInstWithForwardRefsKHR;
      if (instruction.op == Op::Nop || (isExtended && debug_.readExtended(instruction, functions_.block()))) continue;
      if (instruction.op == Op::Line || instruction.op == Op::NoLine) {
        debug_.readLine(instruction);
      } else if (functions_.isInFunction()) {
        functions_.read(instruction, debug_.location());
        if (instruction.op == Op::FunctionEnd) debug_.endFunction();
      } else {
        readOutsideFunctions(instruction, words);
      }
    }
    if (functions_.isInFunction()) malformed("the module ends inside a function");
    ids_.finish();
    debug_.finish();
    readEntryPoints();
  }

 private:
  void readOutsideFunctions(Instruction instruction, Words following) {
    switch (instruction.op) {
      case Op::Capability: return readCapability(spv::Capability(instruction.word()));
      case Op::Extension: return m.header.extensions.push_back(m.strings.intern(instruction.string()));
      case Op::MemoryModel:
        m.header.addressing = spv::AddressingModel(instruction.word());
        m.header.memoryModel = spv::MemoryModel(instruction.word());
        return;
      case Op::EntryPoint: return entryPoints_.push_back(instruction);
      case Op::ExecutionMode:
      case Op::ExecutionModeId: return modes_.push_back(instruction);
      case Op::ExtInstImport:
      case Op::String: {
        uint32_t id = instruction.word();
        ids_.share(id, m.create(instruction.op));
        m[ids_.value(id)].name = m.strings.intern(instruction.string());
        return;
      }
      case Op::Name: {
        IdTable::Entry& target = ids_[instruction.word()];
        target.name = m.strings.intern(instruction.string());
        return;
      }
      case Op::MemberName:
      case Op::Decorate:
      case Op::DecorateId:
      case Op::DecorateString:
      case Op::MemberDecorate:
      case Op::MemberDecorateIdEXT:
      case Op::MemberDecorateString:
      case Op::GroupDecorate:
      case Op::GroupMemberDecorate: return ids_.annotate(instruction);
      case Op::Source:
      case Op::SourceContinued: return debug_.readSource(instruction);
      case Op::DecorationGroup:
      case Op::SourceExtension:
      case Op::ModuleProcessed: return;
      case Op::ExtInst: malformed("OpExtInst stands outside a function");
      case Op::Function: return functions_.begin(instruction, debug_.location());
      default: return declarations_.read(instruction, following, debug_.location());
    }
  }

  void readCapability(spv::Capability capability) {
    if (!spv::enumerant(capability)) malformed("unknown capability {}", uint32_t(capability));
    if (capability == spv::Capability::Kernel) fail("this is an OpenCL kernel; sheen compiles shaders");
    if (!contains(m.header.capabilities, capability)) m.header.capabilities.push_back(capability);
  }

  void readEntryPoints() {
    if (entryPoints_.empty()) malformed("the module has no entry point");
    for (Instruction instruction : entryPoints_) {
      uint32_t stage = instruction.word();
      uint32_t function = instruction.word();
      Name name = m.strings.intern(instruction.string());
      std::vector<Id> operands(1 + instruction.rest().size(), ids_.value(function));
      for (Id& variable : std::span(operands).subspan(1)) variable = ids_.value(instruction.word());
      Id entryPoint = m.entryPoints.emplace_back(m.create(Op::EntryPoint, {}, operands, {stage}));
      m[entryPoint].name = name;
      for (Instruction mode : modes_) {
        if (mode.word() == function) readMode(entryPoint, mode);
      }
      applyWorkgroupSize(entryPoint);
      verifyDeclaration(m, entryPoint);
    }
  }

  void readMode(Id entryPoint, Instruction mode) {
    Words literals = mode.rest();
    auto kind = spv::ExecutionMode(mode.word());
    if (!spv::enumerant(kind)) malformed("unknown execution mode {}", uint32_t(kind));
    bool isLiteralSize = kind == spv::ExecutionMode::LocalSize;
    if (mode.op == Op::ExecutionMode && !isLiteralSize)
      return m.append(entryPoint, m.create(mode.op, {}, {}, literals));
    std::vector<Id> operands;
    for (uint32_t word : mode.rest()) {
      operands.push_back(isLiteralSize ? uintConstant(m, word) : ids_.value(word));
      if (m[operands.back()].parent) malformed("an execution mode refers to id {}, inside a function", word);
    }
    if (isLiteralSize) kind = spv::ExecutionMode::LocalSizeId;
    m.append(entryPoint, m.create(Op::ExecutionModeId, {}, operands, {uint32_t(kind)}));
  }

  void applyWorkgroupSize(Id entryPoint) {
    Id size = declarations_.workgroupSize();
    Id mode = findMode(m, entryPoint, spv::ExecutionMode::LocalSizeId);
    if (!size || (!mode && stageOf(m, entryPoint) != spv::ExecutionModel::GLCompute)) return;
    if (mode) m.unlink(mode);
    m.append(entryPoint,
             m.create(Op::ExecutionModeId, {}, m[size].operands(), {uint32_t(spv::ExecutionMode::LocalSizeId)}));
  }

  Module& m;
  IdTable ids_;
  Decoder decoder_;
  Declarations declarations_;
  FunctionReader functions_;
  DebugReader debug_;
  std::vector<Instruction> entryPoints_;
  std::vector<Instruction> modes_;
};

Module readModule(Words words, bool takesOddShapes) {
  if (words.size() < kHeaderWords || words[0] != spv::kMagicNumber) malformed("the header is missing");
  uint32_t version = words[1];
  if ((version & ~0xff00U) != spv::version(1, 0) || version > spv::version(1, 6)) {
    fail("SPIR-V {}.{} is not supported; 1.0 to 1.6 are", version >> 16, version >> 8 & 0xff);
  }
  Module m(std::min<size_t>(words.size() / 4, size_t{2} * words[3]));
  m.header.spirvVersion = version;
  ModuleReader(m, words[3], takesOddShapes).read(words.subspan(kHeaderWords));
  return m;
}

}  // namespace
}  // namespace read

Module readUnverifiedSpirv(Words words) { return read::readModule(words, true); }

Module readSpirv(Words words) {
  Module m = read::readModule(words, false);
  verifyFunctions(m);
  orderFunctions(m);
  return m;
}

}  // namespace sheen
