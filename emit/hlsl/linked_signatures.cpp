#include "emit/hlsl/linked_signatures.h"

#include "emit/hlsl/stages.h"
#include "emit/lower/stage_io.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/semantics.h"

namespace sheen::hlsl {
namespace {

using spv::Decoration;
using spv::StorageClass;

std::vector<SignatureElement> elementsOf(const Module& m, const Signature& signature) {
  std::vector<SignatureElement> elements;
  for (const auto& [variable, semantic] : signature.fields) {
    Id type = innermostElement(m, storedType(m, variable));
    elements.push_back({semantic, std::string(m.nameOf(variable)), isFloat(m, type), isSigned(m, type),
                        bitWidth(m, type), componentCount(m, type)});
    for (Decoration kind : {Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample}) {
      if (hasDecoration(m, variable, kind)) elements.back().interpolation.push_back(kind);
    }
  }
  return elements;
}

Field newUnusedField(Module& m, const SignatureElement& element, uint32_t vertices) {
  Id scalar = element.isFloat ? floatType(m, element.bits) : integerType(m, element.bits, element.isSigned);
  Id type = vectorType(m, scalar, element.components);
  Id variable = newGlobal(m, StorageClass::Input, vertices != 0 ? arrayType(m, type, vertices) : type,
                          m.strings.intern(element.name));
  if (vertices != 0) decorate(m, variable, Decoration::PerVertexKHR);
  for (Decoration kind : element.interpolation) decorate(m, variable, kind);
  return {variable, element.semantic};
}

}  // namespace

void recordOutputs(const Module& m, const StageInterface& stage, LinkedSlots& linked) {
  // These five are numbered in the order of the pipeline.
  if (stageOf(m) <= spv::ExecutionModel::Fragment)
    linked.outputs[stageOf(m)] = {elementsOf(m, stage.outputs), elementsOf(m, stage.perPatch)};
}

const OutputSignatures* findEarlierOutputs(const LinkedSlots& linked, spv::ExecutionModel stage) {
  auto own = linked.outputs.lower_bound(stage);
  return own == linked.outputs.begin() ? nullptr : &std::prev(own)->second;
}

bool hasLaterStage(const LinkedSlots& linked, spv::ExecutionModel stage) {
  return linked.outputs.upper_bound(stage) != linked.outputs.end();
}

void followSignature(Module& m, std::vector<Field>& fields, List<SignatureElement> given, uint32_t vertices) {
  std::vector<Field> ordered;
  for (const SignatureElement& element : given) {
    auto own = std::ranges::find(fields, splitSemantic(element.semantic),
                                 [](const Field& field) { return splitSemantic(field.semantic); });
    if (own == fields.end()) {
      ordered.push_back(newUnusedField(m, element, vertices));
      continue;
    }
    widenVariable(m, own->variable, element.components);
    ordered.push_back(*own);
    fields.erase(own);
  }
  fields.insert(fields.begin(), ordered.begin(), ordered.end());
}

}  // namespace sheen::hlsl
