#include <bitset>

#include "emit/lower/opengl_source.h"
#include "emit/slots.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/image.h"
#include "ir/semantics.h"
#include "ir/types.h"

namespace sheen {
namespace {

using Claims = std::vector<SlotClaim>;
using enum spv::ExecutionModel;

constexpr uint64_t kSlotsInSpace = uint64_t{1} << 32;
// A space of a resource's own reads as its copy, its set plus one and its binding: 1'02'0003.
constexpr uint32_t kSpacesForSet = 10'000;
constexpr uint32_t kSpacesForCopy = 1'000'000;
constexpr uint32_t kMostIds = 1 << 21;

constexpr uint64_t kUnitsForSet = 16;
constexpr uint64_t kPushConstantsUnit = kUnitsForSet - 1;
// How many of each set's bindings have a unit that the stages share.
constexpr uint32_t kSharedBindings[] = {16, 8, 8, 8};
constexpr SlotClass kUnitClasses[] = {SlotClass::UniformBlock, SlotClass::StorageBlock, SlotClass::TextureUnit,
                                      SlotClass::ImageUnit};

// The units between and after the shared ones. The first two runs are within the 32 textures of WebGL 2.
struct OwnUnits {
  spv::ExecutionModel stage;
  uint32_t first;
  uint32_t end;
};
constexpr OwnUnits kOwnUnits[] = {{Fragment, 24, 28},
                                  {Vertex, 28, 32},
                                  {Vertex, 40, 48},
                                  {TessellationEvaluation, 56, 60},
                                  {TessellationControl, 60, 62},
                                  {Geometry, 62, 64},
                                  {Fragment, 64, 128}};

std::string describe(const Module& m, const SlotClaim& claim) {
  if (claim.point.set == kOwnSet) return claim.point == kPushConstants ? "the push constants" : "the host values";
  if (claim.point.binding == kWholeSet) return fmt::format("the argument buffer of set {}", claim.point.set);
  std::string point = fmt::format("set {}, binding {}", claim.point.set, claim.point.binding);
  return m[claim.variable].name ? fmt::format("'{}' ({})", m.nameOf(claim.variable), point) : point;
}

void takeUnlessChosen(const Module& m, SlotClaim& claim, uint64_t usual) {
  if (claim.isChosen) return;
  if (usual + claim.shift >= kSlotsInSpace)
    failAt(m, claim.variable, "there is no slot as high as that of {}", describe(m, claim));
  claim.slot.index = uint32_t(usual + claim.shift);
}

// Drops the unused ones among those that `isInTheWay` picks, and says whether there were any.
template <class Predicate>
bool dropUnused(Module& m, Claims& claims, Predicate isInTheWay) {
  IdMap<bool> isUsed = findUsedGlobals(m);
  IdMap<bool> isDropped;
  size_t count = std::erase_if(claims, [&](const SlotClaim& claim) {
    return isDropped[claim.variable] = !isUsed.get(claim.variable) && !claim.isUsedByAnyStage &&
                                       claim.point != kHostValues && claim.point.binding != kWholeSet &&
                                       isInTheWay(claim);
  });
  removeGlobals(m, [&](Id global) { return isDropped.get(global); });
  return count > 0;
}

bool areAliases(const SlotClaim& a, const SlotClaim& b) {
  return hasAliases(a.slot.kind) && a.point == b.point && a.slot.index == b.slot.index && a.isTable == b.isTable;
}

// Sorts the claims by slot, and gives `visit` each that starts inside an earlier one, with that one.
template <class Visit>
void forEachOverlap(Claims& claims, Visit visit) {
  std::ranges::sort(claims, {}, [](const SlotClaim& claim) {
    return std::tuple(claim.slot.kind, claim.slot.space, claim.slot.index, claim.variable.index);
  });
  auto endOf = [](const Slot& slot) {
    if (slot.kind == SlotClass::Binding) return slot.index + uint64_t{1};
    return slot.count == 0 ? kSlotsInSpace : uint64_t(slot.index) + slot.count;
  };
  for (const SlotClaim* widest = nullptr; const SlotClaim& claim : claims) {
    bool isInTable =
        widest != nullptr && widest->slot.kind == claim.slot.kind && widest->slot.space == claim.slot.space;
    if (isInTable && claim.slot.index < endOf(widest->slot) && !areAliases(*widest, claim)) visit(*widest, claim);
    if (!isInTable || endOf(claim.slot) > endOf(widest->slot)) widest = &claim;
  }
}

[[noreturn]] void refuseOverlap(const Module& m, const SlotClaim& first, const SlotClaim& second) {
  failAt(m, second.variable, "{} and {} would both have the slot {}{}; give one of them another with --slot{}",
         describe(m, first), describe(m, second), nameOf(second.slot.kind), second.slot.index,
         second.slot.kind >= SlotClass::UniformBlock ? ", or have all packed with --link" : "");
}

bool never(const SlotClaim& /*first*/, const SlotClaim& /*second*/) { return false; }

template <class MayShare = decltype(&never)>
void separate(Module& m, Claims& claims, MayShare mayShare = never) {
  IdMap<bool> overlaps;
  bool hasOverlap = false;
  forEachOverlap(claims, [&](const SlotClaim& first, const SlotClaim& second) {
    if (mayShare(first, second)) return;
    overlaps[first.variable] = true;
    overlaps[second.variable] = hasOverlap = true;
  });
  if (!hasOverlap) return;
  dropUnused(m, claims, [&](const SlotClaim& claim) { return overlaps.get(claim.variable); });
  forEachOverlap(claims, [&](const SlotClaim& first, const SlotClaim& second) {
    if (!mayShare(first, second)) refuseOverlap(m, first, second);
  });
}

class Occupancy {
 public:
  static constexpr uint32_t kMostSlots = 128;

