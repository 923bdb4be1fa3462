#include "compiler/api/reflection.h"

#include "compiler/source.h"
#include "emit/glsl/syntax.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/entry_point.h"
#include "ir/opt/specialise.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen::api {
namespace {

using spv::Decoration;
using spv::StorageClass;

template <class T>
void expose(const std::vector<T>& items, const T*& first, size_t& count) {
  first = items.data();
  count = items.size();
}

uint32_t valueOrNone(const Module& m, Id id, Decoration kind) {
  return decorationValue(m, id, kind).value_or(SHEEN_NONE);
}

std::string opaqueName(const Module& m, Id type) {
  switch (m[type].op) {
    case Op::TypeSampler: return "sampler";
    case Op::TypeAccelerationStructureKHR: return "accelerationStructureEXT";
    case Op::TypeSampledImage: return glsl::imageTypeName(m, imageType(m, type), "sampler");
    case Op::TypeImage:
      return glsl::imageTypeName(m, imageType(m, type), imageType(m, type).storage ? "image" : "texture");
    default: return std::string(spv::nameOf(m[type].op));
  }
}

uint32_t sizeOf(const sheen_member& member) {
  const sheen_type& type = *member.type;
  if (type.kind == SHEEN_ARRAY) return type.length * type.stride;
  if (type.kind == SHEEN_STRUCT || type.kind == SHEEN_POINTER) return type.size;
  if (type.columns == 1) return type.rows * type.bits / 8;
  return member.matrix_stride * (member.is_row_major != 0 ? type.rows : type.columns);
}

std::optional<sheen_descriptor_type> descriptorTypeOf(const Module& m, Id variable) {
  switch (storageAt(m, variable)) {
    case StorageClass::Uniform: return SHEEN_UNIFORM_BUFFER;
    case StorageClass::StorageBuffer: return SHEEN_STORAGE_BUFFER;
    case StorageClass::PushConstant: return SHEEN_PUSH_CONSTANTS;
    case StorageClass::ShaderRecordBufferKHR: return SHEEN_SHADER_RECORD;
    case StorageClass::UniformConstant: break;
    default: return std::nullopt;
  }
  Id type = innermostElement(m, storedType(m, variable));
  if (m[type].op == Op::TypeSampler) return SHEEN_SAMPLER;
  if (m[type].op == Op::TypeAccelerationStructureKHR) return SHEEN_ACCELERATION_STRUCTURE;
  if (m[type].op != Op::TypeImage && m[type].op != Op::TypeSampledImage) return std::nullopt;
  ImageType image = imageType(m, type);
  if (image.dim == spv::Dim::SubpassData) return SHEEN_INPUT_ATTACHMENT;
  if (image.dim == spv::Dim::Buffer) return image.storage ? SHEEN_STORAGE_TEXEL_BUFFER : SHEEN_UNIFORM_TEXEL_BUFFER;
  return m[type].op == Op::TypeSampledImage ? SHEEN_COMBINED_IMAGE_SAMPLER
         : image.storage                    ? SHEEN_STORAGE_IMAGE
                                            : SHEEN_SAMPLED_IMAGE;
}

const char* sourceLanguageOf(const Module& m) {
  constexpr const char* kByNumber[] = {"", "glsl", "glsl", "", "", "hlsl"};
  uint32_t number =
      m.debug.sources.empty() || m[m.debug.sources[0]].op != Op::Source ? 0 : m[m.debug.sources[0]].literal(0);
  return number < std::size(kByNumber) ? kByNumber[number] : "";
}

}  // namespace

// A pointer's target waits, since a chain of them has no limit and may be a cycle.
const sheen_type* Reflection::typeOf(const Module& m, Id type) {
  if (sheen_type* known = knownTypes_.get(type)) return known;
  sheen_type& made = types_.emplace_back(sheen_type{
      .kind = SHEEN_OPAQUE, .name = "", .id = type.index, .rows = 1, .columns = 1, .length_variable = SHEEN_NONE});
  knownTypes_[type] = &made;
  fillType(m, type, made);
  return &made;
}

