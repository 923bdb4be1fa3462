#include "emit/glsl/printer.h"

#include <fmt/core.h>

#include "emit/glsl/images.h"
#include "emit/glsl/limits.h"
#include "emit/glsl/stages.h"
#include "emit/glsl/syntax.h"
#include "emit/lower/stage_structs.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"

#include "ir/types.h"

namespace sheen::glsl {
namespace {

using spv::Capability;

// GLSL must spell out every element of a zero, so a larger variable is left as undefined as it was in the input.
constexpr uint64_t kLargestZero = 64;

// Vulkan's extensions that go with a capability, and not with any one instruction.
constexpr std::pair<Capability, const Feature*> kCapabilities[] = {
    {Capability::StorageBuffer16BitAccess, &feature::kStorage16},
    {Capability::StorageBuffer8BitAccess, &feature::kStorage8},
    {Capability::ShaderNonUniform, &feature::kNonUniform},
    {Capability::DemoteToHelperInvocation, &feature::kDemote},
    {Capability::FragmentBarycentricKHR, &feature::kBarycentrics},
    {Capability::Int64ImageEXT, &feature::kImageInt64},
    {Capability::RayQueryKHR, &feature::kRayQuery},
    {Capability::SparseResidency, &feature::kSparse},
};

// Saturates just above the limit, and counts an array of unknown length as that too.
uint64_t leafCount(const Module& m, Id type) {
  uint64_t count = isStruct(m, type) ? 0 : 1;
  if (isArray(m, type))
    count = partCount(m, type) == 0 ? kLargestZero + 1 : partCount(m, type) * leafCount(m, partType(m, type));
  for (uint32_t i = 0; isStruct(m, type) && i < partCount(m, type) && count <= kLargestZero; ++i)
    count += leafCount(m, partType(m, type, i));
  return std::min(count, kLargestZero + 1);
}

}  // namespace

GlslPrinter::GlslPrinter(const Module& module, const Structure& structure, Prelude& prelude,
                         const IdMap<BlockLayout>& layouts, const GlOptions& options)
    : Printer(module, structure, syntax()),
      prelude_(prelude),
      dialect_(prelude.dialect),
      layouts_(layouts),
      options_(options),
      entryPoint_(module.entryPoints[0]),
      stage_(stageOf(module, entryPoint_)),
      types_(module.idBound()) {
  linesNameFiles = dialect_.isVulkan();
}

void GlslPrinter::typeName(Id type) {
  switch (m[type].op) {
    case Op::TypeBool:
    case Op::TypeInt:
    case Op::TypeFloat:
    case Op::TypeVector:
    case Op::TypeMatrix: return printNumericType(out, m, type);
    case Op::TypeStruct:
    case Op::TypePointer: return name(type);
    case Op::TypeArray:
    case Op::TypeRuntimeArray: typeName(innermostElement(m, type)); return arraySuffix(type);
    case Op::TypeVoid: out << "void"; return;
    case Op::TypeSampler: out << "sampler"; return;
    case Op::TypeSampledImage:
    case Op::TypeImage: {
      ImageType image = imageType(m, type);
      if (isWidened(image, dialect_)) image.dim = spv::Dim::Dim2D;
      out << imageTypeName(m, image,
                           m[type].op == Op::TypeSampledImage ? "sampler"
                           : image.storage                    ? "image"
                                                              : "texture");
      return;
    }
    case Op::TypeAccelerationStructureKHR: out << rayTracingName(m, "accelerationStructureEXT"); return;
    case Op::TypeRayQueryKHR: out << "rayQueryEXT"; return;
    default: refuse(type, fmt::format("Op{}", spv::nameOf(m[type].op)));
  }
}

void GlslPrinter::aggregate(Id type, Ids parts) {
  typeName(type);
  out << (parts.empty() ? "(0" : "(");
  list(parts);
  out << ')';
}

void GlslPrinter::zeroAggregate(Id type) {
  if (isPointer(m, type)) prelude_.require(feature::kVectorReferences, type);
  if (!isPointer(m, type) && !isStruct(m, type) && partCount(m, type) == 0) refuse(type, "a zero of this type");
  typeName(type);
  out << (isPointer(m, type) ? "(uvec2(0u)" : partCount(m, type) == 0 ? "(0" : "(");
  for (uint32_t i = 0; i < partCount(m, type); ++i) {
    if (i > 0) out << ", ";
    zero(partType(m, type, i));
  }
  out << ')';
}

bool GlslPrinter::hasZero(Id type) { return leafCount(m, type) <= kLargestZero && Printer::hasZero(type); }

void GlslPrinter::parameter(Id parameter) {
  Id type = m.typeOf(parameter);
  if (isLogicalPointer(m, type)) {
    type = pointee(m, type);
    if (!holdsHandle(m, type) && m[type].op != Op::TypeRayQueryKHR) out << "inout ";
  }
  precision(type, parameter);
  declarator(type, parameter);
}

void GlslPrinter::localDeclarator(Id type, Id named) {
  // What feeds an invariant output is marked too, and there `invariant` says enough.
  if (m[named].has(Flag::NoContraction) && (prelude_.has(feature::kPrecise) || !hasInvariant_)) {
    prelude_.require(feature::kPrecise, named);
    out << "precise ";
  }
  precision(type, named);
  declarator(type, named);
}

void GlslPrinter::functionHead(Id function) {
  precision(m.typeOf(function), function);
  Printer::functionHead(function);
}

bool GlslPrinter::defaultsToMediump() const {
  return dialect_.isEs() && options_.fragmentPrecision == EsPrecision::Medium &&
         stage_ == spv::ExecutionModel::Fragment;
}

// Most samplers and images have no default precision.
void GlslPrinter::precision(Id type, Id owner) {
  if (!dialect_.isEs()) return;
  type = innermostElement(m, type);
  bool isOpaque = m[type].op == Op::TypeSampledImage || m[type].op == Op::TypeImage;
  bool isUniform = m[owner].op == Op::Variable && storageAt(m, owner) == spv::StorageClass::UniformConstant;
  // Mesa crashes on interpolating a mediump input.
  bool mayBeInterpolated = isStageVariable(m, owner) && storageAt(m, owner) == spv::StorageClass::Input &&
                           isFloat(m, type) &&
                           m.mayHaveAny({Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset});
  if (m[owner].has(Flag::RelaxedPrecision) && !mayBeInterpolated &&
      (isOpaque || isFloat(m, type) || isInteger(m, type))) {
    out << "mediump ";
  } else if (isOpaque || ((isUniform || mayBeInterpolated) && isFloat(m, type) && defaultsToMediump())) {
    out << "highp ";
  }
}

void GlslPrinter::hint(const Inst& construct) {
  // The two masks use the same bits.
  constexpr std::string_view kLoopHints[] = {"", "[[unroll]] ", "[[dont_unroll]] ", ""};
  constexpr std::string_view kBranchHints[] = {"", "[[flatten]] ", "[[dont_flatten]] ", ""};
  std::string_view text = (construct.op == Op::Loop ? kLoopHints : kBranchHints)[construct.literal(0) & 3];
  if (text.empty() || !prelude_.has(feature::kLoopHints)) return;
  prelude_.require(feature::kLoopHints);
  out << text;
}

void GlslPrinter::markData(Id type) {
  if (isLogicalPointer(m, type)) type = pointee(m, type);
  types_[innermostElement(m, type)].isData = true;
}

void GlslPrinter::findDataTypes() {
  for (Id id : declarations.list()) {
    hasInvariant_ |= m[id].decorations && hasDecoration(m, id, spv::Decoration::Invariant);
    if (m[id].op == Op::Variable && isBlock(id)) {
      ++types_[innermostElement(m, storedType(m, id))].blocks;
    } else if (m[id].type) {
      markData(m.typeOf(id));
    } else if (isPhysicalPointer(m, id) && !isStruct(m, pointee(m, id))) {
      markData(pointee(m, id));
    }
  }
  for (Id function : m.functions) {
    markData(m.typeOf(function));
    for (Id parameter : functionParameters(m, function)) markData(m.typeOf(parameter));
    forEachInstruction(m, function, [&](Id id) {
      bool isPlace = m[id].op == Op::AccessChain || (m[id].op == Op::Intrinsic && isPointer(m, m.typeOf(id)));
      if (!isPlace) markData(m.typeOf(id));
    });
  }
}

void GlslPrinter::constantMacros() {
  for (Id id : declarations.list()) {
    std::optional<uint32_t> specId = decorationValue(m, id, spv::Decoration::SpecId);
    if (!specId) continue;
    out << "#ifndef " << kConstantMacro << *specId << "\n#define " << kConstantMacro << *specId << ' ';
    bool isSize = contains(workgroupSize(m, entryPoint_), id);
    literal(m.typeOf(id), std::max(constantBits(m, id), uint64_t{isSize ? 1U : 0U}));
    out << "\n#endif\n";
  }
  paragraph();
}

std::string GlslPrinter::print() {
  findDataTypes();
  nameInterface();
  nameDeclarations();
  for (auto [capability, feature] : kCapabilities) {
    if (dialect_.isVulkan() && contains(m.header.capabilities, capability)) prelude_.require(*feature);
  }
  if (m.debug.writesLines && dialect_.isVulkan()) prelude_.require(feature::kFileNames);

  if (dialect_.isEs())
    out << "precision " << (defaultsToMediump() ? "mediump" : "highp") << " float;\nprecision highp int;\n\n";
  if (!dialect_.isVulkan()) constantMacros();
  executionModes();
  paragraph();
  std::vector<Id> references;
  for (Id id : declarations.list()) {
    requireForDeclaration(m, id, prelude_);
    if (!isPhysicalPointer(m, id) || !types_[id].isData) continue;
    out << "layout(buffer_reference) buffer " << names.text(references.emplace_back(id)) << ";\n";
  }
  for (Id id : declarations.list()) declare(id);
  for (Id pointer : references) referenceBlock(pointer);
  paragraph();
  for (const std::string& helper : prelude_.helpers.definitions()) out << helper;
  for (Id id : m.functions) function(id);

  // Printing is what finds the extensions, so their lines are put in front afterwards.
  std::string head = prelude_.directives() + "\n";
  if (observer != nullptr) observer->prepend(head.size());
  return out.text().insert(0, head);
}

}  // namespace sheen::glsl