  explicit Occupancy(SlotRange range) : range_(range) {}

  bool take(SlotClaim& claim, uint64_t first) {
    uint32_t count = claim.slot.count;
    if (count == 0 || first < range_.first || first + count > range_.end) return false;
    Bits wanted = ~Bits() >> (Bits().size() - count) << first;
    if ((taken_ & wanted).any()) return false;
    taken_ |= wanted;
    claim.slot.index = uint32_t(first);
    return true;
  }

  bool takeLowest(SlotClaim& claim, uint32_t floor) {
    for (uint32_t first = floor; first < range_.end; ++first) {
      if (take(claim, first)) return true;
    }
    return false;
  }

  void block(uint64_t first, uint64_t end) {
    for (uint64_t slot = first; slot < std::min<uint64_t>(end, kMostSlots); ++slot) taken_.set(slot);
  }

 private:
  using Bits = std::bitset<kMostSlots>;
  SlotRange range_;
  Bits taken_;
};

uint32_t usualSlot(const SlotClaim& claim, SlotRange range) {
  if (claim.point.binding == kWholeSet) return claim.point.set;
  return claim.point.set == kOwnSet ? range.end - 1 - claim.point.binding : claim.number;
}

// Gives the first claim that finds no room, or null. Nothing is moved to below `floor`.
const SlotClaim* fill(std::span<SlotClaim> claims, SlotRange range, uint32_t floor, bool packs) {
  Occupancy occupancy(range);
  for (SlotClaim& claim : claims) {
    if (claim.isChosen && !occupancy.take(claim, claim.slot.index)) return &claim;
  }
  for (SlotClaim& claim : claims)
    claim.isMoved =
        !claim.isChosen && (packs || !occupancy.take(claim, uint64_t(usualSlot(claim, range)) + claim.shift));
  for (SlotClaim& claim : claims) {
    if (claim.isMoved && !occupancy.takeLowest(claim, floor)) return &claim;
    claim.isMoved = claim.slot.index != usualSlot(claim, range);
  }
  return nullptr;
}

std::span<SlotClaim> tableOf(Claims& claims, SlotClass kind) {
  auto classOf = [](const SlotClaim& claim) { return claim.slot.kind; };
  auto first = std::ranges::lower_bound(claims, kind, {}, classOf);
  return {std::to_address(first), size_t(std::ranges::upper_bound(claims, kind, {}, classOf) - first)};
}

// Where the usual slots leave no gap that is wide enough, all are packed.
const SlotClaim* fillTable(Claims& claims, SlotRange range, uint32_t floor) {
  std::span<SlotClaim> table = tableOf(claims, range.kind);
  return fill(table, range, floor, false) == nullptr ? nullptr : fill(table, range, floor, true);
}

[[noreturn]] void refuseForRoom(const Module& m, const SlotClaim& claim, SlotRange range) {
  if (claim.slot.count == 0)
    failAt(m, claim.variable, "{} is an unbounded array, which has no slots here", describe(m, claim));
  if (claim.isChosen) {
    failAt(m, claim.variable, "the slot {}{} for {} is taken, or outside {} to {}", nameOf(range.kind),
           claim.slot.index, describe(m, claim), range.first, range.end - 1);
  }
  failAt(m, claim.variable, "there is no room for {} in the {} slots of the class '{}'", describe(m, claim),
         range.end - range.first, nameOf(range.kind));
}

uint64_t usualUnit(const SlotClaim& claim) {
  return claim.point.set == kOwnSet ? kPushConstantsUnit : claim.point.set * kUnitsForSet + claim.number;
}

// Whether every stage that has the claim's usual unit must mean the same by it.
bool canShareUnit(const Module& m, const SlotClaim& claim) {
  uint32_t set = claim.point.set;
  if (set == kOwnSet) return true;
  if (claim.slot.count != 1 || set >= std::size(kSharedBindings) || claim.number >= kSharedBindings[set]) return false;
  if (claim.slot.kind == SlotClass::UniformBlock) return usualUnit(claim) + claim.shift != kPushConstantsUnit;
  if (claim.slot.kind != SlotClass::TextureUnit) return true;
  // A unit holds a sampler too. Where the shader picks that, the fragment stage's first pick has the texture's unit.
  bool picksSampler = claim.origin != claim.variable &&
                      imageType(m, innermostElement(m, storedType(m, claim.variable))).dim != spv::Dim::Buffer;
  return claim.copy == 0 && (!picksSampler || stageOf(m, m.entryPoints[0]) == Fragment);
}

// Places the claims that cannot share a unit, and gives the first that finds no room, or null.
const SlotClaim* fillOwnUnits(const Module& m, std::span<SlotClaim> claims, uint32_t shift) {
  Occupancy occupancy({.end = Occupancy::kMostSlots});
  uint64_t done = 0;
  for (const OwnUnits& run : kOwnUnits) {
    if (run.stage != stageOf(m, m.entryPoints[0])) continue;
    occupancy.block(done, uint64_t{run.first} + shift);
    done = uint64_t{run.end} + shift;
  }
  occupancy.block(done, Occupancy::kMostSlots);
  auto staysPut = [&](const SlotClaim& claim) { return claim.isChosen || canShareUnit(m, claim); };
  for (const SlotClaim& claim : claims) {
    if (staysPut(claim)) occupancy.block(claim.slot.index, uint64_t{claim.slot.index} + claim.slot.count);
  }
  for (SlotClaim& claim : claims) {
    if (!staysPut(claim) && !occupancy.takeLowest(claim, 0)) return &claim;
  }
  return nullptr;
}

}  // namespace

void SlotTable::placeDescriptors(Module& m) {
  if (resources_.empty() && options_.shifts.empty()) return;
  std::vector<SlotRequest> requests;
  for (Id global : m.globals) {
    if (!isResource(m, global)) continue;
    bool isPushed = storageAt(m, global) == spv::StorageClass::PushConstant;
    requests.push_back({global, isPushed ? SlotClass::PushConstants : SlotClass::Binding, elementCount(m, global)});
  }
  Claims claims = claim(m, requests);
  for (SlotClaim& claim : claims) {
    if (claim.slot.kind != SlotClass::Binding) continue;
    takeUnlessChosen(m, claim, claim.point.binding);
    claim.slot.space = claim.chosenSpace.value_or(claim.point.set);
    claim.isMoved = BindingPoint{claim.slot.space, claim.slot.index} != claim.point;
    if (!claim.isMoved || !claim.variable) continue;
    decorate(m, claim.variable, spv::Decoration::DescriptorSet, claim.slot.space);
    decorate(m, claim.variable, spv::Decoration::Binding, claim.slot.index);
  }
  forEachOverlap(claims, [&](const SlotClaim& first, const SlotClaim& second) { refuseOverlap(m, first, second); });
  settle(claims);
}

std::vector<PlacedResource> SlotTable::placeInSpaces(Module& m, List<SlotRequest> requests) {
  Claims claims = claim(m, requests);
  for (SlotClaim& claim : claims) {
    auto [set, binding] = claim.point;
    takeUnlessChosen(m, claim, claim.number);
    claim.slot.space = claim.chosenSpace.value_or(set == kOwnSet ? kOwnSpace : set);
    if (!claim.isChosen && (claim.slot.count != 1 || claim.copy != 0))
      claim.slot.space = claim.copy * kSpacesForCopy + (set + 1) * kSpacesForSet + binding;
    claim.isMoved = set != kOwnSet && !sourceRegisterOf(m, claim.variable) &&
                    BindingPoint{claim.slot.space, claim.slot.index} != claim.point;
  }
  separate(m, claims);
  return settle(claims);
}

void SlotTable::packUnits(Module& m, Claims& claims) const {
  std::ranges::stable_sort(claims, {}, [](const SlotClaim& claim) { return claim.slot.kind; });
  for (SlotClass kind : kUnitClasses) {
    SlotRange range{kind, Occupancy::kMostSlots};
    auto pack = [&] { return fill(tableOf(claims, kind), range, shiftOf(kind, std::nullopt), true); };
    if (pack() != nullptr) dropUnused(m, claims, [&](const SlotClaim& claim) { return claim.slot.kind == kind; });
    if (const SlotClaim* homeless = pack()) refuseForRoom(m, *homeless, range);
  }
}

void SlotTable::placeInOwnUnits(Module& m, Claims& claims) const {
  for (SlotClass kind : kUnitClasses) {
    auto place = [&] { return fillOwnUnits(m, tableOf(claims, kind), shiftOf(kind, std::nullopt)); };
    if (place() == nullptr) continue;
    dropUnused(m, claims, [&](const SlotClaim& claim) { return claim.slot.kind == kind && !canShareUnit(m, claim); });
    if (const SlotClaim* homeless = place()) {
      failAt(m, homeless->variable,
             "{} does not fit the OpenGL units that no other stage can have; compile the stages together with --link, "
             "or give it a unit with --slot",
             describe(m, *homeless));
    }
  }
}

std::vector<PlacedResource> SlotTable::placeInUnits(Module& m, List<SlotRequest> requests) {
  Claims claims = claim(m, requests);
  auto keepsOwn = [&](const SlotClaim& claim) {
    return claim.slot.kind != SlotClass::Uniform && isMatchedByName(m, claim.variable);
  };
  auto mayShare = [&](const SlotClaim& first, const SlotClaim& second) {
    bool areAliases = first.point == second.point && first.slot.kind != SlotClass::TextureUnit;
    return areAliases || first.slot.kind == SlotClass::Uniform || keepsOwn(second);
  };
  bool isOpenGlSource = std::ranges::any_of(claims, keepsOwn);
  if (isOpenGlSource) std::erase_if(claims, [](const SlotClaim& claim) { return !claim.variable; });
  bool packs = options_.linkedSlots && !isOpenGlSource;
  bool isKernel = stageOf(m, m.entryPoints[0]) == GLCompute;
  bool mayMeetOthers = !packs && !isOpenGlSource && !isKernel;
  for (SlotClaim& claim : claims) {
    if (mayMeetOthers) claim.number = claim.point.binding;  // another stage may know nothing of HLSL's registers
    if (packs || claim.slot.kind == SlotClass::Uniform || (mayMeetOthers && !canShareUnit(m, claim))) continue;
    if (!claim.isChosen && usualUnit(claim) + claim.shift + claim.slot.count > INT32_MAX)
      failAt(m, claim.variable, "OpenGL has no unit for {}; give it one with --slot", describe(m, claim));
    takeUnlessChosen(m, claim, usualUnit(claim));
  }
  if (mayMeetOthers) placeInOwnUnits(m, claims);
  for (SlotClaim& claim : claims)
    claim.isMoved =
        claim.slot.kind != SlotClass::Uniform && (claim.isChosen || claim.slot.index != claim.point.binding);
  if (isKernel && !packs && !isOpenGlSource)
    forEachOverlap(claims, [&](const SlotClaim& first, const SlotClaim& second) { packs |= !mayShare(first, second); });
  packs ? packUnits(m, claims) : separate(m, claims, mayShare);
  return settle(claims);
}

std::vector<PlacedResource> SlotTable::placeInTables(Module& m, List<SlotRequest> requests, List<SlotRange> tables) {
  Claims claims = claim(m, requests);
  for (SlotRange range : tables) {
    uint32_t floor = shiftOf(range.kind, std::nullopt);
    if (fillTable(claims, range, floor) == nullptr) continue;
    auto isInTable = [&](const SlotClaim& claim) { return claim.slot.kind == range.kind; };
    dropUnused(m, claims, [&](const SlotClaim& claim) { return isInTable(claim) && claim.slot.count == 0; });
    if (fillTable(claims, range, floor) != nullptr) dropUnused(m, claims, isInTable);
    if (const SlotClaim* homeless = fillTable(claims, range, floor)) refuseForRoom(m, *homeless, range);
  }
  std::ranges::sort(claims, {}, [](const SlotClaim& claim) { return std::pair(claim.slot.kind, claim.slot.index); });
  return settle(claims);
}

std::vector<PlacedResource> SlotTable::placeInArgumentBuffers(Module& m, List<SlotRequest> requests,
                                                              List<PlacedResource> buffers) {
  Claims claims = claim(m, requests);
  std::erase_if(claims, [](const SlotClaim& claim) { return !claim.variable; });
  for (SlotClaim& claim : claims) {
    takeUnlessChosen(m, claim, uint64_t{2} * claim.point.binding + (isSampler(m, claim.variable) ? 1 : 0));
    claim.isTable = isArray(m, storedType(m, claim.variable)) && (!claim.isChosen || claim.slot.count == 0);
    if (claim.isTable) claim.slot.count = 1;
    if (uint64_t(claim.slot.index) + claim.slot.count > kMostIds)
      failAt(m, claim.variable, "{} would need an id of over {} in its argument buffer", describe(m, claim), kMostIds);
    claim.slot.space =
        std::ranges::find(buffers, BindingPoint{claim.point.set, kWholeSet}, [&](const PlacedResource& buffer) {
          return bindingPointOf(m, buffer.variable);
        })->slot.index;
  }
  separate(m, claims);
  return settle(claims);
}

}  // namespace sheen
