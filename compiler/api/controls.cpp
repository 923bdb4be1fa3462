#include <charconv>
#include <map>

#include "compiler/api/flags.h"

namespace sheen::api {
namespace {

constexpr std::string_view kDigits = "0123456789";

// What comes before the first `separator`, and after it.
std::pair<std::string_view, std::optional<std::string_view>> split(std::string_view text, char separator) {
  size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, std::nullopt};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::optional<uint32_t> parseNumber(std::string_view text) {
  uint32_t number = 0;
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<SlotClass> parseClass(std::string_view name) {
  auto kind = SlotClass(std::ranges::find(kSlotClassNames, name) - std::begin(kSlotClassNames));
  return kind == SlotClass::PushConstants || kind >= SlotClass::Uniform ? std::nullopt : std::optional(kind);
}

// Such as "t3", "t3:space1" or "binding0:set2".
bool parseSlot(std::string_view text, SlotChoice& choice) {
  auto [slot, where] = split(text, ':');
  size_t digits = std::min(slot.find_first_of(kDigits), slot.size());
  std::optional<SlotClass> kind = parseClass(slot.substr(0, digits));
  std::optional<uint32_t> index = parseNumber(slot.substr(digits));
  if (!kind || !index) return false;
  choice.kind = *kind;
  choice.index = *index;
  std::string_view word = kind == SlotClass::Binding ? "set" : "space";
  choice.space = where && where->starts_with(word) ? parseNumber(where->substr(word.size())) : std::nullopt;
  return !where || (choice.space && kind <= SlotClass::U);
}

void addChoices(const std::string& text, std::vector<SlotChoice>& choices) {
  auto [resource, slots] = split(text, '=');
  auto [set, binding] = split(resource, '.');
  SlotChoice choice;
  if (resource == "push-constants" || resource == "host-values") {
    choice.point = resource == "push-constants" ? kPushConstants : kHostValues;
  } else if (auto whole = resource.starts_with("set-") ? parseNumber(resource.substr(4)) : std::nullopt) {
    choice.point = {*whole, kWholeSet};
  } else if (auto setNumber = parseNumber(set), number = parseNumber(binding.value_or("")); setNumber && number) {
    choice.point = {*setNumber, *number};
  } else {
    choice.name = resource;
  }
  bool isWrong = resource.empty() || !slots || (!choice.name.empty() && kDigits.find(resource[0]) < kDigits.size());
  while (slots && !isWrong) {
    auto [slot, rest] = split(*slots, ',');
    isWrong = !parseSlot(slot, choices.emplace_back(choice));
    slots = rest;
  }
  if (isWrong) {
    throw UsageError("--slot takes such as albedo=t3,s0 or 1.2=b0:space1 or push-constants=buffer7, not '" + text +
                     "'");
  }
}

void addShift(const std::string& text, std::vector<SlotShift>& shifts) {
  auto [target, amountText] = split(text, '=');
  auto [first, second] = split(target, '.');
  std::optional<SlotClass> kind = parseClass(second.value_or(first));
  std::optional<uint32_t> amount = parseNumber(amountText.value_or(""));
  std::optional<uint32_t> set = second ? parseNumber(first) : std::nullopt;
  if (!kind || !amount || (second && !set))
    throw UsageError("--shift takes CLASS=N or SET.CLASS=N, such as t=16 or 1.buffer=8, not '" + text + "'");
  shifts.push_back({*kind, *amount, set});
}

uint32_t parseSets(const std::string& text) {
  if (text == "all") return ~0U;
  uint32_t sets = 0;
  for (std::optional<std::string_view> rest = text; rest;) {
    auto [first, others] = split(*rest, ',');
    std::optional<uint32_t> set = parseNumber(first);
    if (!set || *set >= 32) throw UsageError("--argument-buffers takes all, or sets from 0 to 31, not '" + text + "'");
    sets |= 1U << *set;
    rest = others;
  }
  return sets;
}
using Value = const std::string&;

void addSemantic(const std::string& text, std::vector<VertexSemantic>& semantics) {
  auto [location, semantic] = split(text, '=');
  std::optional<uint32_t> number = parseNumber(location);
  if (!number || !semantic) throw UsageError("--semantic takes LOCATION=NAME, such as 0=POSITION, not '" + text + "'");
  semantics.push_back({*number, std::string(*semantic)});
}

uint32_t parsePatchVertices(const std::string& text) {
  uint32_t count = parseNumber(text).value_or(0);
  if (count == 0 || count > 32) throw UsageError("--patch-vertices takes a number from 1 to 32, not '" + text + "'");
  return count;
}

// In the words of GLSL's layout qualifiers.
void addTessellationModes(const std::string& text, std::vector<spv::ExecutionMode>& modes) {
  using enum spv::ExecutionMode;
  static const std::map<std::string_view, spv::ExecutionMode> kModes = {
      {"triangles", Triangles},
      {"quads", Quads},
      {"isolines", Isolines},
      {"equal_spacing", SpacingEqual},
      {"fractional_even_spacing", SpacingFractionalEven},
      {"fractional_odd_spacing", SpacingFractionalOdd},
      {"cw", VertexOrderCw},
      {"ccw", VertexOrderCcw},
      {"point_mode", PointMode}};
  for (std::optional<std::string_view> rest = text; rest; rest = split(*rest, ',').second) {
    auto mode = kModes.find(split(*rest, ',').first);
    if (mode == kModes.end())
      throw UsageError("--tessellation takes GLSL's words, such as quads,fractional_odd_spacing,cw, not '" + text +
                       "'");
    modes.push_back(mode->second);
  }
}

// `words` name the enum's values in order.
template <class Enum>
void setByWord(Enum& field, Value word, std::string_view words) {
  field = Enum(indexOfWord(word, words));
}

constexpr const char* kDepthRanges = "keep|gl|vulkan";
constexpr const char* kPointSizeRules = "keep|ignore|write";
constexpr const char* kBaseRules = "include|exclude|zero";
constexpr const char* kPlatforms = "both|macos|ios";
constexpr const char* kPrecisions = "highp|mediump";

// clang-format off
constexpr Option kControls[] = {
    {{"--flip-y", "", "Negate the position's y", 1}, [](Settings& s, Value) { s.emit.flipsY = true; }},
    {{"--depth-range", kDepthRanges, "Convert the position's z to this API's range", 1},
     [](Settings& s, Value word) { setByWord(s.emit.depthRange, word, kDepthRanges); }},
    {{"--point-size", kPointSizeRules, "Drop the point size, or write 1 where the shader writes none", 1},
     [](Settings& s, Value word) { setByWord(s.emit.pointSize, word, kPointSizeRules); }},
    {{"--base-vertex", kBaseRules, "Whether the vertex index has the draw's base", 1},
     [](Settings& s, Value word) { setByWord(s.emit.baseVertex, word, kBaseRules); }},
    {{"--base-instance", kBaseRules, "The same for the instance index", 1},
     [](Settings& s, Value word) { setByWord(s.emit.baseInstance, word, kBaseRules); }},
    {{"--strip-unused", "", "Leave out unused resources and varyings", 1},
     [](Settings& s, Value) { s.emit.stripsUnused = true; }},
    {{"--entry-name", "NAME", "The entry point's name in the output", 1},
     [](Settings& s, Value name) { s.emit.entryPointName = name; }},
    {{"--slot", "RESOURCE=SLOT,...", "Place a resource, as in albedo=t3,s0", 1},
     [](Settings& s, Value text) { addChoices(text, s.emit.slots); }},
    {{"--shift", "[SET.]CLASS=N", "Add to the default slots of a class", 1},
     [](Settings& s, Value text) { addShift(text, s.emit.shifts); }},

    {{"--plain-uniforms", "", "OpenGL: uniform blocks become plain uniforms", 1},
     [](Settings& s, Value) { s.emit.gl.hasPlainUniforms = true; }},
    {{"--es-precision", kPrecisions, "ES: the default for a fragment shader's floats", 1},
     [](Settings& s, Value word) { setByWord(s.emit.gl.fragmentPrecision, word, kPrecisions); }},
    {{"--rare-features", "", "OpenGL: use extensions and limits that many drivers lack", 1},
     [](Settings& s, Value) { s.emit.gl.usesRareFeatures = true; }},

    {{"--semantic", "LOCATION=NAME", "HLSL: a vertex input's semantic", 1},
     [](Settings& s, Value text) { addSemantic(text, s.emit.hlsl.vertexSemantics); }},
    {{"--tessellation", "WORD,...", "HLSL: the domain, spacing and winding of a hull shader", 1},
     [](Settings& s, Value words) { addTessellationModes(words, s.emit.hlsl.tessellation); }},
    {{"--patch-vertices", "N", "HLSL: how many vertices a hull or domain shader is given", 1},
     [](Settings& s, Value count) { s.emit.hlsl.patchVertices = parsePatchVertices(count); }},

    {{"--platform", kPlatforms, "MSL: where the output must compile", 1},
     [](Settings& s, Value word) { setByWord(s.emit.metal.platform, word, kPlatforms); }},
    {{"--argument-buffers", "all|SET,...", "MSL: make these sets argument buffers", 1},
     [](Settings& s, Value sets) { s.emit.metal.argumentBufferSets = parseSets(sets); }},
    {{"--half-mediump", "", "MSL: compute mediump floats as half", 1},
     [](Settings& s, Value) { s.emit.metal.hasHalfMediump = true; }},
};
// clang-format on

}  // namespace

std::span<const Option> controlOptions() { return kControls; }

}  // namespace sheen::api
