#include <doctest/doctest.h>

#include <map>
#include <sheen/sheen.hpp>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"
#include "tests/support/parallel.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSource = R"(#version 450
  #include "gain.glsl"
  layout(constant_id = 7) const int kMode = 0;
  layout(set = 1, binding = 2) uniform sampler2D albedo;
  layout(binding = 0) uniform Unused { mat3 turn; float weights[2]; };
  layout(location = 0) in vec2 uv;
  layout(location = 0) out vec4 colour;
  void main() { colour = kMode == 1 ? texture(albedo, uv) * GAIN : vec4(0); })";

using Files = std::map<std::string, std::string>;

int readFrom(void* user, const char* path, const void** data, size_t* size) {
  const Files& files = *static_cast<const Files*>(user);
  auto found = files.find(path);
  if (found == files.end()) return 0;
  *data = found->second.data();
  *size = found->second.size();
  return 1;
}

struct Game {
  Files files = {{"art/a.frag", std::string(kSource)}, {"lib/gain.glsl", "#define GAIN 2.0\n"}};
  ScratchDirectory cache;

  api::Shader load(api::Flags flags = {}) {
    flags.emplace_back("-Ilib");
    return api::Shader({"art/a.frag", flags, {}, readFrom, &files});
  }
  api::Shader loadCached(api::Flags flags = {}) {
    flags.push_back("--cache=" + cache.path().string());
    return load(flags);
  }
  std::vector<fs::path> entries() const {
    std::vector<fs::path> paths;
    for (const auto& entry : fs::recursive_directory_iterator(cache.path())) {
      if (entry.is_regular_file()) paths.push_back(entry.path());
    }
    return paths;
  }
};

std::string lit(const api::Shader& shader) { return std::string(shader.emit({"glsl", {{"kMode", 0, 1}}}).text()); }

}  // namespace

TEST_CASE("library: a source map leads from the code of each target to its line, and changes no byte") {
  Game game;
  api::Shader shader = game.load();
  for (const char* target : {"glsl", "essl", "hlsl", "msl", "spirv"}) {
    CAPTURE(target);
    api::Output plain = shader.emit({.target = target});
    api::Output mapped = shader.emit({.target = target, .mapsSource = true});
    CHECK(plain->origin_count == 0);
    CHECK(mapped.text() == plain.text());
    // The multiplication: "* 2.0", or an OpVectorTimesScalar of five words.
    bool isSpirv = target == std::string_view("spirv");
    size_t product = mapped.text().find(isSpirv ? std::string_view("\x8e\0\5\0", 4) : "* 2.0");
    size_t start = isSpirv ? product : mapped.text().rfind('\n', product);
    CHECK(std::ranges::any_of(std::span(mapped->origins, mapped->origin_count), [&](const sheen_origin& origin) {
      return origin.offset >= start && origin.offset <= product && origin.line == 8 &&
             origin.file == std::string_view("art/a.frag");
    }));
  }
}

TEST_CASE("library: the targets can be listed, each under its full name") {
  std::vector<std::string> names;
  for (size_t i = 0; sheen_target_at(i).extension != nullptr; ++i) names.emplace_back(sheen_target_at(i).name);
  for (const std::string& name : names) CHECK(std::string(sheen_find_target(name.c_str()).name) == name);
  for (const char* name : {"spirv", "glsl-vk", "glsl-330", "essl-320", "hlsl", "msl-3.2", "regions"})
    CHECK(std::ranges::count(names, name) == 1);
}

TEST_CASE_FIXTURE(Game, "library: one load gives many variants, which outlive it") {
  std::optional<api::Shader> shader = load({"--entry-name=shade"});
  REQUIRE(*shader);
  CHECK((*shader)->constants[0].id == 7);
  api::Output plain = shader->emit({"msl", {{nullptr, 7, 0}}});
  api::Output moved = shader->emit({"hlsl", {{"kMode", 0, 1}}, {"--slot", "albedo=t9,s4"}});
  api::Output spirv = shader->emit();
  shader.reset();
  CHECK_FALSE(mentions(plain.text(), ".sample("));
  CHECK(mentions(plain.text(), " shade("));
  CHECK(mentions(moved.text(), "register(t9"));
  CHECK(judgeSpirv(spirv.text()) == "");
}

TEST_CASE("library: reflection has an output that only the code declares") {
  std::string module = assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main"
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %unlisted Location 3
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %pointer = OpTypePointer Output %float
    %unlisted = OpVariable %pointer Output
    %main = OpFunction %void None %signature
    %start = OpLabel
    OpReturn
    OpFunctionEnd)");
  api::Output output = api::Shader({"a.spv", {}, module}).emit({.target = "hlsl", .reflect = SHEEN_REFLECT_STRUCTS});
  CHECK(mentions(output.text(), "SV_Target3"));
  REQUIRE(output->reflection->output_count == 1);
  CHECK(output->reflection->outputs[0].location == 3);
}

