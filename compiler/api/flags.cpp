#include "compiler/api/flags.h"

#include <fmt/core.h>

#include <charconv>
#include <map>

namespace sheen::api {
namespace {

using Value = const std::string&;

template <class T>
T known(const std::optional<T>& found, std::string_view kind, Value name, std::string_view choices) {
  if (!found) throw UsageError(fmt::format("unknown {} '{}'; use {}", kind, name, choices));
  return *found;
}

Pass knownPass(std::string_view name) {
  if (const Pass* pass = findPass(name)) return *pass;
  std::string names;
  for (const Pass& pass : allPasses()) names += (names.empty() ? "" : ", ") + std::string(pass.name);
  throw UsageError(fmt::format("unknown pass '{}'; use {}", name, names));
}

void addPasses(Settings& s, Value list) {
  forEachItem(list, [&](std::string_view name) { s.load.optimiser.passes.push_back(knownPass(name)); });
}

void addDumps(Settings& s, Value list) {
  forEachItem(list, [&](std::string_view name) {
    s.dumpsAfter.emplace_back(name == "all" || name == "read" || name == "specialise" ? name : knownPass(name).name);
  });
}

void addSpecialisation(Settings& s, Value text) {
  size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw UsageError("--spec takes NAME=VALUE or ID=VALUE, not '" + text + "'");
  s.specialisations.push_back({text.substr(0, equals), text.substr(equals + 1)});
}

void setCacheSize(Settings& s, Value text) {
  uint32_t megabytes = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), megabytes).ptr != text.data() + text.size() ||
      megabytes == 0) {
    throw UsageError("--cache-size takes a number of MiB, not '" + text + "'");
  }
  s.cacheBytes = uint64_t{megabytes} << 20;
}

constexpr const char* kStages = "vert, frag, comp or another stage's file extension";
constexpr const char* kEnvironments = "opengl, vulkan1.0 to vulkan1.4, or such as vulkan1.1spv1.4";

// clang-format off
constexpr Option kOptions[] = {
    {{"-O,-Os", "", "Optimise (the default)"}, [](Settings& s, Value) { s.load.optimise = true; }},
    {{"--no-optimise,-O0", "", "Do not optimise; also -O0"}, [](Settings& s, Value) { s.load.optimise = false; }},
    {{"-e,--entry,-fentry-point", "NAME", "The entry point (default: main)"},
     [](Settings& s, Value name) { s.load.source.entryPoint = name; }},
    {{"-S,--stage,-fshader-stage", "STAGE", kStages},
     [](Settings& s, Value name) { s.load.source.stage = known(parseStage(name), "stage", name, kStages); }},
    {{"-x,--language", "glsl|hlsl", "The source's language, if its name does not say"},
     [](Settings& s, Value name) { s.load.source.language = SourceLanguage(indexOfWord(name, "glsl|hlsl")); }},
    {{"-D", "NAME[=VALUE]", "Define a macro"}, [](Settings& s, Value text) { s.load.source.defines.push_back(text); }},
    {{"-I", "DIR", "Look for includes here too"},
     [](Settings& s, Value directory) { s.load.source.includeDirectories.push_back(directory); }},
    {{"--target-env", "ENV", "What source is compiled for (default: vulkan1.1)"}, [](Settings& s, Value name) {
       s.load.source.environment = known(TargetEnvironment::parse(name), "target environment", name, kEnvironments); }},
    {{"--auto-map,-fauto-bind-uniforms,-fauto-map-locations", "", ""}, [](Settings&, Value) {}},  // always on
    {{"--registers-as-bindings", "", "HLSL: bind t0, s0, b0 and u0 all at 0, as dxc does"},
     [](Settings& s, Value) { s.load.source.separatesRegisterClasses = false; }},
    {{"-w", "", "Hide warnings"}, [](Settings& s, Value) { s.hidesWarnings = true; }},
    {{"--Werror,-Werror", "", "Make warnings errors; also -Werror"}, [](Settings& s, Value) { s.failsOnWarnings = true; }},
    {{"-g", "", "Keep source lines, as OpLine or #line"}, [](Settings& s, Value) { s.load.source.keepsLines = true; }},
    {{"--cache", "DIR", "Keep loaded source here, and reuse it"}, [](Settings& s, Value path) { s.cacheDirectory = path; }},
    {{"--cache-size", "MIB", "The most that the cache may hold (default: 512)"}, setCacheSize},
    {{"--fast-math", "", "Let NaN, infinity and the sign of zero change"},
     [](Settings& s, Value) { s.load.optimiser.fastMath = true; }},
    {{"--inline", "auto|all", "Which calls to inline"},
     [](Settings& s, Value word) { s.load.optimiser.inlinesAll = indexOfWord(word, "auto|all") == 1; }},
    {{"--passes", "PASS,...", "Run these in place of the usual ones"}, addPasses},
    {{"--dump-after", "PASS,...", "Print the IR after these passes, or all"}, addDumps},
    {{"--time-passes", "", "Print each pass's time, and the size after it"}, [](Settings& s, Value) { s.timesPasses = true; }},
    {{"--verify", "", "Verify the IR after each pass"}, [](Settings& s, Value) { s.verifies = true; }},
    {{"--spec", "NAME=VALUE", "Fix a specialisation constant, by name or id", 1}, addSpecialisation},
    {{"--strip", "", "Leave out names and debug information", 1}, [](Settings& s, Value) { s.emit.strips = true; }},
};
// clang-format on

