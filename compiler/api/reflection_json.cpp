#include <nlohmann/json.hpp>
#include <set>

#include "compiler/api/reflection.h"
#include "ir/scalars.h"

namespace sheen::api {
namespace {

using Json = nlohmann::json;

struct Category {
  sheen_descriptor_type descriptor;
  const char* key;
  const char* vulkanName;
};

constexpr Category kCategories[] = {
    {SHEEN_SAMPLER, "separate_samplers", "sampler"},
    {SHEEN_COMBINED_IMAGE_SAMPLER, "textures", "combined_image_sampler"},
    {SHEEN_SAMPLED_IMAGE, "separate_images", "sampled_image"},
    {SHEEN_STORAGE_IMAGE, "images", "storage_image"},
    {SHEEN_UNIFORM_TEXEL_BUFFER, "separate_images", "uniform_texel_buffer"},
    {SHEEN_STORAGE_TEXEL_BUFFER, "images", "storage_texel_buffer"},
    {SHEEN_UNIFORM_BUFFER, "ubos", "uniform_buffer"},
    {SHEEN_STORAGE_BUFFER, "ssbos", "storage_buffer"},
    {SHEEN_INPUT_ATTACHMENT, "subpass_inputs", "input_attachment"},
    {SHEEN_ACCELERATION_STRUCTURE, "acceleration_structures", "acceleration_structure"},
    {SHEEN_PUSH_CONSTANTS, "push_constants", nullptr},
    {SHEEN_SHADER_RECORD, "shader_record_buffers", nullptr},
};

const sheen_type& innermost(const sheen_type* type) {
  while (type->kind == SHEEN_ARRAY) type = type->element;
  return *type;
}

std::string keyOf(const sheen_type& type) { return "_" + std::to_string(type.id); }
std::string nameOr(const char* name, const std::string& fallback) { return *name != 0 ? name : fallback; }

void setIfPresent(Json& object, const char* key, uint32_t value) {
  if (value != SHEEN_NONE) object[key] = value;
}

Json slotJson(const sheen_slot& slot) {
  Json object;  // filled by keys, since nlohmann builds a braced list twice
  object["class"] = slot.kind;
  object["index"] = slot.index;
  object["space"] = slot.space;
  object["count"] = slot.count;
  object["name"] = slot.name;
  setIfPresent(object, "sampler_set", slot.sampler_set);
  setIfPresent(object, "sampler_binding", slot.sampler_binding);
  if (slot.is_sampler != 0) object["is_sampler"] = true;
  if (slot.is_table != 0) object["is_table"] = true;
  return object;
}

class Writer {
 public:
  explicit Writer(const sheen_reflection& reflection) : reflection_(reflection) {}

  Json write() {
    const sheen_reflection& r = reflection_;
    for (const sheen_entry_point& entryPoint : std::span(r.entry_points, r.entry_point_count))
      addEntryPoint(entryPoint);
    for (const sheen_varying& input : std::span(r.inputs, r.input_count)) addVarying("inputs", input);
    for (const sheen_varying& output : std::span(r.outputs, r.output_count)) addVarying("outputs", output);
    bool namesInstances = storageBuffersGoByInstance();
    for (const sheen_resource& resource : std::span(r.resources, r.resource_count))
      addResource(resource, namesInstances);
    for (const sheen_constant& constant : std::span(r.constants, r.constant_count)) addConstant(constant);
    while (!unlisted_.empty()) addStruct(*popBack(unlisted_));
    addTarget();
    return std::move(root_);
  }

 private:
  // Dimensions are listed from the innermost.
  Json typed(const sheen_type* type) {
    Json object;
    for (; type->kind == SHEEN_ARRAY; type = type->element) {
      bool isLiteral = type->length_variable == SHEEN_NONE;
      for (auto [key, value] : {std::pair<const char*, Json>{"array", isLiteral ? type->length : type->length_variable},
                                {"array_size_is_literal", isLiteral}}) {
        Json& list = object.emplace(key, Json::array()).first.value();
        list.insert(list.begin(), value);
      }
    }
    // Its type is what it leads to in the end.
    for (; type->kind == SHEEN_POINTER || type->kind == SHEEN_ARRAY; type = type->element)
      object["physical_pointer"] = true;
    object["type"] = type->kind == SHEEN_STRUCT ? keyOf(*type) : type->name;
    if (type->kind == SHEEN_STRUCT && listed_.insert(type->id).second) unlisted_.push_back(type);
    return object;
  }

  void addStruct(const sheen_type& type) {
    Json members = Json::array();
    for (const sheen_member& member : std::span(type.members, type.member_count)) {
      Json object = typed(member.type);
      object["name"] = nameOr(member.name, "_m" + std::to_string(members.size()));
      setIfPresent(object, "location", member.location);
      setIfPresent(object, "offset", member.offset);
      if (member.offset != SHEEN_NONE) object["size"] = member.size;
      if (member.type->stride != 0) object["array_stride"] = member.type->stride;
      if (member.matrix_stride != 0) object["matrix_stride"] = member.matrix_stride;
      if (member.is_row_major != 0) object["row_major"] = true;
      members.push_back(std::move(object));
    }
    Json& object = root_["types"][keyOf(type)];
    object["name"] = nameOr(type.name, keyOf(type));
    object["members"] = std::move(members);
  }

