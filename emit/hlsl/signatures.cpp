#include "emit/hlsl/signatures.h"

#include <set>

#include "emit/hlsl/linked_signatures.h"
#include "emit/hlsl/stages.h"
#include "emit/lower/stage_io.h"
#include "emit/lower/stage_structs.h"
#include "ir/decorations.h"
#include "ir/semantics.h"

namespace sheen::hlsl {
namespace {

using spv::Decoration;
using spv::ExecutionModel;
using spv::StorageClass;

constexpr size_t kMostRegisters = 32;
constexpr uint32_t kMostTargets = 8;
// Up to here, a register for each location leaves room for the system values.
constexpr uint32_t kMostFilledLocations = 26;

uint32_t locationOf(const Module& m, Id variable) {
  return decorationValue(m, variable, Decoration::Location).value_or(0);
}

bool isVarying(const Field& field) { return field.semantic.empty(); }
bool isSystemValue(const Field& field) { return field.semantic.starts_with("SV_"); }

// One that the stage before gives, after its varyings. What the rasteriser makes up for itself comes later still.
bool isPassedSystemValue(const Field& field) {
  return isSystemValue(field) &&
         (field.semantic.ends_with("ArrayIndex") || field.semantic.find("Distance") != std::string::npos);
}

// In one form for all the spellings that mean the same. Empty unless it is a word that the user may choose.
std::string normalSemantic(std::string_view text, bool isAttribute) {
  std::string upper(text);
  for (char& c : upper) c = char(std::toupper(uint8_t(c)));
  bool isWord = !text.empty() && std::isalpha(uint8_t(text[0])) != 0 &&
                std::ranges::all_of(text, [](char c) { return std::isalnum(uint8_t(c)) != 0 || c == '_'; });
  std::string normal = splitSemantic(upper).text();
  return isWord && (!upper.starts_with("SV_") || (isAttribute && normal == "SV_POSITION0")) ? normal : "";
}

class Layouter {
 public:
  Layouter(Module& module, StageInterface& stage, const DeclaredOrder& order, const Requirements& needs)
      : m(module),
        stage_(stage),
        order_(order),
        needs_(needs),
        linked_(needs.context.options.linkedSlots.get()),
        model_(stageOf(m)) {}

  void layOutAttributes(const std::vector<VertexSemantic>& choices) {
    bool keeps = keepsSemantics(stage_.inputs, true);
    std::set<std::string> taken;
    for (Field& field : stage_.inputs.fields) {
      if (!isVarying(field)) continue;
      uint32_t location = locationOf(m, field.variable);
      field.semantic = keeps ? std::string(semanticOf(m, field.variable)) : "TEXCOORD" + std::to_string(location);
      if (choices.empty()) continue;
      for (const VertexSemantic& choice : choices) {
        if (choice.location == location) field.semantic = choice.semantic;
      }
      std::string normal = normalSemantic(field.semantic, true);
      if (normal.empty() || !taken.insert(normal).second)
        fail("'{}' cannot be the semantic of location {}: it is taken, or no name for an attribute", field.semantic,
             location);
    }
    requireRoom(stage_.inputs);
  }

  void layOutTargets() {
    bool hasSecondSource = false;
    for (Field& field : stage_.outputs.fields) {
      if (!isVarying(field)) continue;
      uint32_t location = locationOf(m, field.variable);
      uint32_t index = decorationValue(m, field.variable, Decoration::Index).value_or(0);
      hasSecondSource |= index != 0;
      if (hasSecondSource && location != 0) refuse(m, field.variable, "dual-source blending beyond location 0");
      if (location >= kMostTargets) refuse(m, field.variable, "a colour output beyond location 7");
      field.semantic = "SV_Target" + std::to_string(location + index);
    }
  }

