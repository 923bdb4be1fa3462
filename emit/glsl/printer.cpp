#include "emit/glsl/printer.h"

#include <fmt/core.h>

#include "emit/glsl/built_ins.h"
#include "emit/glsl/syntax.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

using spv::Capability;
using spv::ExecutionMode;

// GLSL must spell out every element of a zero, so a larger variable is left as undefined as it was in the input.
constexpr uint64_t kLargestZero = 64;

constexpr std::string_view kInterlock = "GL_ARB_fragment_shader_interlock";

constexpr std::pair<Capability, std::string_view> kExtensions[] = {
    {Capability::StorageBuffer16BitAccess, "GL_EXT_shader_16bit_storage"},
    {Capability::StorageBuffer8BitAccess, "GL_EXT_shader_8bit_storage"},
    {Capability::ShaderNonUniform, "GL_EXT_nonuniform_qualifier"},
    {Capability::DemoteToHelperInvocation, "GL_EXT_demote_to_helper_invocation"},
    {Capability::FragmentBarycentricKHR, "GL_EXT_fragment_shader_barycentric"},
    {Capability::Int64ImageEXT, "GL_EXT_shader_image_int64"},
    {Capability::RayQueryKHR, "GL_EXT_ray_query"},
    {Capability::SparseResidency, "GL_ARB_sparse_texture2"},
};

struct Mode {
  ExecutionMode mode;
  std::string_view declaration;  // empty if GLSL implies it
  std::string_view extension;
};

constexpr Mode kModes[] = {
    {ExecutionMode::OriginUpperLeft},
    {ExecutionMode::DepthReplacing},
    {ExecutionMode::StencilRefReplacingEXT},
    {ExecutionMode::LocalSizeId},
    {ExecutionMode::EarlyFragmentTests, "layout(early_fragment_tests) in;"},
    {ExecutionMode::PostDepthCoverage, "layout(post_depth_coverage) in;", "GL_ARB_post_depth_coverage"},
    {ExecutionMode::DepthGreater, "layout(depth_greater) out float gl_FragDepth;"},
    {ExecutionMode::DepthLess, "layout(depth_less) out float gl_FragDepth;"},
    {ExecutionMode::DepthUnchanged, "layout(depth_unchanged) out float gl_FragDepth;"},
    {ExecutionMode::PixelInterlockOrderedEXT, "layout(pixel_interlock_ordered) in;", kInterlock},
    {ExecutionMode::PixelInterlockUnorderedEXT, "layout(pixel_interlock_unordered) in;", kInterlock},
    {ExecutionMode::SampleInterlockOrderedEXT, "layout(sample_interlock_ordered) in;", kInterlock},
    {ExecutionMode::SampleInterlockUnorderedEXT, "layout(sample_interlock_unordered) in;", kInterlock},
    {ExecutionMode::DerivativeGroupQuadsKHR, "layout(derivative_group_quadsNV) in;",
     "GL_NV_compute_shader_derivatives"},
    {ExecutionMode::DerivativeGroupLinearKHR, "layout(derivative_group_linearNV) in;",
     "GL_NV_compute_shader_derivatives"},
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

GlslPrinter::GlslPrinter(const Module& module, const Structure& structure, Prelude& prelude)
    : Printer(module, structure, syntax()),
      prelude_(prelude),
      entryPoint_(module.entryPoints[0]),
      types_(module.idBound()) {}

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
    case Op::TypeSampledImage: out << imageTypeName(m, imageType(m, type), "sampler"); return;
    case Op::TypeImage:
      out << imageTypeName(m, imageType(m, type), imageType(m, type).storage ? "image" : "texture");
      return;
    case Op::TypeAccelerationStructureKHR: out << "accelerationStructureEXT"; return;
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
  if (isPointer(m, type)) prelude_.enable("GL_EXT_buffer_reference_uvec2");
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
  declarator(type, parameter);
}

void GlslPrinter::localDeclarator(Id type, Id named) {
  if (m[named].has(Flag::NoContraction)) out << "precise ";
  declarator(type, named);
}

void GlslPrinter::hint(const Inst& construct) {
  // The two masks use the same bits.
  constexpr std::string_view kLoopHints[] = {"", "[[unroll]] ", "[[dont_unroll]] ", ""};
  constexpr std::string_view kBranchHints[] = {"", "[[flatten]] ", "[[dont_flatten]] ", ""};
  std::string_view text = (construct.op == Op::Loop ? kLoopHints : kBranchHints)[construct.literal(0) & 3];
  if (!text.empty()) prelude_.enable("GL_EXT_control_flow_attributes");
  out << text;
}

void GlslPrinter::markData(Id type) {
  if (isLogicalPointer(m, type)) type = pointee(m, type);
  types_[innermostElement(m, type)].isData = true;
}

