#include "compiler/cli/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace sheen::cli {
namespace {

// Words that a shader may use for a member and C or C++ may not.
constexpr std::string_view kReserved =
    " alignas alignof and asm auto bitand bitor bool break case catch char class compl concept const constexpr "
    "continue "
    "decltype default delete do double else enum errno explicit export extern false far float for friend goto if "
    "inline "
    "int linux long mutable namespace near new noexcept not NULL nullptr offsetof operator or private protected public "
    "register requires restrict return short signed sizeof size_t static struct switch template this throw true try "
    "typedef "
    "typeid typename typeof union unix unsigned using virtual void volatile while xor ";

class Identifiers {
 public:
  std::string fresh(std::string_view wanted) {
    std::string base;
    for (unsigned char c : wanted) {
      if (std::isalnum(c) != 0 || (!base.empty() && base.back() != '_')) base += std::isalnum(c) != 0 ? char(c) : '_';
    }
    if (base.empty() || std::isdigit(base[0]) != 0) base.insert(0, "n");
    bool isSizedInteger = base.ends_with("_t") && (base.starts_with("int") || base.starts_with("uint"));
    if (kReserved.find(" " + base + " ") != std::string_view::npos || isSizedInteger) base += '_';
    std::string name = base;
    while (!taken_.insert(name).second) name = base + std::to_string(++suffixes_[base]);
    return name;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, uint32_t> suffixes_;
};

// How C declares a value, so that it takes up exactly `size` bytes.
struct HostType {
  std::string base;
  std::string dimensions;
  uint64_t size = 0;
  uint32_t alignment = 1;
};

HostType bytes(uint64_t count) { return {"uint8_t", fmt::format("[{}]", count), count}; }

HostType arrayOf(const HostType& element, uint32_t length) {
  return {element.base, fmt::format("[{}]{}", length, element.dimensions), element.size * length, element.alignment};
}

class HeaderWriter {
 public:
  explicit HeaderWriter(const std::string& stem) : prefix_(globals_.fresh(stem)) {}

  std::string write(const std::vector<sheen_target>& targets, const std::vector<api::Output>& outputs) {
    text_ = fmt::format(
        "/* Written by sheen. */\n#ifndef SHEEN_{0}_H\n#define SHEEN_{0}_H\n\n#include <stddef.h>\n#include "
        "<stdint.h>\n\n"
        "#ifndef SHEEN_ASSERT\n#define SHEEN_ASSERT(holds) extern char sheen_layout_is_right[(holds) ? 1 : "
        "-1]\n#endif\n",
        prefix_);
    const sheen_reflection& first = *outputs[0]->reflection;
    for (const sheen_resource& resource : std::span(first.resources, first.resource_count)) {
      if (const sheen_type& block = innermost(resource); block.kind == SHEEN_STRUCT) structure(block);
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      std::string start = globals_.fresh(prefix_ + "_" + targets[i].name);
      slots(start, *outputs[i]->reflection);
      code(start, targets[i].is_text != 0, outputs[i]);
    }
    return text_ + "\n#endif\n";
  }

 private:
  static const sheen_type& innermost(const sheen_resource& resource) {
    const sheen_type* type = resource.type;
    while (type->kind == SHEEN_ARRAY) type = type->element;
    return *type;
  }

  // A half is its bits, and so is a boolean.
  static HostType scalar(const sheen_type& type) {
    if (type.kind == SHEEN_POINTER) return {"uint64_t", "", 8, 8};
    std::string name = type.kind == SHEEN_FLOAT && type.bits >= 32
                           ? (type.bits == 32 ? "float" : "double")
                           : fmt::format("{}int{}_t", type.kind == SHEEN_INT ? "" : "u", type.bits);
    return {name, "", type.bits / 8, type.bits / 8};
  }

  HostType padded(const HostType& element, uint32_t stride) {
    if (element.size == stride) return element;
    if (element.size > stride || stride % element.alignment != 0) return bytes(stride);
    std::string& name = paddedTypes_[fmt::format("{}{} {}", element.base, element.dimensions, stride)];
    if (name.empty()) {
      name = globals_.fresh(prefix_ + "_padded");
      text_ += fmt::format(
          "\ntypedef struct {0} {{\n  {1} value{2};\n  uint8_t padding[{3}];\n}} {0};\nSHEEN_ASSERT(sizeof({0}) == "
          "{4});\n",
          name, element.base, element.dimensions, stride - element.size, stride);
    }
    return {name, "", stride, element.alignment};
  }

