#include "emit/lower/opengl_source.h"

#include "emit/lower/composites.h"
#include "emit/lower/pointers.h"
#include "emit/lower/stage_structs.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen {
namespace {

using spv::Decoration;
using spv::StorageClass;

bool isUnlocated(const Module& m, Id id) { return !hasDecoration(m, id, Decoration::Location) && !builtInOf(m, id); }

bool isInstanceId(const Module& m, Id global) {
  return builtInOf(m, global) == spv::BuiltIn::InstanceId &&
         stageOf(m, m.entryPoints[0]) == spv::ExecutionModel::Vertex;
}

// Lays out, one after another, what will be the members of one struct.
class Std140 {
 public:
  explicit Std140(Module& module) : m(module) {}

  // Gives `owner` its offset, and returns its type with strides, and with booleans as integers.
  Id add(Id owner, Id type) {
    Laid laid = layOut(type);
    size_ = roundUp(size_, laid.alignment);
    if (size_ + laid.size > UINT32_MAX) failAt(m, owner, "the uniforms take more than 4 GiB");
    decorate(m, owner, Decoration::Offset, uint32_t(size_));
    if (Id matrix = innermostElement(m, type); isMatrix(m, matrix)) {
      decorate(m, owner, Decoration::ColMajor);
      decorate(m, owner, Decoration::MatrixStride, uint32_t(repeat(layOut(partType(m, matrix)), 1).size));
    }
    size_ += laid.size;
    alignment_ = std::max(alignment_, laid.alignment);
    return laid.type;
  }

 private:
  static constexpr uint64_t kRow = 16;

  struct Laid {
    Id type;
    uint64_t size;
    uint64_t alignment;
  };

  static Laid repeat(Laid element, uint64_t count) {
    uint64_t alignment = std::max(kRow, element.alignment);
    return {element.type, std::min(roundUp(element.size, alignment), uint64_t{UINT32_MAX}) * count, alignment};
  }

  Laid layOut(Id type) {
    if (isStruct(m, type)) {
      Std140 inner(m);
      std::vector<Id> parts;
      for (Id member : members(m, type)) {
        Id part = parts.emplace_back(m.duplicate(member));
        m[part].type = inner.add(part, m.typeOf(member));
      }
      return repeat({newStruct(m, parts, m.nameOf(type)), inner.size_, inner.alignment_}, 1);
    }
    if (isArray(m, type) || isMatrix(m, type)) {
      Laid element = layOut(partType(m, type));
      uint32_t count = isArray(m, type) ? defaultLength(m, type) : partCount(m, type);
      if (isArray(m, type)) type = arrayType(m, element.type, count, uint32_t(repeat(element, 1).size));
      return repeat({type, element.size, element.alignment}, count);
    }
    if (isBool(m, type)) type = withScalar(m, type, uintType(m));
    uint64_t count = componentCount(m, type);
    return {type, scalarBytes(m, type) * count, scalarBytes(m, type) * (count == 3 ? 4 : count)};
  }

