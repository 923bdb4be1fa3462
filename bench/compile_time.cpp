#include "bench/compile_time.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sheen/sheen.hpp>

#include "bench/measure.h"
#include "ir/id.h"
#include "tests/support/glslang.h"

namespace sheen::bench {
namespace {

using inputs::Input;
using Language = Target::Language;

struct Peer {
  std::string_view name;
  bool (*run)(const Input&);
};

bool runChain(const peers::Words& module) {
  std::optional<peers::Words> optimised = peers::runSpirvOpt(module);
  return optimised && std::ranges::all_of(std::array{Language::Glsl, Language::Hlsl, Language::Msl},
                                          [&](Language to) { return peers::runPeer(*optimised, to); });
}

test::GlslangResult runGlslang(const Input& input) {
  return test::runGlslang(
      input.bytes, {.stage = stageFromFileName(input.path).value(), .includeDirectory = input.path.parent_path()});
}

template <Language kLanguage>
constexpr Peer kPeerFor{kLanguage == Language::Spirv ? "spirv-opt -O" : "SPIRV-Cross",
                        [](const Input& input) { return peers::runPeer(input.words, kLanguage); }};
constexpr Peer kReflection{"SPIRV-Cross", [](const Input& input) {
                             return peers::runPeer(input.words, Language::Glsl) && peers::reflect(input.words);
                           }};
constexpr Peer kChain{"both, in a chain", [](const Input& input) { return runChain(input.words); }};
constexpr Peer kGlslang{"glslang alone", [](const Input& input) { return runGlslang(input).complaint.empty(); }};
constexpr Peer kWholeChain{"all three, chained", [](const Input& input) {
                             test::GlslangResult result = runGlslang(input);
                             return result.complaint.empty() && runChain(peers::wordsOf(result.spirv));
                           }};

enum class Kind : uint8_t { Main, Source, Further };

struct Row {
  Kind kind;
  std::string name;
  std::string_view work;
  api::Flags flags;
  std::vector<api::Variant> variants;
  Peer peer;
};

// Neither side optimises on the way to one text target, since SPIRV-Cross cannot.
std::vector<Row> allRows() {
  using enum Kind;
  using enum Language;
  std::vector<api::Variant> four{{"spirv"}, {"glsl"}, {"hlsl"}, {"msl"}};
  return {
      {Main, "spirv", "SPIR-V -O", {}, {{"spirv"}}, kPeerFor<Spirv>},
      {Main, "glsl", "GLSL -O0", {"-O0"}, {{"glsl"}}, kPeerFor<Glsl>},
      {Main, "hlsl", "HLSL -O0", {"-O0"}, {{"hlsl"}}, kPeerFor<Hlsl>},
      {Main, "msl", "MSL -O0", {"-O0"}, {{"msl"}}, kPeerFor<Msl>},
      {Main, "four", "all four -O", {}, four, kChain},
      {Source, "source", "source to four -O", {}, four, kGlslang},
      {Source, "source-chain", "source to four -O", {}, four, kWholeChain},
      {Further, "debug", "SPIR-V -O -g", {"-g"}, {{"spirv"}}, kPeerFor<Spirv>},
      {Further,
       "reflect",
       "GLSL, reflection",
       {"-O0"},
       {{.target = "glsl", .reflect = SHEEN_REFLECT_JSON_TOO}},
       kReflection},
      {Further, "opengl", "GLSL 460 -O0", {"-O0"}, {{"glsl-460"}}, kPeerFor<OpenGl>},
      {Further, "es", "ES 310 -O0", {"-O0"}, {{"essl-310"}}, kPeerFor<Essl>},
      {Further, "fxc", "HLSL 5.0 -O0", {"-O0"}, {{"hlsl-5.0"}}, kPeerFor<Hlsl>},
  };
}

bool runSheen(const api::Input& request, const Row& row) {
  api::Shader shader(request);
  return shader && std::ranges::all_of(row.variants, [&](auto& variant) { return bool(shader.emit(variant)); });
}

struct Timing {
  const Input* input;
  api::Input request;
  double ours = INFINITY;
  double theirs = INFINITY;
};

// The sums are over the inputs that both sides compile.
struct Totals {
  size_t bySheen = 0;
  size_t byPeer = 0;
  double sheenTime = 0;
  double peerTime = 0;
  std::multimap<double, std::string> byRatio;

