#include "emit/spirv/module_writer.h"

#include "emit/spirv/function_writer.h"
#include "ir/analysis/call_graph.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/types.h"

namespace sheen::spirv {
namespace {

using spv::ExecutionMode;

// What the entry point declared, and whatever else it uses: before 1.4 only inputs and outputs, since then every
// global.
std::vector<Id> interfaceOf(const Module& m, Id entryPoint, uint32_t version) {
  std::vector<Id> variables;
  IdMap<bool> listed(m.idBound());
  auto list = [&](Id id) {
    const Inst& inst = m[id];
    if ((inst.op != Op::Variable && inst.op != Op::UntypedVariableKHR) || inst.parent ||
        std::exchange(listed[id], true))
      return;
    spv::StorageClass storage = storageAt(m, id);
    bool isVarying = storage == spv::StorageClass::Input || storage == spv::StorageClass::Output;
    if (isVarying || version >= spv::version(1, 4)) variables.push_back(id);
  };
  for (Id declared : m[entryPoint].operands()) list(declared);
  if (version < spv::version(1, 4)) return variables;
  for (Id function : calleesFirst(m, {entryFunction(m, entryPoint)})) {
    forEachInstruction(m, function, [&](Id id) {
      for (Id operand : m[id].operands()) list(operand);
    });
  }
  return variables;
}

// LocalSizeId needs Vulkan 1.3, so before SPIR-V 1.6 a size that can be specialised is the WorkgroupSize built-in.
// Returns false if it has to be LocalSizeId after all.
bool writeWorkgroupSize(Module& m, Encoder& encoder, Section& modes, Id entryPoint, uint32_t version) {
  Ids size = workgroupSize(m, entryPoint);
  bool isFixed = std::all_of(size.begin(), size.end(), [&](Id n) { return isConstant(m, n); });
  if (!isFixed) {
    bool isOneType = m.typeOf(size[0]) == m.typeOf(size[1]) && m.typeOf(size[0]) == m.typeOf(size[2]);
    if (version >= spv::version(1, 6) || m.entryPoints.size() > 1 || !isOneType) return false;
    Id builtIn = m.create(Op::CompositeConstruct, vectorType(m, m.typeOf(size[0]), 3), size);
    m[builtIn].flags = Flag::Specialised;
    decorate(m, builtIn, spv::Decoration::BuiltIn, uint32_t(spv::BuiltIn::WorkgroupSize));
    encoder.idOf(builtIn);
  }
  modes.begin(Op::ExecutionMode).add({encoder.idOf(entryFunction(m, entryPoint)), uint32_t(ExecutionMode::LocalSize)});
  for (Id n : size) modes.add(isConstant(m, n) ? m[n].literal(0) : 1);
  modes.end();
  return true;
}

void writeModes(Module& m, Encoder& encoder, Section& modes, Id entryPoint, uint32_t version) {
  for (Id mode : m.children(entryPoint)) {
    ExecutionMode kind = modeKind(m, mode);
    if (kind == ExecutionMode::LocalSizeId && writeWorkgroupSize(m, encoder, modes, entryPoint, version)) continue;
    encoder.require(kind);
    modes.begin(m[mode].op).add(encoder.idOf(entryFunction(m, entryPoint))).add(m[mode].literals());
    for (Id operand : m[mode].operands()) modes.add(encoder.idOf(operand));
    modes.end();
  }
}

}  // namespace

std::vector<uint32_t> writeModule(Module& m, uint32_t version, CodeObserver* observer) {
  Encoder encoder(m, version);
  for (spv::Capability capability : m.header.capabilities) encoder.require(capability);
  for (Id global : m.globals) encoder.idOf(global);
  writeDebugDeclarations(m, encoder);
  FunctionWriter functions(m, encoder, observer);
  for (Id function : m.functions) functions.write(function);

  Section entryPoints(64);
  Section modes(16);
  IdMap<bool> hasModes;
  for (Id entryPoint : m.entryPoints) {
    Id function = entryFunction(m, entryPoint);
    entryPoints.begin(Op::EntryPoint)
        .add({m[entryPoint].literal(0), encoder.idOf(function)})
        .addString(m.nameOf(entryPoint));
    for (Id variable : interfaceOf(m, entryPoint, version)) entryPoints.add(encoder.idOf(variable));
    entryPoints.end();
    if (m.entryPoints.size() == 1 || !std::exchange(hasModes[function], true))
      writeModes(m, encoder, modes, entryPoint, version);
  }

  const Section* sections[] = {
      &entryPoints,          &modes,           &encoder.strings, &encoder.names, &encoder.annotations,
      &encoder.declarations, &functions.code()};
  size_t size = 128;
  for (const Section* section : sections) size += section->words().size();
  Section out(size);
  out.add({spv::kMagicNumber, version, 0, encoder.bound(), 0});
  for (spv::Capability capability : m.header.capabilities) out.write(Op::Capability, {uint32_t(capability)});
  for (Name extension : encoder.extensions) out.begin(Op::Extension).addString(m.strings[extension]).end();
  out.add(encoder.imports.words());
  out.write(Op::MemoryModel, {uint32_t(m.header.addressing), uint32_t(m.header.memoryModel)});
  for (const Section* section : sections) out.add(section->words());
  if (observer != nullptr) observer->prepend(4 * (out.words().size() - functions.code().words().size()));
  return out.release();
}

}  // namespace sheen::spirv