void GlslPrinter::findDataTypes() {
  for (Id id : declarations.list()) {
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

void GlslPrinter::nameInterface() {
  names.fix(entryFunction(m, entryPoint_), "main");
  for (size_t axis = 0; Id size : workgroupSize(m, entryPoint_)) {
    std::string text = fmt::format("gl_WorkGroupSize.{}", "xyz"[axis++]);
    if (m[size].op == Op::SpecConstant) names.fix(size, isSigned(m, m.typeOf(size)) ? "int(" + text + ")" : text);
  }
  for (Id id : declarations.list()) {
    if (isPhysicalPointer(m, id) && types_[id].isData) names.fix(id, blockName(pointee(m, id)));
    if (m[id].op != Op::Variable) continue;
    if (builtInOf(m, id)) names.fix(id, describeBuiltIn(m, id).name);
    Id type = storedType(m, id);
    bool isAnonymous = !m[id].name && isStruct(m, type) && types_[type].blocks == 1 && !types_[type].isData;
    if (!isAnonymous || !isBlock(id)) continue;
    names.fix(id, "");
    for (Id member : members(m, type)) names.assignGlobal(member, "member");
  }
}

void GlslPrinter::enableForType(Id type) {
  const Inst& inst = m[type];
  if (inst.op == Op::TypeFloat && inst.literalCount() > 1) refuse(type, "a float with another encoding than IEEE 754");
  if (inst.op == Op::TypeFloat && inst.literal(0) == 16)
    prelude_.enable("GL_EXT_shader_explicit_arithmetic_types_float16");
  if (inst.op == Op::TypeInt && inst.literal(0) == 8) prelude_.enable("GL_EXT_shader_explicit_arithmetic_types_int8");
  if (inst.op == Op::TypeInt && inst.literal(0) == 16) prelude_.enable("GL_EXT_shader_explicit_arithmetic_types_int16");
  bool needsWideBits = inst.op == Op::Constant && inst.literalCount() == 2 && isFloat(m, inst.type) &&
                       !std::isfinite(scalars::toDouble(constantBits(m, type), 64));
  if ((inst.op == Op::TypeInt && inst.literal(0) == 64) || needsWideBits)
    prelude_.enable("GL_EXT_shader_explicit_arithmetic_types_int64");
}

void GlslPrinter::workgroupLayout() {
  Ids sizes = workgroupSize(m, entryPoint_);
  if (sizes.empty()) return;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    Id size = sizes[axis];
    if (m[size].op != Op::Constant && m[size].op != Op::SpecConstant)
      refuse(size, "a workgroup size that is computed from specialisation constants");
    out << (axis == 0 ? "layout(" : ", ") << "local_size_"
        << "xyz"[axis] << " = " << std::max(1U, m[size].literal(0));
    if (auto id = decorationValue(m, size, spv::Decoration::SpecId))
      out << ", local_size_"
          << "xyz"[axis] << "_id = " << *id;
  }
  out << ") in;\n";
}

void GlslPrinter::executionModes() {
  workgroupLayout();
  for (Id mode : m.children(entryPoint_)) {
    const Mode* known = std::find_if(std::begin(kModes), std::end(kModes),
                                     [&](const Mode& row) { return row.mode == modeKind(m, mode); });
    if (known == std::end(kModes)) refuse(mode, fmt::format("the execution mode {}", spv::nameOf(modeKind(m, mode))));
    prelude_.enable(known->extension);
    if (!known->declaration.empty()) out << known->declaration << '\n';
  }
}

std::string GlslPrinter::print() {
  findDataTypes();
  nameInterface();
  nameDeclarations();
  for (auto [capability, extension] : kExtensions) {
    if (contains(m.header.capabilities, capability)) prelude_.enable(extension);
  }

  executionModes();
  paragraph();
  std::vector<Id> references;
  for (Id id : declarations.list()) {
    enableForType(id);
    if (!isPhysicalPointer(m, id) || !types_[id].isData) continue;
    out << "layout(buffer_reference) buffer " << names.text(references.emplace_back(id)) << ";\n";
  }
  for (Id id : declarations.list()) declare(id);
  for (Id pointer : references) referenceBlock(pointer);
  paragraph();
  for (const std::string& helper : prelude_.helpers.definitions()) out << helper;
  for (Id id : m.functions) function(id);

  // Printing is what finds the extensions, so their lines are put in front afterwards.
  std::string head = "#version 460\n";
  for (std::string_view extension : prelude_.extensions)
    head.append("#extension ").append(extension).append(" : require\n");
  return out.release().insert(0, head + "\n");
}

}  // namespace sheen::glsl