void Reflection::fillType(const Module& m, Id type, sheen_type& made) {
  if (isStruct(m, type)) return fillMembers(m, type, made);
  if (isPointer(m, type)) {
    made.kind = SHEEN_POINTER;
    made.size = sizeof(uint64_t);
    made.stride = arrayStride(m, type);
    unfollowedPointers_.emplace_back(&made, pointee(m, type));
  } else if (isArray(m, type)) {
    made.kind = SHEEN_ARRAY;
    made.element = typeOf(m, partType(m, type));
    made.stride = arrayStride(m, type);
    if (m[type].op == Op::TypeRuntimeArray) return;
    made.length = uint32_t(defaultBits(m, m[type].operand(1)).value_or(0));
    if (!isConstant(m, m[type].operand(1))) made.length_variable = m[type].operand(1).index;
  } else if (isScalar(m, scalarOf(m, type))) {
    made.kind = isBool(m, type)     ? SHEEN_BOOL
                : isFloat(m, type)  ? SHEEN_FLOAT
                : isSigned(m, type) ? SHEEN_INT
                                    : SHEEN_UINT;
    made.name = keep(glsl::numericTypeName(m, type));
    made.bits = isBool(m, type) ? 32 : bitWidth(m, type);
    made.rows = isMatrix(m, type) ? rowCount(m, type) : componentCount(m, type);
    made.columns = isMatrix(m, type) ? columnCount(m, type) : 1;
  } else {
    made.name = keep(opaqueName(m, type));
  }
}

void Reflection::fillMembers(const Module& m, Id type, sheen_type& made) {
  made.kind = SHEEN_STRUCT;
  made.name = keep(m.nameOf(type));
  std::vector<sheen_member>& all = members_.emplace_back();
  uint32_t lastOffset = 0;
  for (Id id : members(m, type)) {
    sheen_member member{.name = keep(m.nameOf(id)),
                        .type = typeOf(m, m.typeOf(id)),
                        .offset = valueOrNone(m, id, Decoration::Offset),
                        .matrix_stride = decorationValue(m, id, Decoration::MatrixStride).value_or(0),
                        .is_row_major = int(hasDecoration(m, id, Decoration::RowMajor)),
                        .location = valueOrNone(m, id, Decoration::Location)};
    member.size = sizeOf(member);
    if (member.offset != SHEEN_NONE && member.offset >= lastOffset)
      made.size = (lastOffset = member.offset) + member.size;
    all.push_back(member);
  }
  expose(all, made.members, made.member_count);
}

void Reflection::addEntryPoint(const Module& m, Id entryPoint) {
  sheen_entry_point& made = entryPoints_.emplace_back(sheen_entry_point{
      keep(m.nameOf(entryPoint)), keep(extensionOf(stageOf(m, entryPoint))), {}, {SHEEN_NONE, SHEEN_NONE, SHEEN_NONE}});
  for (size_t axis = 0; Id size : workgroupSize(m, entryPoint)) {
    made.workgroup_size[axis] = uint32_t(defaultBits(m, size).value_or(0));
    made.workgroup_size_ids[axis++] = valueOrNone(m, size, Decoration::SpecId);
  }
}

void Reflection::addVarying(const Module& m, Id variable, bool isUsed) {
  Id type = innermostElement(m, storedType(m, variable));
  if (builtInOf(m, variable) || (isStruct(m, type) && partCount(m, type) > 0 && builtInOf(m, members(m, type)[0])))
    return;
  Id semantic = findDecoration(m, variable, Decoration::UserSemantic);
  (storageAt(m, variable) == StorageClass::Input ? inputs_ : outputs_)
      .push_back({keep(m.nameOf(variable)), typeOf(m, storedType(m, variable)),
                  valueOrNone(m, variable, Decoration::Location), valueOrNone(m, variable, Decoration::Component),
                  valueOrNone(m, variable, Decoration::Index),
                  semantic ? keep(unpack(m[semantic].literals().subspan(1))) : "", int(isUsed),
                  int(hasDecoration(m, type, Decoration::Block)), valueOrNone(m, variable, Decoration::Offset)});
}

void Reflection::addResource(const Module& m, Id variable, bool isUsed) {
  std::optional<sheen_descriptor_type> descriptor = descriptorTypeOf(m, variable);
  if (!descriptor) return;
  sheen_resource made{.name = keep(m.nameOf(variable)),
                      .type = typeOf(m, storedType(m, variable)),
                      .descriptor_type = *descriptor,
                      .set = valueOrNone(m, variable, Decoration::DescriptorSet),
                      .binding = valueOrNone(m, variable, Decoration::Binding),
                      .count = 1,
                      .is_used = int(isUsed),
                      .format = "",
                      .attachment_index = valueOrNone(m, variable, Decoration::InputAttachmentIndex)};
  for (const sheen_type* array = made.type; array->kind == SHEEN_ARRAY; array = array->element)
    made.count *= array->length;
  constexpr Decoration kQualifiers[] = {Decoration::NonWritable, Decoration::NonReadable, Decoration::Restrict,
                                        Decoration::Coherent, Decoration::Volatile};
  for (uint32_t bit = 0; bit < std::size(kQualifiers); ++bit)
    made.qualifiers |= appliesThroughout(m, variable, kQualifiers[bit]) ? 1U << bit : 0;
  if (descriptor == SHEEN_STORAGE_IMAGE || descriptor == SHEEN_STORAGE_TEXEL_BUFFER) {
    made.format = keep(glsl::formatName(imageType(m, innermostElement(m, storedType(m, variable))).format));
  }
  resources_.push_back(made);
  resourceNumbers_[variable] = resources_.size();
}