  void add(const Timing& timing) {
    sheenTime += timing.ours;
    peerTime += timing.theirs;
    byRatio.emplace(timing.theirs / timing.ours, fmt::format("{} ({:.0f} µs)", timing.input->name, timing.ours * 1e6));
  }
};

Totals measure(const std::vector<const Input*>& inputs, const Row& row, const TableOptions& options) {
  // All of these come first, since a fork slows what follows it with page faults.
  std::vector<bool> peerCompiles(inputs.size());
  if (row.kind == Kind::Source) runGlslang(*inputs[0]);  // or else each child builds glslang's tables
  for (size_t i = 0; i < inputs.size() && !options.sheenOnly; ++i)
    peerCompiles[i] = peers::succeedsInChild([&] { return row.peer.run(*inputs[i]); });

  Totals totals;
  std::vector<Timing> timings;
  for (size_t i = 0; i < inputs.size(); ++i) {
    Timing timing{inputs[i], {inputs[i]->path, row.flags, inputs[i]->bytes}};
    bool sheenCompiles = runSheen(timing.request, row);
    totals.bySheen += sheenCompiles ? 1 : 0;
    totals.byPeer += peerCompiles[i] ? 1 : 0;
    if (sheenCompiles && (peerCompiles[i] || options.sheenOnly)) timings.push_back(timing);
  }
  // Whole passes, since a processor that sees one input twice in a row learns its branches.
  for (int pass = 0; pass < options.runs; ++pass) {
    for (Timing& t : timings) t.ours = std::min(t.ours, cpuSeconds(1, [&] { return runSheen(t.request, row); }));
    if (options.sheenOnly) continue;
    for (Timing& t : timings) t.theirs = std::min(t.theirs, cpuSeconds(1, [&] { return row.peer.run(*t.input); }));
  }
  for (const Timing& timing : timings) totals.add(timing);
  return totals;
}

void printRow(const Row& row, const Totals& totals, const TableOptions& options) {
  std::string line = fmt::format("  {:<18} {:<18} {:>6} {:>6} {:>6} {:>9.1f}", row.work, row.peer.name, totals.bySheen,
                                 totals.byPeer, totals.byRatio.size(), totals.sheenTime * 1e3);
  if (totals.byRatio.empty() || options.sheenOnly) return fmt::print("{}\n", line);
  line += fmt::format(" {:>9.1f} {:>7.2f}x", totals.peerTime * 1e3, totals.peerTime / totals.sheenTime);
  for (size_t shown = 0; const auto& [ratio, input] : totals.byRatio) {
    if (shown++ == options.worstCount) break;
    fmt::print("{} {:>6.2f}x  {}\n", std::exchange(line, std::string(line.size(), ' ')), ratio, input);
  }
  std::fflush(stdout);
}

}  // namespace

std::vector<std::string> rowNames() {
  std::vector<std::string> names;
  for (const Row& row : allRows()) names.push_back(row.name);
  return names;
}

void reportCompileTimes(const std::string& title, const std::vector<Input>& inputs, const TableOptions& options) {
  fmt::print("{}: best of {}\n  {:<37} {:>20} {:>19}\n", title, options.runs, "", "inputs compiled by", "milliseconds");
  fmt::print("  {:<18} {:<18} {:>6} {:>6} {:>6} {:>9} {:>9} {:>8} {:>7}\n", "work", "peer", "sheen", "peer", "both",
             "sheen", "peer", "ratio", "worst");
  for (const Row& row : allRows()) {
    if (options.rows.empty() ? row.kind == Kind::Further : !contains(options.rows, row.name)) continue;
    std::vector<const Input*> fitting;
    for (const Input& input : inputs) {
      if (input.words.empty() == (row.kind == Kind::Source)) fitting.push_back(&input);
    }
    if (!fitting.empty()) printRow(row, measure(fitting, row, options), options);
  }
}

}  // namespace sheen::bench
