#include "compiler/cli/options.h"

#include <CLI/CLI.hpp>

#include "compiler/cli/controls.h"

namespace sheen::cli {
namespace {

// The spellings that glslc has and CLI11 cannot parse.
constexpr std::pair<std::string_view, std::string_view> kRespellings[] = {
    {"-O0", "--no-optimise"},
    {"-Os", "-O"},
    {"-Werror", "--Werror"},
    {"-fshader-stage=", "--stage="},
    {"-fentry-point=", "--entry="},
    {"-fauto-bind-uniforms", "--auto-map"},
    {"-fauto-map-locations", "--auto-map"},
};

void respell(std::string& argument) {
  for (auto [glslc, own] : kRespellings) {
    if (glslc.ends_with('=') ? argument.starts_with(glslc) : argument == glslc) argument.replace(0, glslc.size(), own);
  }
}

template <class T>
T known(const std::optional<T>& value, const std::string& kind, const std::string& name, const std::string& choices) {
  if (!value) throw UsageError("unknown " + kind + " '" + name + "'; use " + choices);
  return *value;
}

std::string passNames() {
  std::string names;
  for (const Pass& pass : allPasses()) names += (names.empty() ? "" : ", ") + std::string(pass.name);
  return names;
}

Pass knownPass(const std::string& name) {
  const Pass* pass = findPass(name);
  return known(pass != nullptr ? std::optional(*pass) : std::nullopt, "pass", name, passNames());
}

Specialisation parseSpecialisation(const std::string& text) {
  size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw UsageError("--spec takes NAME=VALUE or ID=VALUE, not '" + text + "'");
  return {text.substr(0, equals), text.substr(equals + 1)};
}

constexpr const char* kTargets =
    "spirv[-1.0 to -1.6], glsl[-vk], glsl-330 to glsl-460, essl[-300 to -320], hlsl[-6.0 to -6.8], msl[-2.0 to -3.2], "
    "ir or regions";
constexpr const char* kStages = "vert, frag, comp or another stage's file extension";
constexpr const char* kEnvironments = "vulkan1.0 to vulkan1.4, or such as vulkan1.1spv1.4";

}  // namespace

std::optional<Options> parseOptions(std::vector<std::string> arguments) {
  Options options;
  SourceOptions& source = options.load.source;
  std::vector<std::string> targets;
  std::vector<std::string> passes;
  std::vector<std::string> specialisations;
  std::string inlining;
  std::string stage;
  std::string language;
  std::string environment = "vulkan1.1";

  CLI::App app("Compiles GLSL, HLSL or SPIR-V to SPIR-V, GLSL, HLSL or MSL.", "sheen");
  auto addList = [&](const char* name, std::vector<std::string>& list, const std::string& help) {
    return app.add_option(name, list, help)->allow_extra_args(false);
  };
  app.option_defaults()->take_last();
  app.add_option("INPUT", options.inputs, "Source or SPIR-V files; - is standard input")->required()->take_all();
  addList("-t,--target", targets, std::string(kTargets) + " (default: spirv)")
      ->take_all()
      ->delimiter(',')
      ->type_name("TARGET,...");
  app.add_option("-o,--output", options.output, "A file, a directory ending in /, or - for standard output")
      ->type_name("PATH");
  app.add_flag("-O,!--no-optimise", options.load.optimise, "Optimise (the default); -O0 does not");
  app.add_option("-e,--entry", source.entryPoint, "The entry point (default: main)")->type_name("NAME");
  app.add_option("-S,--stage", stage, kStages)->type_name("STAGE");
  app.add_option("-x,--language", language, "glsl or hlsl")
      ->check(CLI::IsMember({"glsl", "hlsl"}).description(""))
      ->type_name("LANGUAGE");
  addList("-D", source.defines, "Define a macro")->take_all()->type_name("NAME[=VALUE]");
  addList("-I", source.includeDirectories, "Look for includes here too")->take_all()->type_name("DIR");
  app.add_option("--target-env", environment, std::string(kEnvironments) + " (default: vulkan1.1)")->type_name("ENV");
  app.add_option("-j,--jobs", options.jobs, "Inputs to compile at once (default: one for each core)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  app.add_flag("-c", options.namesEachOutput, "Without -o, name each output after its input");
  app.add_flag("-w", options.hidesWarnings, "Hide warnings");
  app.add_flag("--Werror", options.failsOnWarnings, "Make warnings errors; also -Werror");
  app.add_flag("--registers-as-bindings{false}", source.separatesRegisterClasses,
               "HLSL: bind t0, s0, b0 and u0 all at 0, as dxc does");
  app.add_flag("-g", source.keepsLines, "Keep source lines, as OpLine or #line");
  app.add_flag("--strip", options.emit.strips, "Leave out names and debug information");
  addControls(app, options.emit);
  addList("--spec", specialisations, "Fix a specialisation constant")->take_all()->type_name("NAME=VALUE|ID=VALUE");
  app.add_flag("--fast-math", options.load.optimiser.fastMath, "Let NaN, infinity and the sign of zero change");
  app.add_option("--inline", inlining, "auto (the default) or all")
      ->check(CLI::IsMember({"auto", "all"}).description(""))
      ->type_name("WHAT");
  addList("--passes", passes, "Run these in place of the usual ones: " + passNames())
      ->take_all()
      ->delimiter(',')
      ->type_name("PASS,...");
  addList("--dump-after", options.dumpsAfter, "Print the IR after these passes, or all")
      ->take_all()
      ->delimiter(',')
      ->type_name("PASS,...");
  app.add_flag("--time-passes", options.timesPasses, "Print each pass's time, and the size after it");
  app.add_flag("--verify", options.verifies, "Verify the IR after each pass");
  app.add_flag("--auto-map")->group("");  // always on
  app.set_version_flag("--version", "sheen " SHEEN_VERSION);

  std::for_each(arguments.begin(), arguments.end(), respell);
  std::reverse(arguments.begin(), arguments.end());
  try {
    app.parse(arguments);
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  if (targets.empty()) targets = {"spirv"};
  for (const std::string& name : targets)
    options.targets.push_back(known(Target::parse(name), "target", name, kTargets));
  if (!stage.empty()) source.stage = known(parseStage(stage), "stage", stage, kStages);
  if (!language.empty()) source.language = language == "hlsl" ? SourceLanguage::Hlsl : SourceLanguage::Glsl;
  source.environment = known(TargetEnvironment::parse(environment), "target environment", environment, kEnvironments);
  options.load.optimiser.inlinesAll = inlining == "all";
  for (const std::string& name : passes) options.load.optimiser.passes.push_back(knownPass(name));
  options.load.optimise |= !passes.empty();
  for (const std::string& name : options.dumpsAfter) {
    if (name != "all" && name != "read" && name != "specialise") knownPass(name);
  }
  for (const std::string& text : specialisations) options.specialisations.push_back(parseSpecialisation(text));
  return options;
}

}  // namespace sheen::cli