TEST_CASE_FIXTURE(Game, "library: reflection has names, layouts and real slots, stripped or not") {
  api::Output output = load().emit({"hlsl", {{"kMode", 0, 1}}, {"--strip", "--shift=t=10"}, SHEEN_REFLECT_STRUCTS});
  const sheen_reflection& reflection = *output->reflection;
  CHECK_FALSE(mentions(output.text(), "albedo"));
  REQUIRE(reflection.resource_count == 2);
  const sheen_resource& albedo = reflection.resources[0];
  CHECK(std::string(albedo.name) == "albedo");
  CHECK(albedo.descriptor_type == SHEEN_COMBINED_IMAGE_SAMPLER);
  CHECK(albedo.is_used == 1);
  REQUIRE(albedo.slot_count == 2);
  CHECK(albedo.slots[0].index == 12);
  CHECK(albedo.slots[0].space == 1);
  const sheen_type& block = *reflection.resources[1].type;
  CHECK(reflection.resources[1].is_used == 0);
  CHECK(block.size == 80);
  CHECK(block.members[0].matrix_stride == 16);
  CHECK(block.members[1].type->stride == 16);
  CHECK(std::string(reflection.target) == "hlsl-6.0");
}

TEST_CASE_FIXTURE(Game, "library: errors are data, and misuse is told apart from a wrong shader") {
  files["lib/gain.glsl"] = "\n#define GAIN 2.0\nfloat broken = nowhere;\n";
  api::Shader shader = load();
  CHECK(shader->status == SHEEN_FAILED);
  CHECK(std::string(shader.diagnostics()[0].file) == "lib/gain.glsl");
  CHECK(shader.diagnostics()[0].line == 3);
  CHECK(std::string(shader->includes[0]) == "lib/gain.glsl");
  CHECK(shader.emit()->status == SHEEN_WRONG_USAGE);

  files["lib/gain.glsl"] = "#define GAIN 2.0\n";
  CHECK(load({"--no-such"})->status == SHEEN_WRONG_USAGE);
  CHECK(load().emit({"wgsl"})->status == SHEEN_WRONG_USAGE);
  CHECK(load().emit({.flags = {"-O0"}})->status == SHEEN_WRONG_USAGE);
  CHECK(load().emit({"spirv", {{"kMode", 0, 0.5}}})->status == SHEEN_FAILED);
  CHECK(api::Output(sheen_emit(nullptr, nullptr))->status == SHEEN_WRONG_USAGE);
  sheen_load_options unsized{.name = "a.frag"};
  CHECK(api::Output(sheen_preprocess(&unsized))->status == SHEEN_WRONG_USAGE);
}

TEST_CASE_FIXTURE(Game, "library: threads share a shader, and load and cache their own") {
  api::Shader shared = load();
  std::string expected = lit(shared);
  std::vector<std::string> results =
      mapInParallel(std::vector<int>(32), [&](int) { return lit(shared) + lit(loadCached()); });
  CHECK(std::ranges::count(results, expected + expected) == 32);
}

TEST_CASE_FIXTURE(Game, "cache: a hit gives the same bytes, and any change is a miss") {
  api::Shader first = loadCached({"-g"});
  api::Shader second = loadCached({"-g", "--flip-y"});
  CHECK(first->is_from_cache == 0);
  CHECK(second->is_from_cache == 1);
  CHECK(second->include_count == 1);
  for (const char* target : {"spirv", "glsl", "hlsl", "msl"})
    CHECK(first.emit({target}).text() == second.emit({target}).text());
  CHECK(lit(first) == lit(second));

  CHECK(loadCached({"-g", "-DOTHER"})->is_from_cache == 0);
  files["lib/gain.glsl"] = "#define GAIN 3.0\n";
  CHECK(mentions(lit(loadCached({"-g"})), "3.0"));
  files["art/gain.glsl"] = "#define GAIN 4.0\n";  // found before the other
  CHECK(mentions(lit(loadCached({"-g"})), "4.0"));
  CHECK(loadCached({"-g"})->is_from_cache == 1);
}

TEST_CASE_FIXTURE(Game, "cache: a damaged entry is a miss") {
  std::string expected = lit(loadCached());
  fs::path entry = entries().at(0).lexically_relative(cache.path());
  std::string intact = cache.read(entry);
  std::string flipped = intact;
  flipped[flipped.size() / 2] ^= 1;
  for (const std::string& damaged : {flipped, intact.substr(0, 1000), std::string()}) {
    cache.write(entry, damaged);
    api::Shader shader = loadCached();
    CHECK(shader->is_from_cache == 0);
    CHECK(lit(shader) == expected);
  }
}

TEST_CASE_FIXTURE(Game, "cache: it stays within its size, and removes only its own files") {
  cache.write("0/notes.txt", std::string(200'000, 'x'));
  for (int i = 0; i < 200; ++i) loadCached({"--cache-size=1", "-DN=" + std::to_string(i)});
  uintmax_t total = 0;
  for (const fs::path& path : entries()) total += path.extension() == ".txt" ? 0 : fs::file_size(path);
  CHECK(total > 500'000);
  CHECK(total <= 1 << 20);
  CHECK(cache.read("0/notes.txt").size() == 200'000);
}

}  // namespace sheen::test
