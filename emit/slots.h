// Where resources go, for every target. A target says which class each of its variables is in, and picks the rule that
// suits its API. Choices, shifts, overlaps and the report are dealt with here.
#pragma once

#include <functional>
#include <map>

#include "emit/options.h"
#include "emit/report.h"
#include "ir/module.h"

namespace sheen {

bool isResource(const Module& m, Id global);
BindingPoint bindingPointOf(const Module& m, Id resource);
// The elements of an array of resources, as for Slot::count.
uint32_t elementCount(const Module& m, Id resource);

bool isSampler(const Module& m, Id resource);

struct SlotRequest {
  Id variable;  // a resource of the input, or a duplicate of one that comes after it
  SlotClass kind = SlotClass::Binding;
  uint32_t count = 1;
  bool isTable = false;  // see NamedSlot
  // For a texture and sampler that OpenGL combines.
  Id texture;
  std::optional<BindingPoint> sampler;
};

// The slots of one class that an API has.
struct SlotRange {
  SlotClass kind = SlotClass::Binding;
  uint32_t end = 0;
  uint32_t first = 0;
};

struct PlacedResource {
  Id variable;
  Slot slot;
  bool isMoved = false;  // its set and binding do not tell where it is
  bool isTable = false;
};

// A request, with all that the rules go by.
struct SlotClaim : PlacedResource {
  BindingPoint point;
  uint32_t number = 0;  // the binding; for HLSL source, the register
  uint32_t copy = 0;    // how many claims before it have its point and class
  uint32_t shift = 0;
  uint32_t resource = ~0U;  // which of the input's it comes from, where that is needed
  bool isChosen = false;
  std::optional<uint32_t> chosenSpace;
  Id origin;  // the input's variable, where the request names one
  std::optional<BindingPoint> sampler;
  // Among linked stages. Another stage's claim has no variable.
  bool isUsedByAnyStage = false;
  uint32_t ownCount = 0;
};

// What one stage hands to the next in Direct3D, whose registers follow from the order of these.
struct SignatureElement {
  std::string semantic;
  std::string name;
  bool isFloat = true;
  bool isSigned = false;
  uint32_t bits = 32;
  uint32_t components = 4;
  std::vector<spv::Decoration> interpolation;
};

struct OutputSignatures {
  std::vector<SignatureElement> perVertex;
  std::vector<SignatureElement> perPatch;
};

// The claims of all the stages that are linked, which each then places alike.
struct LinkedSlots {
  using Key = std::tuple<SlotClass, BindingPoint, std::optional<BindingPoint>, uint32_t>;

  std::map<Key, SlotClaim> claims;
  std::map<spv::ExecutionModel, OutputSignatures> outputs;
  bool isComplete = false;  // until then, each stage adds its own
};

// Direct3D 12's space for what has no binding.
constexpr uint32_t kOwnSpace = 32;

// Each rule takes off the module's list any unused resource that is in the way, and refuses a used one.
class SlotTable {
 public:
  SlotTable(const Module& m, const EmitOptions& options, EmitReport* report);

  // Vulkan: each keeps its set and binding. This rewrites the decorations of those that are chosen or shifted.
  void placeDescriptors(Module& m);
  // Direct3D 12, whose stages share their registers: the register is the binding and the space the set. An array, or a
  // second variable at one binding, could cover another's register, and so has a space of its own.
  std::vector<PlacedResource> placeInSpaces(Module& m, List<SlotRequest> requests);
  // Small tables that a stage has to itself. In order of set and binding, each gets the slot of its binding; push
  // constants ask for the last slot, and host values for the one before. The others get the lowest that are free.
  std::vector<PlacedResource> placeInTables(Module& m, List<SlotRequest> requests, List<SlotRange> tables);

  // OpenGL, whose stages share their units: 16 for each set, of which push constants take the last of set 0. What
  // could there meet another stage's resource goes to units that its stage has to itself. OpenGL source keeps its own.
  // Where all stages are known, for linked ones and for a kernel whose units would overlap, they are packed instead.
  std::vector<PlacedResource> placeInUnits(Module& m, List<SlotRequest> requests);

  // Metal's argument buffers, which stages share: binding n has the id 2n, and its sampler 2n + 1. An array is a table
  // unless its id is chosen. `buffers` has the slot of each set.
  std::vector<PlacedResource> placeInArgumentBuffers(Module& m, List<SlotRequest> requests,
                                                     List<PlacedResource> buffers);

  // Reports all that was placed and is still in the module.
  void report(const Module& m, const std::function<std::string(Id)>& nameInOutput) const;

 private:
  struct Resource {
    Id variable;
    BindingPoint point;
    Name name;
    Name blockName;
  };

  std::vector<SlotClaim> claim(const Module& m, List<SlotRequest> requests) const;
  void findResources(std::span<SlotClaim> claims) const;
  void choose(const Module& m, std::span<SlotClaim> claims, const SlotChoice& choice) const;
  uint32_t shiftOf(SlotClass kind, std::optional<uint32_t> set) const;
  void joinOtherStages(const Module& m, std::vector<SlotClaim>& claims) const;
  void packUnits(Module& m, std::vector<SlotClaim>& claims) const;
  void placeInOwnUnits(Module& m, std::vector<SlotClaim>& claims) const;
  std::vector<PlacedResource> settle(std::vector<SlotClaim>& claims);

  const EmitOptions& options_;
  EmitReport* report_;
  std::vector<Resource> resources_;  // listed only for a report or a choice
  std::vector<SlotClaim> placed_;    // kept only for a report
};

}  // namespace sheen
