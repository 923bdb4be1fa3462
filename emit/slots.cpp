// From requests to claims, and from claims to the report. The rules are in slot_rules.cpp.
#include "emit/slots.h"

#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/error.h"
#include "ir/semantics.h"

namespace sheen {
namespace {

using spv::Decoration;
using spv::StorageClass;

// The first class of its API.
SlotClass apiOf(SlotClass kind) {
  for (SlotClass first : {SlotClass::UniformBlock, SlotClass::Buffer, SlotClass::B}) {
    if (kind >= first) return first;
  }
  return SlotClass::Binding;
}

void takeSourceRegister(const Module& m, SlotClaim& claim) {
  std::optional<SourceRegister> given = sourceRegisterOf(m, claim.variable);
  if (!given || claim.copy != 0 || nameOf(claim.slot.kind) != std::string_view(&given->kind, 1)) return;
  claim.isChosen = true;
  claim.slot.index = given->index + claim.shift;
  claim.chosenSpace = given->space;
}

// Metal and OpenGL have small tables, and one for each class, so they have no use for the gaps that Vulkan needs.
void countByRegister(const Module& m, SlotClaim& claim) {
  std::optional<SourceRegister> given = sourceRegisterOf(m, claim.variable);
  if (!given || claim.slot.kind < SlotClass::B || claim.point.binding != given->binding()) return;
  claim.number =
      claim.slot.kind == SlotClass::StorageBlock ? given->index * 2 + (given->kind == 't' ? 1 : 0) : given->index;
}

}  // namespace

bool isResource(const Module& m, Id global) {
  if (m[global].op != Op::Variable && m[global].op != Op::UntypedVariableKHR) return false;
  StorageClass storage = storageAt(m, global);
  return storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
         storage == StorageClass::StorageBuffer || storage == StorageClass::PushConstant;
}

BindingPoint bindingPointOf(const Module& m, Id resource) {
  if (storageAt(m, resource) == StorageClass::PushConstant) return kPushConstants;
  return {decorationValue(m, resource, Decoration::DescriptorSet).value_or(0),
          decorationValue(m, resource, Decoration::Binding).value_or(0)};
}

uint32_t elementCount(const Module& m, Id resource) {
  if (m[resource].op != Op::Variable) return 1;
  uint64_t count = 1;
  for (Id type = storedType(m, resource); isArray(m, type); type = partType(m, type)) {
    count *= partCount(m, type);
    if (count > UINT32_MAX) return 0;
  }
  return uint32_t(count);
}

bool isSampler(const Module& m, Id resource) {
  return m[resource].op == Op::Variable && m[innermostElement(m, storedType(m, resource))].op == Op::TypeSampler;
}

SlotTable::SlotTable(const Module& m, const EmitOptions& options, EmitReport* report)
    : options_(options), report_(report) {
  if (report == nullptr && options.slots.empty()) return;
  for (Id global : m.globals) {
    if (!isResource(m, global)) continue;
    Name blockName = m[global].op == Op::Variable ? m[innermostElement(m, storedType(m, global))].name : Name{};
    resources_.push_back({global, bindingPointOf(m, global), m[global].name, blockName});
    std::string_view name = m.strings[m[global].name ? m[global].name : blockName];
    if (report != nullptr) report->resources.push_back({global.index, std::string(name), resources_.back().point});
  }
}

uint32_t SlotTable::shiftOf(SlotClass kind, std::optional<uint32_t> set) const {
  uint32_t amount = 0;
  for (const SlotShift& shift : options_.shifts) {
    if (shift.kind == kind && (!shift.set || shift.set == set)) amount = shift.amount;
  }
  return set == kOwnSet ? 0 : amount;
}

// A duplicate belongs to the latest resource at its point.
void SlotTable::findResources(std::span<SlotClaim> claims) const {
  IdMap<uint32_t> numbers;
  std::map<BindingPoint, uint32_t> latest;
  for (uint32_t number = 0; const Resource& resource : resources_) {
    numbers[resource.variable] = ++number;
    latest.emplace(resource.point, number);
  }
  for (SlotClaim& claim : claims) {
    uint32_t& number = latest[claim.point];
    if (numbers.get(claim.origin) != 0) number = numbers.get(claim.origin);
    claim.resource = number - 1;
  }
}

void SlotTable::choose(const Module& m, std::span<SlotClaim> claims, const SlotChoice& choice) const {
  auto isMeant = [&](const SlotClaim& claim) {
    if (apiOf(claim.slot.kind) != apiOf(choice.kind)) return false;
    if (choice.name.empty()) return claim.point == choice.point;
    if (claim.sampler && m.nameOf(claim.variable) == choice.name) return true;
    return claim.resource < resources_.size() && (m.strings[resources_[claim.resource].name] == choice.name ||
                                                  m.strings[resources_[claim.resource].blockName] == choice.name);
  };
  const SlotClaim* misfit = nullptr;
  const SlotClaim* first = nullptr;
  for (SlotClaim& claim : claims) {
    if (!isMeant(claim)) continue;
    if (claim.slot.kind != choice.kind) {
      misfit = &claim;
      continue;
    }
    if (first == nullptr) first = &claim;
    // In Metal, both halves of a combined sampler can be in one class, and the sampler then follows the texture.
    bool follows =
        apiOf(choice.kind) == SlotClass::Buffer && isSampler(m, claim.variable) && !isSampler(m, first->variable);
    if (&claim != first && !hasAliases(choice.kind) && (!follows || claim.resource != first->resource)) continue;
    claim.isChosen = true;
    claim.slot.index = choice.index + (follows ? std::max(1U, first->slot.count) : 0);
    claim.chosenSpace = choice.space;
  }
  if (misfit == nullptr || first != nullptr) return;
  failAt(m, misfit->variable, "'{}' cannot have the slot {}{}: its class here is {}", m.nameOf(misfit->variable),
         nameOf(choice.kind), choice.index, nameOf(misfit->slot.kind));
}

// In order of class, set and binding.
std::vector<SlotClaim> SlotTable::claim(const Module& m, List<SlotRequest> requests) const {
  std::vector<SlotClaim> claims(requests.size());
  for (size_t i = 0; const auto& [variable, kind, count, isTable, texture, sampler] : requests) {
    SlotClaim& claim = claims[i++];
    claim.variable = variable;
    claim.origin = texture ? texture : variable;
    claim.sampler = sampler;
    claim.isTable = isTable;
    claim.slot = {.kind = kind, .count = count};
    claim.point = bindingPointOf(m, variable);
    claim.number = claim.point.binding;
    claim.shift = shiftOf(kind, claim.point.set);
  }
  if (!resources_.empty()) findResources(claims);
  std::ranges::sort(claims, {}, [](const SlotClaim& claim) {
    return std::tuple(claim.slot.kind, claim.point, claim.sampler, claim.variable.index);
  });
  for (size_t i = 1; i < claims.size(); ++i) {
    const SlotClaim& previous = claims[i - 1];
    if (claims[i].slot.kind == previous.slot.kind && claims[i].point == previous.point)
      claims[i].copy = previous.copy + 1;
  }
  for (SlotClaim& claim : claims) takeSourceRegister(m, claim);
  for (const SlotChoice& choice : options_.slots) choose(m, claims, choice);
  for (SlotClaim& claim : claims) countByRegister(m, claim);
  if (options_.linkedSlots) joinOtherStages(m, claims);
  return claims;
}

// Metal's ids are placed apart from its other classes.
void SlotTable::joinOtherStages(const Module& m, std::vector<SlotClaim>& claims) const {
  LinkedSlots& linked = *options_.linkedSlots;
  std::map<LinkedSlots::Key, SlotClaim> own;
  for (LinkedSlots::Key key; const SlotClaim& claim : claims) {
    auto [kind, point, sampler, repeats] = key;
    bool isRepeat = !own.empty() && kind == claim.slot.kind && point == claim.point && sampler == claim.sampler;
    key = {claim.slot.kind, claim.point, claim.sampler, isRepeat ? repeats + 1 : 0};
    own.emplace(key, claim);
  }
  if (!linked.isComplete) {
    IdMap<bool> isUsed = findUsedGlobals(m);
    for (const auto& [key, claim] : own) {
      SlotClaim& shared = linked.claims.try_emplace(key, claim).first->second;
      uint32_t count =
          shared.slot.count == 0 || claim.slot.count == 0 ? 0 : std::max(shared.slot.count, claim.slot.count);
      bool isUsedByAny = shared.isUsedByAnyStage || isUsed.get(claim.variable);
      if (claim.isChosen) shared = claim;
      shared.slot.count = count;
      shared.isUsedByAnyStage = isUsedByAny;
    }
  }
  bool areIds = !claims.empty() && claims[0].slot.kind == SlotClass::Id;
  claims.clear();
  for (const auto& [key, shared] : linked.claims) {
    if ((shared.slot.kind == SlotClass::Id) != areIds) continue;
    auto found = own.find(key);
    SlotClaim mine = found != own.end() ? found->second : SlotClaim{};
    SlotClaim& claim = claims.emplace_back(shared);
    claim.variable = mine.variable;
    claim.resource = mine.resource;
    claim.ownCount = mine.slot.count;
  }
}

std::vector<PlacedResource> SlotTable::settle(std::vector<SlotClaim>& claims) {
  std::erase_if(claims, [](const SlotClaim& claim) { return !claim.variable; });
  for (SlotClaim& claim : claims) {
    if (claim.ownCount != 0 && !claim.isTable) claim.slot.count = claim.ownCount;
  }
  if (report_ != nullptr) placed_.insert(placed_.end(), claims.begin(), claims.end());
  return {claims.begin(), claims.end()};
}

void SlotTable::report(const Module& m, const std::function<std::string(Id)>& nameInOutput) const {
  if (report_ == nullptr) return;
  IdMap<bool> isDeclared(m.idBound());
  for (Id global : m.globals) isDeclared[global] = true;
  for (const SlotClaim& claim : placed_) {
    if (!isDeclared.get(claim.variable)) continue;
    NamedSlot slot{claim.slot, nameInOutput(claim.variable), claim.sampler, isSampler(m, claim.variable),
                   claim.isTable};
    if (claim.point == kHostValues) {
      report_->hostValuesSlot = std::move(slot);
    } else if (claim.resource < resources_.size()) {
      report_->resources[claim.resource].slots.push_back(std::move(slot));
    }
  }
}

}  // namespace sheen