  void layOutLinked(Signature& signature, StorageClass storage) {
    std::vector<Field>& fields = signature.fields;
    bool isPerPatch = &signature == &stage_.perPatch;
    List<SignatureElement> given = storage == StorageClass::Input ? givenInputs(isPerPatch) : List<SignatureElement>();
    if (needs_.hasOnlyTables() && isCompiledApart(storage)) requireFixedRegisters(signature, storage);
    if (keepsSemantics(signature, false)) {
      keepDeclaredOrder(fields, storage);
    } else {
      giveRegisters(signature, storage, given.empty());
    }
    if (isPerPatch) {
      // Before the varyings, tessellation factors are in the same place whatever a stage leaves out.
      std::ranges::stable_partition(fields, isSystemValue);
    } else if (&signature != &stage_.perPrimitive) {
      putPositionFirst(fields, storage, !given.empty());
    }
    followSignature(m, fields, given, isPerPatch ? 0 : stage_.inputVertices);
    requireRoom(signature);
  }

 private:
  void requireRoom(const Signature& signature) const {
    auto takesRegister = [&](const Field& field) { return !isSystemValue(field) || field.semantic == "SV_Position"; };
    if (size_t(std::ranges::count_if(signature.fields, takesRegister)) > kMostRegisters)
      refuse(m, signature.fields.back().variable, "a stage interface of over 32 locations");
  }

  List<SignatureElement> givenInputs(bool isPerPatch) const {
    const OutputSignatures* earlier = linked_ != nullptr ? findEarlierOutputs(*linked_, model_) : nullptr;
    if (earlier == nullptr) return {};
    return isPerPatch ? earlier->perPatch : earlier->perVertex;
  }

  // From the stage on that side.
  bool isCompiledApart(StorageClass storage) const {
    if (linked_ == nullptr) return true;
    if (!linked_->isComplete) return false;
    return storage == StorageClass::Input ? findEarlierOutputs(*linked_, model_) == nullptr
                                          : !hasLaterStage(*linked_, model_);
  }

  // Direct3D 12 refuses stages whose registers differ, but Direct3D 11 draws with them.
  void requireFixedRegisters(const Signature& signature, StorageClass storage) const {
    bool goesByLocation = !keepsSemantics(signature, false);
    for (const Field& field : signature.fields) {
      bool isFar = isVarying(field) && goesByLocation && locationOf(m, field.variable) >= kMostFilledLocations;
      // A fragment shader cannot know whether its primitive id is passed on or made up.
      bool isLate = storage == StorageClass::Input ? isPassedSystemValue(field) : field.semantic == "SV_PrimitiveID";
      if (!isFar && !isLate) continue;
      failAt(m, field.variable,
             "in hlsl-5.0, the register of {} depends on what the other stage declares; compile both with --link",
             isFar ? fmt::format("location {}", locationOf(m, field.variable)) : field.semantic);
    }
  }

  bool keepsSemantics(const Signature& signature, bool isAttribute) const {
    std::set<std::string> taken;
    for (const Field& field : signature.fields) {
      if (!isVarying(field)) continue;
      if (!hasDecoration(m, field.variable, Decoration::UserSemantic)) return false;
      std::string normal = normalSemantic(semanticOf(m, field.variable), isAttribute);
      if (normal.empty() || !taken.insert(normal).second) return false;
    }
    return !taken.empty();
  }

  void keepDeclaredOrder(std::vector<Field>& fields, StorageClass storage) const {
    // The parts of a flattened variable follow its first location.
    IdMap<size_t> rank;
    for (size_t latest = 0; const Field& field : fields) {
      if (!isVarying(field)) continue;
      auto place = std::ranges::find(order_, std::pair(storage, locationOf(m, field.variable)));
      rank[field.variable] = latest = place == order_.end() ? latest : size_t(place - order_.begin());
    }
    std::ranges::stable_sort(fields, {},
                             [&](const Field& field) { return isVarying(field) ? rank[field.variable] : SIZE_MAX; });
    for (Field& field : fields) {
      if (isVarying(field)) field.semantic = semanticOf(m, field.variable);
    }
  }

  Id newVector(StorageClass storage, std::string_view name) {
    return newGlobal(m, storage, vectorType(m, floatType(m), 4), m.strings.intern(name));
  }

