#include "compiler/glslang/hlsl_attributes.h"

#include <fmt/core.h>

#include <cstdlib>

#include "compiler/glslang/hlsl_rewrite.h"

namespace sheen {
namespace {

// The opening brace of the push constants' struct, if nothing else has that type. Elsewhere glslang ignores a
// packoffset, or leaves it out of the struct's size.
size_t findPushConstantStruct(const HlslTokens& t) {
  size_t attribute = 0;
  while (attribute < t.size() && (t[attribute] != "push_constant" || t[attribute - 1] != "::")) ++attribute;
  size_t brace = t.size();
  size_t mentions = 0;
  for (size_t at = 0; at < t.size(); ++at) {
    if (t[at] != t[attribute + 3]) continue;
    ++mentions;
    if (t[at - 1] == "struct" && t[at + 1] == "{") brace = at + 1;
  }
  return mentions == 2 ? brace : t.size();
}

// `[[vk::offset(20)]] float a;` becomes `float a : packoffset(c1.y);`.
bool respellOffset(HlslTokens& t, size_t name) {
  std::string digits(t[name + 2]);
  uint64_t offset = std::strtoull(digits.c_str(), nullptr, 0);
  size_t end = t.find(name + 6, {";", ",", ":"});
  if (!t.isNumber(name + 2) || t[name + 3] != ")" || t[name + 4] != "]" || t[name - 3] != "[" || t[end] != ";" ||
      offset % 4 != 0 || offset >= 65536)
    return false;
  for (size_t at = name - 4; at <= name + 5; ++at) t.replace(at, "");
  t.replace(end, fmt::format(" : packoffset(c{}.{});", offset / 16, "xyzw"[offset % 16 / 4]));
  return true;
}

}  // namespace

void translateVulkanAttributes(HlslTokens& t, const std::string& mainFile) {
  size_t brace = findPushConstantStruct(t);
  for (size_t at = 0; at < t.size(); ++at) {
    if (t[at - 1] != "::" || t[at - 2] != "vk" || !t.isAny(at - 3, {"[", ","})) continue;
    if (t.isAny(at, {"binding", "builtin", "constant_id", "global_cbuffer_binding", "input_attachment_index",
                     "location", "push_constant"}))
      continue;
    if (t[at] == "offset" && at > brace && at < t.partner(brace) && respellOffset(t, at)) continue;
    t.failAt(at, fmt::format("glslang cannot translate vk::{} here; {}", t[at], kDxcAdvice), mainFile);
  }
}

}  // namespace sheen