  Module& m;
  uint64_t size_ = 0;
  uint64_t alignment_ = kRow;
};

void gatherLooseUniforms(Module& m) {
  std::vector<Id> loose;
  IdMap<bool> isLoose;
  Std140 layout(m);
  for (Id global : m.globals) {
    if (!isMatchedByName(m, global) || storageAt(m, global) != StorageClass::UniformConstant) continue;
    Id type = storedType(m, global);
    if (holdsHandle(m, type) && !isStruct(m, innermostElement(m, type))) continue;
    if (holdsHandle(m, type) || m[global].operandCount() > 0) {
      failAt(m, global, "the uniform '{}' {}, which only OpenGL's can", m.nameOf(global),
             holdsHandle(m, type) ? "holds a sampler in a struct" : "has an initial value");
    }
    removeDecoration(m, global, Decoration::Location);
    m[global].type = pointerType(m, StorageClass::Uniform, layout.add(global, type));
    isLoose[loose.emplace_back(global)] = true;
  }
  if (loose.empty()) return;
  rewriteModule(m, [&](Builder& b, Id id) {
    bool reads = (m[id].op == Op::Load || m[id].op == Op::AccessChain) && isLoose.get(rootOf(m, m[id].operand(0)));
    return reads ? followRetypedVariable(b, id) : Id{};
  });
  gatherIntoBlock(m, loose, "LooseUniforms", false);
  std::rotate(m.globals.begin(), m.globals.end() - 1, m.globals.end());  // so that it gets binding 0
}

// Stages that are compiled apart cannot agree on bindings, so each has a set of its own.
void bindResources(Module& m) {
  using enum spv::ExecutionModel;
  constexpr std::array kStages{Vertex, Fragment, Geometry, TessellationControl, TessellationEvaluation};
  auto set =
      uint32_t(std::ranges::find(kStages, stageOf(m, m.entryPoints[0])) - kStages.begin()) % uint32_t(kStages.size());
  for (uint32_t binding = 0; Id global : m.globals) {
    if (!isMatchedByName(m, global) || isStageVariable(m, global)) continue;
    removeDecoration(m, global, Decoration::Location);
    decorate(m, global, Decoration::DescriptorSet, set);
    decorate(m, global, Decoration::Binding, binding++);
  }
}

// Varyings go in the order of their names, on which two stages that declare the same ones agree.
void locate(Module& m, StorageClass storage) {
  auto countOf = [&](Id variable) {
    Id type = storedType(m, variable);
    return locationCount(m, isArrayedOverVertices(m, variable) ? partType(m, type) : type);
  };
  std::vector<Id> unlocated;
  uint32_t next = 0;
  for (Id global : m.globals) {
    if (!isStageVariable(m, global) || storageAt(m, global) != storage) continue;
    if (isMatchedByName(m, global)) unlocated.push_back(global);
    if (auto location = decorationValue(m, global, Decoration::Location))
      next = std::max(next, *location + countOf(global));
  }
  if (!unlocated.empty() && !facesHost(m, unlocated[0]))
    std::ranges::stable_sort(unlocated, {}, [&](Id variable) { return matchingName(m, variable); });
  for (Id variable : unlocated)
    decorate(m, variable, Decoration::Location, std::exchange(next, next + countOf(variable)));
}

}  // namespace

std::string_view matchingName(const Module& m, Id global) {
  Id type = innermostElement(m, storedType(m, global));
  return m.nameOf(hasDecoration(m, type, Decoration::Block) ? type : global);
}

bool hasOpenGlInterface(const Module& m) {
  return std::ranges::any_of(m.globals,
                             [&](Id global) { return isMatchedByName(m, global) || isInstanceId(m, global); });
}

bool adoptVulkanInterface(Module& m) {
  gatherLooseUniforms(m);
  bindResources(m);
  locate(m, StorageClass::Input);
  locate(m, StorageClass::Output);
  auto instance = std::ranges::find_if(m.globals, [&](Id global) { return isInstanceId(m, global); });
  if (instance == m.globals.end()) return false;
  decorate(m, *instance, Decoration::BuiltIn, uint32_t(spv::BuiltIn::InstanceIndex));
  return true;
}

bool isMatchedByName(const Module& m, Id global) {
  if (!isGlobalVariable(m, global)) return false;
  Id type = innermostElement(m, storedType(m, global));
  if (isStageVariable(m, global))
    return isUnlocated(m, global) &&
           (!isStruct(m, type) || partCount(m, type) == 0 || isUnlocated(m, members(m, type)[0]));
  StorageClass storage = storageAt(m, global);
  return !hasDecoration(m, global, Decoration::DescriptorSet) &&
         (storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
          storage == StorageClass::StorageBuffer);
}

void reverseTessellationOrder(Module& m) {
  using enum spv::ExecutionMode;
  for (Id mode : m.children(m.entryPoints[0])) {
    spv::ExecutionMode kind = modeKind(m, mode);
    if (kind == VertexOrderCw || kind == VertexOrderCcw)
      m[mode].literals()[0] = uint32_t(kind == VertexOrderCw ? VertexOrderCcw : VertexOrderCw);
  }
}

}  // namespace sheen