  HostType hostType(const sheen_type& type, const sheen_member& member) {
    if (type.kind == SHEEN_STRUCT) return structure(type);
    if (type.kind == SHEEN_ARRAY) return arrayOf(padded(hostType(*type.element, member), type.stride), type.length);
    HostType component = scalar(type);
    if (type.columns == 1) return type.rows == 1 ? component : arrayOf(component, type.rows);
    return arrayOf(arrayOf(component, member.matrix_stride / std::max(component.alignment, 1U)),
                   member.is_row_major != 0 ? type.rows : type.columns);
  }

  // A member that C cannot place, because the next one lies in its padding or it is not aligned, becomes bytes.
  HostType structure(const sheen_type& type) {
    if (auto known = structures_.find(type.id); known != structures_.end()) return known->second;
    std::vector<sheen_member> members(type.members, type.members + type.member_count);
    std::ranges::stable_sort(members, {}, &sheen_member::offset);
    HostType whole{globals_.fresh(prefix_ + "_" + (*type.name != 0 ? type.name : "Struct"))};
    Identifiers names;
    std::string body;
    std::string after;
    for (size_t i = 0; i < members.size() && members[i].offset != SHEEN_NONE; ++i) {
      const sheen_member& member = members[i];
      std::string name = names.fresh(member.name);
      HostType host = hostType(*member.type, member);
      uint64_t room = i + 1 < members.size() ? members[i + 1].offset - member.offset : host.size;
      if (host.size > room || member.offset % std::max(host.alignment, 1U) != 0)
        host = bytes(std::min(host.size, room));
      if (host.size == 0) {  // a runtime array
        after += fmt::format("enum {{ {} = {}, {} = {} }};\n", globals_.fresh(whole.base + "_" + name + "_offset"),
                             member.offset, globals_.fresh(whole.base + "_" + name + "_stride"), member.type->stride);
        continue;
      }
      if (member.offset > whole.size)
        body += fmt::format("  uint8_t {}[{}];\n", names.fresh("padding"), member.offset - whole.size);
      body += fmt::format("  {} {}{};\n", host.base, name, host.dimensions);
      after += fmt::format("SHEEN_ASSERT(offsetof({}, {}) == {});\n", whole.base, name, member.offset);
      whole.size = member.offset + host.size;
      whole.alignment = std::max(whole.alignment, host.alignment);
    }
    whole.size = (whole.size + whole.alignment - 1) / whole.alignment * whole.alignment;
    text_ += "\n" + (body.empty() ? "" : fmt::format("typedef struct {0} {{\n{1}}} {0};\n", whole.base, body)) + after;
    return structures_[type.id] = whole;
  }

  void slot(const std::string& start, const sheen_slot& slot) {
    std::string_view kind = slot.kind;
    if (kind == "push" || kind == "uniform") return;
    std::string name = start + "_" + (kind.size() == 1 ? "register_" : "") + slot.kind;
    text_ += fmt::format("#define {} {}\n", globals_.fresh(name), slot.index);
    if (kind == "binding" || kind.size() == 1)
      text_ +=
          fmt::format("#define {} {}\n", globals_.fresh(name + (kind == "binding" ? "_set" : "_space")), slot.space);
  }

  void slots(const std::string& start, const sheen_reflection& reflection) {
    text_ += "\n";
    for (const sheen_resource& resource : std::span(reflection.resources, reflection.resource_count)) {
      std::string name = start + "_" + (*resource.name != 0 ? resource.name : innermost(resource).name);
      for (const sheen_slot& each : std::span(resource.slots, resource.slot_count)) slot(name, each);
    }
    if (reflection.host_values_slot != nullptr) slot(start + "_host_values", *reflection.host_values_slot);
  }

  // Text goes as numbers too, since compilers limit a string's length.
  void code(const std::string& name, bool isText, const api::Output& output) {
    std::vector<uint32_t> items(output.words().begin(), output.words().end());
    if (isText) items.assign(output.text().size() + 1, 0);
    if (isText) std::ranges::transform(output.text(), items.begin(), [](unsigned char c) { return c; });
    text_ += fmt::format("static const {} {}[] = {{", isText ? "unsigned char" : "uint32_t", name);
    for (size_t i = 0; i < items.size(); ++i) {
      text_ += i % (isText ? 24 : 8) == 0 ? "\n  " : " ";
      text_ += isText ? fmt::format("{},", items[i]) : fmt::format("{:#010x},", items[i]);
    }
    text_ += "\n};\n";
  }

  Identifiers globals_;
  std::string prefix_;
  std::string text_;
  std::map<uint32_t, HostType> structures_;
  std::map<std::string, std::string> paddedTypes_;
};

}  // namespace

std::string makeHeader(const std::string& stem, const std::vector<sheen_target>& targets,
                       const std::vector<api::Output>& outputs) {
  return HeaderWriter(stem).write(targets, outputs);
}

}  // namespace sheen::cli
