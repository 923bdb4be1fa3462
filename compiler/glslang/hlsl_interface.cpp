#include "compiler/glslang/hlsl_interface.h"

#include <map>
#include <set>

#include "compiler/glslang/hlsl_rewrite.h"
#include "emit/lower/stage_structs.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/error.h"
#include "ir/limits.h"
#include "ir/semantics.h"
#include "ir/types.h"

namespace sheen {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr uint32_t kFixedTexcoords = 8;
constexpr std::string_view kFixedSemantics[] = {"COLOR0", "COLOR1", "NORMAL0", "TANGENT0", "BINORMAL0", "POSITION0"};
constexpr uint32_t kFirstShared = kFixedTexcoords + std::size(kFixedSemantics);
constexpr uint32_t kSharedCount = 16;
constexpr uint32_t kLocationCount = kFirstShared + kSharedCount;

// Takes the mark off a number that the source gave.
bool takeGivenNumber(Module& m, Id id, Decoration kind, uint32_t mark) {
  uint32_t number = decorationValue(m, id, kind).value_or(0);
  if (number >= mark) decorate(m, id, kind, number - mark);
  return number >= mark;
}

std::optional<SourceRegister> takeMarkedRegister(Module& m, Id resource) {
  std::string_view mark = semanticOf(m, resource);
  removeDecoration(m, resource, Decoration::UserSemantic);
  if (!mark.starts_with(kRegisterMark)) return std::nullopt;
  mark.remove_prefix(kRegisterMark.size());
  size_t space = mark.find('_');
  return SourceRegister{char(std::tolower(mark[0])), splitSemantic(mark.substr(0, space)).index,
                        splitSemantic(mark.substr(space)).index};
}

// Arrays of no fixed length count as 1.
uint32_t flatLength(const Module& m, Id type) {
  return isArray(m, type) ? std::max(1U, partCount(m, type)) * flatLength(m, partType(m, type)) : 1;
}

uint32_t wantedLocation(Semantic semantic) {
  if (semantic.name == "TEXCOORD" && semantic.index < kFixedTexcoords) return semantic.index;
  for (uint32_t i = 0; i < std::size(kFixedSemantics); ++i) {
    if (splitSemantic(kFixedSemantics[i]) == semantic) return kFixedTexcoords + i;
  }
  uint32_t sum = semantic.index;
  for (char letter : semantic.name) sum += uint8_t(letter);
  return kFirstShared + sum % kSharedCount;
}

// The inputs or the outputs.
class Varyings {
 public:
  Varyings(Module& module, StorageClass storage) : m(module), storage_(storage) {}

  void locate() {
    for (Id global : m.globals) {
      if (m[global].op == Op::Variable && storageAt(m, global) == storage_) add(global);
    }
    // In an order that is the same in both stages: fixed places first, and patch constants last.
    std::ranges::stable_sort(movable_, {}, [&](Id variable) {
      Semantic semantic = splitSemantic(semanticOf(m, variable));
      return std::tuple(hasDecoration(m, variable, Decoration::Patch), wantedLocation(semantic) >= kFirstShared,
                        semantic.name, semantic.index);
    });
    for (Id variable : movable_) place(variable, firstFree(variable));
  }

 private:
  uint32_t rowsOf(Id variable) const {
    Id type = storedType(m, variable);
    return locationCount(m, isArrayedOverVertices(m, variable) ? partType(m, type) : type);
  }

  void add(Id variable) {
    bool isGiven = takeGivenNumber(m, variable, Decoration::Location, kGivenLocation);
    if (!hasDecoration(m, variable, Decoration::Location)) return;
    uint32_t location = *decorationValue(m, variable, Decoration::Location);
    // The elements of an array are variables of their own, which all have the first one's semantic and location.
    std::string_view name = m.nameOf(variable);
    std::string_view semantic = semanticOf(m, variable);
    if (name.ends_with(']') && name.substr(0, name.find('[')) == array_ && semantic == firstSemantic_) {
      Semantic first = splitSemantic(semantic);
      if (!semantic.empty()) setSemantic(m, variable, Semantic{first.name, first.index + rows_}.text());
      if (location == firstLocation_) decorate(m, variable, Decoration::Location, location += rows_);
    } else {
      std::tie(array_, firstSemantic_, firstLocation_, rows_) =
          std::tuple(name.substr(0, name.find('[')), semantic, location, 0);
    }
    rows_ += rowsOf(variable);

    isGiven || facesHost(m, variable) || semantic.empty() ? place(variable, location) : movable_.push_back(variable);
  }

