// The command line as a build system uses it.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "tests/ir/ir_text.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

struct Build {
  ScratchDirectory folder;

  Build() {
    folder.write("my gain#1.glsl", "#define GAIN 2.0\n");
    folder.write("a.frag", R"(#version 450
      #extension GL_EXT_scalar_block_layout : require
      #include "my gain#1.glsl"
      struct Light { vec3 at; float weights[2]; };
      layout(binding = 3) uniform Scene { float register; layout(row_major) mat2x3 turn; Light lights[2]; } scene;
      layout(binding = 4, scalar) buffer Tight { vec3 first; dvec2 wide; vec3 rest[]; };
      layout(location = 0) out float v;
      void main() { v = scene.register * GAIN * LEVEL; })");
  }

  ProcessResult run(const std::vector<std::string>& command) const { return runProcess(command, {"", folder.path()}); }
  ProcessResult sheen(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), SHEEN_EXECUTABLE);
    return run(arguments);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Build, "build: permutations are named by their values, from a response file too") {
  folder.write("flags.rsp", "\xef\xbb\xbf--permute LEVEL=3,5\r\n-o \"out dir/\"\r\n");
  REQUIRE(sheen({"a.frag", "@flags.rsp", "-t", "glsl"}).exitCode == 0);
  CHECK(mentions(folder.read("out dir/a.frag.LEVEL-3.glsl"), "* 3.0"));
  CHECK(mentions(folder.read("out dir/a.frag.LEVEL-5.glsl"), "* 5.0"));
  CHECK(sheen({"a.frag", "--permute", "LEVEL=3,3", "-o", "out/"}).exitCode == 2);
  CHECK(sheen({"a.frag", "@missing.rsp"}).exitCode == 2);
}

TEST_CASE_FIXTURE(Build, "build: depfiles list the includes, escaped") {
  REQUIRE(sheen({"a.frag", "-DLEVEL=1", "-MD", "-o", "a$.spv"}).exitCode == 0);
  CHECK(folder.read("a$.spv.d") == "a$$.spv: a.frag my\\ gain\\#1.glsl\n");
  REQUIRE(sheen({"a.frag", "-DLEVEL=1", "-MF", "all.d", "-MT", "stamp"}).exitCode == 0);
  CHECK(folder.read("all.d").starts_with("stamp: a.frag "));
  CHECK(sheen({"a.frag", "-DLEVEL=1", "-M"}).output.starts_with("a.spv: a.frag "));
  CHECK(sheen({"a.frag", "-DLEVEL=1", "-t", "glsl", "-o", "my gain#1.glsl"}).exitCode == 1);
  CHECK(folder.read("my gain#1.glsl") == "#define GAIN 2.0\n");
}

TEST_CASE_FIXTURE(Build, "build: -E expands includes and macros") {
  CHECK(mentions(sheen({"a.frag", "-DLEVEL=7", "-E"}).output, "* 2.0 * 7"));
}

TEST_CASE_FIXTURE(Build, "build: --reflect writes JSON beside the code, or alone") {
  std::string alone = sheen({"a.frag", "-DLEVEL=1", "--reflect"}).output;
  CHECK(nlohmann::json::parse(alone)["ubos"][0]["name"] == "Scene");
  REQUIRE(sheen({"a.frag", "-DLEVEL=1", "--reflect", "-o", "out/"}).exitCode == 0);
  CHECK(folder.read("out/a.frag.spv.json") == alone);
  CHECK_FALSE(folder.read("out/a.frag.spv").empty());
}

TEST_CASE_FIXTURE(Build, "build: a header is C99 and C++, and its structs have the shader's layout") {
  REQUIRE(sheen({"a.frag", "-DLEVEL=1", "--header", "-t", "spirv,glsl", "-c"}).exitCode == 0);
  folder.write("use.c", R"(#include "a.frag.h"
    int main(void) {
      a_frag_Scene scene;
      int isPlaced = (char*)&scene.lights[1].weights[1].value - (char*)&scene.register_ == 64 + 48 + 32;
      return !(isPlaced && sizeof scene.turn == 48 && a_frag_Tight_rest_stride == 12 && a_frag_spirv_scene_binding == 3 &&
               a_frag_spirv[0] == 0x07230203 && a_frag_glsl_vk[0] == '#');
    })");
  for (const char* language : {"c", "c++"}) {
    ProcessResult compiled = run({"c++", "-x", language, language[1] == 0 ? "-std=c99" : "-std=c++11",
                                  "-pedantic-errors", "use.c", "-o", "use"});
    REQUIRE(compiled.errors == "");
    CHECK(run({folder / "use"}).exitCode == 0);
  }
}

TEST_CASE_FIXTURE(Build,
                  "build: --watch compiles again when an include changes, and keeps the output through an error") {
  std::string script = R"sh(await() { for try in $(seq 600); do grep -qs "$1" "$2" && return; sleep 0.1; done; exit 1; }
    "$0" a.frag -DLEVEL=1 -t glsl -o a.glsl --watch 2>log &
    trap 'kill $!' EXIT
    await watching log
    echo '#define GAIN oops' >my\ gain#1.glsl
    await 'with errors' log
    await 2.0 a.glsl
    echo '#define GAIN 9.5' >my\ gain#1.glsl
    await 9.5 a.glsl)sh";
  CHECK(run({"sh", "-c", script, SHEEN_EXECUTABLE}).exitCode == 0);
}

}  // namespace sheen::test
