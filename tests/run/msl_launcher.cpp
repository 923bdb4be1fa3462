#include "tests/run/msl_launcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <utility>

#include "tests/support/matches.h"

namespace sheen::test {
namespace {

constexpr std::string_view kRuntime = R"(
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
struct sheen_invocation {
  metal::uint3 inGrid, inGroup, group, groupCount;
  metal::uint4 inputs[32], outputs[32];
  uint index, isDiscarded;
  ulong buffers[31], waitForThreadgroup;
};
static ulong sheen_wait, sheen_discarded;
void __metal::waitForThreadgroup() { ((void (*)())sheen_wait)(); }
void metal::discard_fragment() { *(uint*)sheen_discarded = 1; }
#define SHEEN_COPY(to, from, part) __builtin_memcpy((void*)ulong(&to), (void*)ulong(&from), sizeof(part));
)";

// A parameter of the entry point, or a member of its input or output.
struct Attributed {
  std::string type;
  bool isReference;
  std::string name;
  std::string attribute;
  std::string number;  // in its brackets
  std::string qualifiers;
};

std::vector<Attributed> attributedIn(const std::string& msl, std::string_view opening, std::string_view closing) {
  static const std::regex kAttributed(R"(\b(\w[\w ]*?)([&*]?) (\w+) \[\[(\w+)\(?(?:locn)?(\d*)([^\]]*))");
  size_t start = msl.find(opening);
  std::vector<Attributed> found;
  if (start == std::string::npos) return found;
  forEachMatch(msl.substr(start, msl.find(closing, start) - start), kAttributed, [&](const std::smatch& parts) {
    found.push_back({parts[1], parts[2] == "&", parts[3], parts[4], parts[5], parts[6]});
  });
  return found;
}

std::vector<Attributed> parametersOf(const std::string& msl) { return attributedIn(msl, " main0(", "{\n"); }
std::vector<Attributed> inputsOf(const std::string& msl) { return attributedIn(msl, "struct main0_in {", "};"); }
std::vector<Attributed> outputsOf(const std::string& msl) { return attributedIn(msl, "struct main0_out {", "};"); }

// Empty if there is none to give.
std::string argumentFor(const Attributed& parameter) {
  static const std::map<std::string, std::string> kArguments = {
      {"thread_position_in_grid", "given->inGrid"},
      {"thread_position_in_threadgroup", "given->inGroup"},
      {"threadgroup_position_in_grid", "given->group"},
      {"threadgroups_per_grid", "given->groupCount"},
      {"thread_index_in_threadgroup", "given->index"},
      {"vertex_id", "given->index"},
      {"instance_id", "0"},
      {"position", fmt::format("as_type<metal::float4>(given->inputs[{}])", kPositionLocation)},
      {"front_facing", fmt::format("given->inputs[{}][0] != 0", kFacingLocation)},
      {"stage_in", "in"}};
  if (parameter.attribute == "buffer")
    return fmt::format("{}({}*)given->buffers[{}]", parameter.isReference ? "*" : "", parameter.type, parameter.number);
  auto known = kArguments.find(parameter.attribute);
  return known != kArguments.end() ? known->second : "";
}

std::string launcherFor(const std::string& msl, size_t index) {
  std::vector<Attributed> inputs = inputsOf(msl);
  std::vector<Attributed> outputs = outputsOf(msl);
  std::string code = fmt::format("extern \"C\" void sheen_launch{}(sheen_invocation* given) {{\n", index);
  code += "sheen_wait = given->waitForThreadgroup;\nsheen_discarded = ulong(&given->isDiscarded);\n";
  if (!inputs.empty()) code += "main0_in in;\n";
  for (const Attributed& input : inputs)
    code += fmt::format("SHEEN_COPY(in.{0}, given->inputs[{1}], in.{0})\n", input.name, input.number);
  code += outputs.empty() ? "main0(" : "main0_out out = main0(";
  for (const char* separator = ""; const Attributed& parameter : parametersOf(msl))
    code += std::exchange(separator, ", ") + argumentFor(parameter);
  code += ");\n";
  for (const Attributed& output : outputs) {
    bool isLast = output.attribute == "position" || output.attribute == "depth";
    std::string location = isLast ? std::to_string(kPositionLocation) : output.number;
    if (!location.empty())
      code += fmt::format("SHEEN_COPY(given->outputs[{1}], out.{0}, out.{0})\n", output.name, location);
  }
  return code + "}\n";
}

std::string specialised(std::string msl, const WorkloadOptions& options) {
  for (auto [id, bits] : options.specialisation) {
    msl = std::regex_replace(msl, std::regex(fmt::format(R"(\[\[function_constant\({}\)\]\])", id)),
                             fmt::format("= __metal::FunctionConstant{{{}u}}", bits));
    msl = std::regex_replace(msl, std::regex(fmt::format(R"(is_function_constant_defined\(sheen_constant_{}\))", id)),
                             "true");
    msl.insert(0, fmt::format("#define SHEEN_CONSTANT_{} {}\n", id, bits));
  }
  return msl;
}

std::string undefinitionsFor(const std::string& msl) {
  constexpr std::string_view kDefine = "#define ";
  std::string lines;
  for (size_t at = msl.find(kDefine); at != std::string::npos; at = msl.find(kDefine, at)) {
    at += kDefine.size();
    lines += "#undef " + msl.substr(at, msl.find_first_of(" (", at) - at) + "\n";
  }
  return lines;
}

}  // namespace

bool canExecuteMsl(const std::string& msl) {
  constexpr std::array kUnknown = {"[[texture(", "[[sampler(",  "simd_",         "simdgroup",
                                   "quad_",      "dfdx(",       "dfdy(",         "fwidth(",
                                   "stencil]]",  "interpolant", "sample_mask]]", "sheen_entry<"};
  return std::ranges::none_of(kUnknown, [&](const char* word) { return msl.find(word) != std::string::npos; }) &&
         std::ranges::none_of(parametersOf(msl), [](const Attributed& p) { return argumentFor(p).empty(); }) &&
         std::ranges::none_of(inputsOf(msl), [](const Attributed& input) { return input.number.empty(); });
}

std::vector<Varying> varyingsOf(const std::string& msl) {
  std::vector<Varying> varyings;
  for (const Attributed& input : inputsOf(msl)) {
    auto has = [&](const char* word) { return input.qualifiers.find(word) != std::string::npos; };
    varyings.push_back({.location = uint32_t(std::stoul(input.number)),
                        .count = input.type.back() <= '4' ? uint32_t(input.type.back() - '0') : 1,
                        .scalar = input.type.starts_with("float") ? Scalar::Float : Scalar::Uint,
                        .interpolation = has("flat")             ? "flat"
                                         : has("no_perspective") ? "noperspective"
                                                                 : ""});
  }
  return varyings;
}

std::string withLaunchers(const std::vector<MslRun>& runs) {
  std::string shaders;
  std::string launchers;
  for (size_t i = 0; i < runs.size(); ++i) {
    // One that is alone stays in the global namespace, where its names can clash with Metal's.
    auto inScope = [&](const std::string& code) {
      return runs.size() == 1 ? code : fmt::format("namespace sheen_run{} {{\n{}}}\n", i, code);
    };
    std::string msl = specialised(runs[i].msl, runs[i].workload->options);
    shaders += inScope(msl) + undefinitionsFor(msl);
    launchers += inScope(launcherFor(msl, i));
  }
  return shaders + std::string(kRuntime) + launchers;
}

}  // namespace sheen::test