  uint32_t firstFree(Id variable) const {
    uint32_t wanted = wantedLocation(splitSemantic(semanticOf(m, variable)));
    uint32_t rows = rowsOf(variable);
    for (uint32_t step = 0; step < kLocationCount; ++step) {
      uint32_t location = (wanted + step) % kLocationCount;
      if (location + rows <= kLocationCount && taken_.lower_bound(location) == taken_.lower_bound(location + rows))
        return location;
    }
    return taken_.empty() ? 0 : *taken_.rbegin() + 1;
  }

  void place(Id variable, uint32_t location) {
    decorate(m, variable, Decoration::Location, location);
    for (uint32_t row = rowsOf(variable); row-- > 0;) taken_.insert(location + row);
  }

  Module& m;
  StorageClass storage_;
  std::vector<Id> movable_;
  std::set<uint32_t> taken_;
  // The array whose elements are going by.
  std::string_view array_;
  std::string_view firstSemantic_;
  uint32_t firstLocation_ = 0;
  uint32_t rows_ = 0;
};

}  // namespace

void bindRegisters(Module& m, bool separatesClasses) {
  std::map<std::tuple<char, uint32_t, uint32_t>, uint32_t> ends;  // by class, space and first register
  std::set<std::pair<uint32_t, uint32_t>> givenBindings;
  std::vector<std::pair<Id, SourceRegister>> derived;
  std::vector<Id> unplaced;
  auto setOf = [&](Id resource) { return decorationValue(m, resource, Decoration::DescriptorSet).value_or(0); };
  auto claim = [&](Id resource, SourceRegister slot) {
    if (slot.index >= limits::kBinding / kRegisterClasses.size())
      failAt(m, resource, "register {}{} is too high to have a binding", slot.kind, slot.index);
    setSourceRegister(m, resource, slot);
    ends[{slot.kind, slot.space, slot.index}] = slot.index + flatLength(m, storedType(m, resource));
  };
  for (Id global : m.globals) {
    if (m[global].op != Op::Variable || registerClass(m, global) == 0) continue;
    bool isGiven = takeGivenNumber(m, global, Decoration::Binding, kGivenBinding);
    if (isGiven) givenBindings.emplace(setOf(global), *decorationValue(m, global, Decoration::Binding));
    // A buffer's hidden counter comes with the buffer's clause.
    std::optional<SourceRegister> slot = takeMarkedRegister(m, global);
    if (m.nameOf(global).ends_with("@count")) slot.reset();
    if (slot) claim(global, *slot);
    if (isGiven || storageAt(m, global) == StorageClass::PushConstant) continue;
    slot ? void(derived.emplace_back(global, *slot)) : unplaced.push_back(global);
  }
  if (ends.empty() || !separatesClasses) return;

  for (auto [set, binding] : givenBindings)
    ends.try_emplace({kRegisterClasses[binding % 4], set, binding / 4}, binding / 4 + 1);
  // As dxc does, but it gives an unused one no register at all.
  IdMap<bool> isUsed = findUsedGlobals(m);
  std::stable_partition(unplaced.begin(), unplaced.end(), [&](Id resource) { return isUsed.get(resource); });
  for (Id resource : unplaced) {
    SourceRegister slot{registerClass(m, resource), 0, setOf(resource)};
    for (auto next = ends.lower_bound({slot.kind, slot.space, 0});
         next != ends.end() &&
         next->first < std::tuple(slot.kind, slot.space, slot.index + flatLength(m, storedType(m, resource)));
         ++next)
      slot.index = std::max(slot.index, next->second);
    claim(resource, slot);
    derived.emplace_back(resource, slot);
  }
  for (auto [resource, slot] : derived) {
    uint32_t binding = slot.binding();
    if (givenBindings.contains({slot.space, binding})) {
      failAt(m, resource, "register {}{} has binding {}, which a vk::binding also names; give '{}' one too", slot.kind,
             slot.index, binding, m.nameOf(m[resource].name ? resource : storedType(m, resource)));
    }
    decorate(m, resource, Decoration::DescriptorSet, slot.space);
    decorate(m, resource, Decoration::Binding, binding);
  }
}

void locateVaryings(Module& m) {
  for (StorageClass storage : {StorageClass::Input, StorageClass::Output}) Varyings(m, storage).locate();
}

}  // namespace sheen