  void giveRegisters(Signature& signature, StorageClass storage, bool mayFill) {
    // A mesh shader's two signatures share their locations.
    uint32_t end = 0;
    uint32_t taken = 0;
    for (const Signature* list : {&signature, &stage_.perPrimitive}) {
      for (const Field& field : list->fields) {
        uint32_t location = isVarying(field) ? locationOf(m, field.variable) : 0;
        if (!isVarying(field)) continue;
        end = std::max(end, std::min(location, kMostFilledLocations) + 1);
        if (location < kMostFilledLocations) taken |= 1U << location;
      }
    }
    std::vector<Field>& fields = signature.fields;
    bool fills = mayFill && end <= kMostFilledLocations && &signature != &stage_.perPrimitive;
    for (uint32_t location = 0; fills && location < end; ++location) {
      if ((taken >> location & 1) != 0) continue;
      Id unused = newVector(storage, "unused" + std::to_string(location));
      decorate(m, unused, Decoration::Location, location);
      auto isLater = [&](const Field& field) { return !isVarying(field) || locationOf(m, field.variable) > location; };
      fields.insert(std::ranges::find_if(fields, isLater), {unused});
    }
    for (Field& field : fields) {
      if (!isVarying(field)) continue;
      widenVariable(m, field.variable, kMaxComponents);
      field.semantic = "TEXCOORD" + std::to_string(locationOf(m, field.variable));
    }
  }

  void putPositionFirst(std::vector<Field>& fields, StorageClass storage, bool isGiven) {
    auto position = std::ranges::find(fields, "SV_Position", &Field::semantic);
    if (position != fields.end()) return void(std::rotate(fields.begin(), position, position + 1));
    auto isPassedOn = [](const Field& field) { return !isSystemValue(field) || isPassedSystemValue(field); };
    bool isOptional = !isGiven && (model_ == ExecutionModel::Vertex || model_ == ExecutionModel::Fragment);
    if (isOptional && std::ranges::none_of(fields, isPassedOn)) return;
    fields.insert(fields.begin(), {newVector(storage, "position"), "SV_Position"});
    // Direct3D asks for this where depth is written with a promise.
    if (std::ranges::any_of(stage_.outputs.fields, [](const Field& field) {
          return field.semantic.ends_with("Equal") && field.semantic.starts_with("SV_");
        })) {
      for (Decoration kind : {Decoration::NoPerspective, Decoration::Centroid}) decorate(m, fields[0].variable, kind);
    }
  }

  Module& m;
  StageInterface& stage_;
  const DeclaredOrder& order_;
  const Requirements& needs_;
  const LinkedSlots* linked_;
  ExecutionModel model_;
};

}  // namespace

DeclaredOrder findDeclaredOrder(const Module& m) {
  DeclaredOrder order;
  if (!m.mayHave(Op::DecorateString)) return order;
  for (Id global : m.globals) {
    if (isStageVariable(m, global) && hasDecoration(m, global, Decoration::Location))
      order.emplace_back(storageAt(m, global), locationOf(m, global));
  }
  return order;
}

void layOutSignatures(Module& m, StageInterface& stage, const DeclaredOrder& order, const Requirements& needs) {
  const EmitOptions& options = needs.context.options;
  Layouter layouter(m, stage, order, needs);
  ExecutionModel model = stageOf(m);
  if (model == ExecutionModel::Vertex) layouter.layOutAttributes(options.hlsl.vertexSemantics);
  if (model == ExecutionModel::Fragment) layouter.layOutTargets();
  if (model == ExecutionModel::Fragment || stage.inputVertices != 0)
    layouter.layOutLinked(stage.inputs, StorageClass::Input);
  if (model == ExecutionModel::Vertex || model == ExecutionModel::MeshEXT || stage.inputVertices != 0)
    layouter.layOutLinked(stage.outputs, StorageClass::Output);
  if (model == ExecutionModel::MeshEXT) layouter.layOutLinked(stage.perPrimitive, StorageClass::Output);
  if (!stage.perPatch.fields.empty())
    layouter.layOutLinked(stage.perPatch, stage.patchFunction ? StorageClass::Output : StorageClass::Input);
  if (options.linkedSlots && !options.linkedSlots->isComplete) recordOutputs(m, stage, *options.linkedSlots);
}

}  // namespace sheen::hlsl