struct Match {
  const Option* option = nullptr;
  std::optional<std::string> value;
};

const Option* optionNamed(std::string_view name) {
  static const auto kByName = [] {
    std::map<std::string_view, const Option*> byName;
    for (size_t i = 0; const Option* option = optionAt(i); ++i)
      forEachItem(option->flag.names, [&](std::string_view one) { byName[one] = option; });
    return byName;
  }();
  auto found = kByName.find(name);
  return found != kByName.end() ? found->second : nullptr;
}

// A value follows `=`, or a name of one letter, or else is the next flag.
Match findOption(std::string_view flag) {
  if (const Option* option = optionNamed(flag)) return {option, std::nullopt};
  for (size_t length : {size_t{2}, flag.find('=')}) {
    const Option* option = length < flag.size() ? optionNamed(flag.substr(0, length)) : nullptr;
    if (option != nullptr && *option->flag.value != 0)
      return {option, std::string(flag.substr(length + (length == 2 ? 0 : 1)))};
  }
  return {};
}

}  // namespace

const Option* optionAt(size_t index) {
  if (index < std::size(kOptions)) return &kOptions[index];
  return index - std::size(kOptions) < controlOptions().size() ? &controlOptions()[index - std::size(kOptions)]
                                                               : nullptr;
}

size_t indexOfWord(const std::string& word, std::string_view words) {
  size_t index = 0;
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1, ++index) {
    end = words.find('|', start);
    if (words.substr(start, end - start) == word) return index;
  }
  throw UsageError(fmt::format("'{}' is not one of {}", word, words));
}

void applyFlags(Settings& settings, std::span<const char* const> flags, Phase phase) {
  if (contains(flags, nullptr)) throw UsageError("a flag is null");
  for (size_t at = 0; at < flags.size(); ++at) {
    std::string_view flag = flags[at];
    auto [option, value] = findOption(flag);
    if (option == nullptr) throw UsageError(fmt::format("unknown flag '{}'", flag));
    bool isForOutput = option->flag.is_for_output != 0;
    if (phase == Phase::Emit && !isForOutput)
      throw UsageError(fmt::format("'{}' must be given when the shader is loaded", flag));
    if (!value && *option->flag.value != 0 && at + 1 == flags.size())
      throw UsageError(fmt::format("'{}' needs {}", flag, option->flag.value));
    if (!value) value = *option->flag.value != 0 ? flags[++at] : "";
    option->apply(settings, *value);
    if (!isForOutput && !flag.starts_with("--cache")) settings.loadFlags += option->flag.names + (" " + *value) + '\0';
  }
  settings.load.optimise |= !settings.load.optimiser.passes.empty();
}

}  // namespace sheen::api
