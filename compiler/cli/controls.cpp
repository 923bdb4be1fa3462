#include "compiler/cli/controls.h"

#include <CLI/CLI.hpp>
#include <charconv>

#include "compiler/cli/options.h"

namespace sheen::cli {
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

// `words` name the enum's values in order.
template <class Enum>
void addWordOption(CLI::App& app, const char* name, Enum& value, const std::vector<std::string>& words,
                   const char* help) {
  auto set = [&value, words](const std::string& word) { value = Enum(std::ranges::find(words, word) - words.begin()); };
  app.add_option_function<std::string>(name, set, help)->check(CLI::IsMember(words))->type_name("");
}

template <class T>
void addListOption(CLI::App& app, const char* name, std::vector<T>& list,
                   void (*add)(const std::string&, std::vector<T>&), const char* form, const char* help) {
  auto addAll = [&list, add](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) add(text, list);
  };
  app.add_option_function<std::vector<std::string>>(name, addAll, help)
      ->allow_extra_args(false)
      ->take_all()
      ->type_name(form);
}

}  // namespace

void addControls(CLI::App& app, EmitOptions& options) {
  app.add_flag("--flip-y", options.flipsY, "Negate the position's y");
  addWordOption(app, "--depth-range", options.depthRange, {"keep", "gl", "vulkan"},
                "Convert the position's z to this API's range");
  addWordOption(app, "--point-size", options.pointSize, {"keep", "ignore", "write"},
                "Drop the point size, or write 1 where the shader writes none");
  const std::vector<std::string> baseRules = {"include", "exclude", "zero"};
  addWordOption(app, "--base-vertex", options.baseVertex, baseRules, "Whether the vertex index has the draw's base");
  addWordOption(app, "--base-instance", options.baseInstance, baseRules, "The same for the instance index");
  app.add_flag("--strip-unused", options.stripsUnused, "Leave out unused resources and varyings");
  app.add_option("--entry-name", options.entryPointName, "The entry point's name in the output")->type_name("NAME");
  app.add_flag("--plain-uniforms", options.gl.hasPlainUniforms, "OpenGL: uniform blocks become plain uniforms");
  addWordOption(app, "--es-precision", options.gl.fragmentPrecision, {"highp", "mediump"},
                "ES: the default for a fragment shader's floats");
  app.add_flag("--rare-extensions", options.gl.usesRareExtensions, "OpenGL: use extensions that many drivers lack");
  addListOption(app, "--slot", options.slots, addChoices, "RESOURCE=SLOT,...", "Place a resource, as in albedo=t3,s0");
  addListOption(app, "--shift", options.shifts, addShift, "[SET.]CLASS=N", "Add to the default slots of a class");

  MetalOptions& metal = options.metal;
  addWordOption(app, "--platform", metal.platform, {"both", "macos", "ios"}, "MSL: where the output must compile");
  app.add_option_function<std::string>(
         "--argument-buffers", [&metal](const std::string& sets) { metal.argumentBufferSets = parseSets(sets); },
         "MSL: make these sets argument buffers")
      ->type_name("all|SET,...");
  app.add_flag("--half-mediump", metal.hasHalfMediump, "MSL: compute mediump floats as half");
}

}  // namespace sheen::cli