  void addEntryPoint(const sheen_entry_point& entryPoint) {
    Json object = {{"name", entryPoint.name}, {"mode", entryPoint.stage}};
    for (size_t axis = 0; axis < 3 && entryPoint.workgroup_size[0] != 0; ++axis) {
      uint32_t id = entryPoint.workgroup_size_ids[axis];
      object["workgroup_size"].push_back(id != SHEEN_NONE ? id : entryPoint.workgroup_size[axis]);
      object["workgroup_size_is_spec_constant_id"].push_back(id != SHEEN_NONE);
      object["workgroup_size_default"].push_back(entryPoint.workgroup_size[axis]);
    }
    root_["entryPoints"].push_back(std::move(object));
  }

  void addVarying(const char* key, const sheen_varying& varying) {
    Json object = typed(varying.type);
    object["name"] = varying.is_block != 0 ? nameOr(innermost(varying.type).name, varying.name) : varying.name;
    object["used"] = varying.is_used != 0;
    setIfPresent(object, "location", varying.location);
    setIfPresent(object, "component", varying.component);
    setIfPresent(object, "index", varying.index);
    setIfPresent(object, "offset", varying.feedback_offset);
    if (*varying.semantic != 0) object["semantic"] = varying.semantic;
    root_[key].push_back(std::move(object));
  }

  // In HLSL many buffers share one block, so its name tells them nothing.
  bool storageBuffersGoByInstance() const {
    if (*reflection_.source_language != 0) return reflection_.source_language == std::string_view("hlsl");
    std::set<uint32_t> blocks;
    return std::ranges::any_of(
        std::span(reflection_.resources, reflection_.resource_count), [&](const sheen_resource& resource) {
          return resource.descriptor_type == SHEEN_STORAGE_BUFFER && !blocks.insert(innermost(resource.type).id).second;
        });
  }

  void addResource(const sheen_resource& resource, bool namesInstances) {
    const Category& category = *std::ranges::find(kCategories, resource.descriptor_type, &Category::descriptor);
    const sheen_type& element = innermost(resource.type);
    Json object = typed(resource.type);
    bool goesByBlock = resource.descriptor_type == SHEEN_UNIFORM_BUFFER ||
                       (resource.descriptor_type == SHEEN_STORAGE_BUFFER && !namesInstances);
    object["name"] = goesByBlock ? nameOr(element.name, resource.name) : resource.name;
    object["used"] = resource.is_used != 0;
    if (element.kind == SHEEN_STRUCT) {
      object["block_size"] = element.size;
      object["instance_name"] = resource.name;
    }
    if (category.vulkanName != nullptr) object["descriptor_type"] = category.vulkanName;
    if (resource.descriptor_type == SHEEN_PUSH_CONSTANTS) object["push_constant"] = true;
    setIfPresent(object, "set", resource.set);
    setIfPresent(object, "binding", resource.binding);
    setIfPresent(object, "input_attachment_index", resource.attachment_index);
    for (uint32_t bit = 1; const char* qualifier : {"readonly", "writeonly", "restrict", "coherent", "volatile"}) {
      if ((resource.qualifiers & std::exchange(bit, bit << 1)) != 0) object[qualifier] = true;
    }
    if (*resource.format != 0) object["format"] = resource.format;
    object["slots"] = Json::array();
    for (const sheen_slot& slot : std::span(resource.slots, resource.slot_count))
      object["slots"].push_back(slotJson(slot));
    bool isCombinedBuffer = resource.descriptor_type == SHEEN_UNIFORM_TEXEL_BUFFER &&
                            std::string_view(element.name).ends_with("samplerBuffer");
    if (resource.descriptor_type == SHEEN_UNIFORM_TEXEL_BUFFER) {  // SPIRV-Cross has one name for both kinds
      std::string_view name = element.name;
      object["type"] =
          std::string(name.substr(0, name.size() - std::string_view("textureBuffer").size())) + "samplerBuffer";
    }
    root_[isCombinedBuffer ? "textures" : category.key].push_back(std::move(object));
  }

  void addConstant(const sheen_constant& constant) {
    Json value = constant.default_value;
    if (constant.type->kind == SHEEN_BOOL) value = constant.default_bits != 0;
    if (constant.type->kind == SHEEN_UINT) value = constant.default_bits;
    if (constant.type->kind == SHEEN_INT) value = scalars::signExtend(constant.default_bits, constant.type->bits);
    root_["specialization_constants"].push_back({{"name", constant.name},
                                                 {"id", constant.id},
                                                 {"type", constant.type->name},
                                                 {"variable_id", constant.variable},
                                                 {"default_value", value}});
  }

  void addTarget() {
    const sheen_reflection& r = reflection_;
    Json target = {
        {"name", r.target},
        {"entry_point", r.entry_name},
        {"compiler_flags", std::vector<std::string>(r.compiler_flags, r.compiler_flags + r.compiler_flag_count)}};
    for (const sheen_host_value& value : std::span(r.host_values, r.host_value_count)) {
      Json object = {{"name", value.name}, {"offset", value.offset}};
      setIfPresent(object, "set", value.set);
      setIfPresent(object, "binding", value.binding);
      target["host_values"].push_back(std::move(object));
    }
    if (r.host_values_slot != nullptr) target["host_values_slot"] = slotJson(*r.host_values_slot);
    root_["target"] = std::move(target);
  }

  const sheen_reflection& reflection_;
  Json root_;
  std::set<uint32_t> listed_;
  std::vector<const sheen_type*> unlisted_;
};

}  // namespace

std::string toJson(const sheen_reflection& reflection) {
  return Writer(reflection).write().dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace sheen::api