void Reflection::describeConstants(const Module& m) {
  for (Id global : m.globals) {
    if (m[global].op != Op::SpecConstant) continue;
    const sheen_type* type = typeOf(m, m.typeOf(global));
    uint64_t bits = constantBits(m, global);
    double value = type->kind == SHEEN_FLOAT ? scalars::toDouble(bits, type->bits)
                   : type->kind == SHEEN_INT ? double(scalars::signExtend(bits, type->bits))
                                             : double(bits);
    constants_.push_back(
        {keep(m.nameOf(global)), valueOrNone(m, global, Decoration::SpecId), global.index, type, bits, value});
  }
  expose(constants_, view_.constants, view_.constant_count);
}

void Reflection::describe(const Module& m) {
  view_.source_language = sourceLanguageOf(m);
  describeConstants(m);
  for (Id entryPoint : m.entryPoints) addEntryPoint(m, entryPoint);
  IdMap<bool> used = findUsedGlobals(m);
  for (Id global : m.globals) {
    if (m[global].op != Op::Variable) continue;
    bool isVarying = storageAt(m, global) == StorageClass::Input || storageAt(m, global) == StorageClass::Output;
    // Text declares even one that the entry point does not list.
    if (isVarying) addVarying(m, global, used[global]);
    addResource(m, global, used[global]);
  }
  while (!unfollowedPointers_.empty()) {
    auto [pointer, target] = popBack(unfollowedPointers_);
    pointer->element = typeOf(m, target);
  }
  expose(entryPoints_, view_.entry_points, view_.entry_point_count);
  expose(inputs_, view_.inputs, view_.input_count);
  expose(outputs_, view_.outputs, view_.output_count);
  expose(resources_, view_.resources, view_.resource_count);
}

sheen_slot Reflection::slotOf(const NamedSlot& named) {
  BindingPoint sampler = named.sampler.value_or(BindingPoint{SHEEN_NONE, SHEEN_NONE});
  return {keep(nameOf(named.slot.kind)),
          named.slot.index,
          named.slot.space,
          named.slot.count,
          keep(named.name),
          sampler.set,
          sampler.binding,
          int(named.isSampler),
          int(named.isTable)};
}

void Reflection::addSlots(Target target, const EmitReport& report) {
  if (target.language != Target::Language::Glsl) target.version = report.version;
  view_.target = keep(target.name());
  view_.entry_name = keep(report.entryPoint);
  for (const ResourceReport& placed : report.resources) {
    size_t number = resourceNumbers_.get(Id{placed.variable});
    if (number == 0) continue;
    std::vector<sheen_slot>& slots = slots_.emplace_back();
    for (const NamedSlot& slot : placed.slots) slots.push_back(slotOf(slot));
    expose(slots, resources_[number - 1].slots, resources_[number - 1].slot_count);
  }
  for (const HostValueReport& value : report.hostValues) {
    constexpr const char* kNames[] = {"base_vertex", "base_instance", "draw_index", "workgroup_count", "buffer_size"};
    BindingPoint buffer = value.value == HostValue::BufferSize ? value.buffer : BindingPoint{SHEEN_NONE, SHEEN_NONE};
    hostValues_.push_back({kNames[size_t(value.value)], value.offset, buffer.set, buffer.binding});
  }
  if (report.hostValuesSlot) view_.host_values_slot = slots_.emplace_back(1, slotOf(*report.hostValuesSlot)).data();
  for (const std::string& flag : report.compilerFlags) compilerFlags_.push_back(keep(flag));
  expose(hostValues_, view_.host_values, view_.host_value_count);
  expose(compilerFlags_, view_.compiler_flags, view_.compiler_flag_count);
}

}  // namespace sheen::api
