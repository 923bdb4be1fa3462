#include <doctest/doctest.h>

#include <set>

#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

using Names = std::set<std::string>;

struct Project {
  ScratchDirectory folder;

  Project() {
    folder.write("a.frag", "#version 450\nout float v;\nvoid main() { float two = 2.0; v = two * GAIN; }\n");
    folder.write("sub/b.vert", "#version 450\nvoid main() { gl_Position = vec4(0); }\n");
    folder.write("bad.frag", "#version 450\nvoid main() { oops; }\n");
  }

  ProcessResult sheen(std::vector<std::string> arguments, const std::string& input = {}) const {
    arguments.insert(arguments.begin(), {SHEEN_EXECUTABLE, "-DGAIN=4.0"});
    return runProcess(arguments, {input, folder.path()});
  }

  Names filesIn(const std::string& name) const {
    Names names;
    for (const auto& entry : std::filesystem::directory_iterator(folder / name))
      names.insert(entry.path().filename().string());
    return names;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Project, "cli: one text output goes to standard output, optimised unless -O0 comes last") {
  CHECK(mentions(sheen({"a.frag", "-t", "glsl"}).output, "v = 8.0;"));
  CHECK(mentions(sheen({"a.frag", "-t", "glsl", "-O", "-O0"}).output, "v = two * 4.0;"));
  CHECK(mentions(sheen({"-O0", "-O", "-t", "glsl", "a.frag"}).output, "v = 8.0;"));
  CHECK(mentions(sheen({"-", "-fshader-stage=fragment", "-tglsl"}, folder.read("a.frag")).output, "v = 8.0;"));
}

TEST_CASE_FIXTURE(Project, "cli: --link takes each permutation as a pipeline, whose outputs depend on all its stages") {
  folder.write("c.vert", R"(#version 450
    layout(set = 0, binding = 0) uniform Camera { vec4 eye; };
    layout(location = WHERE) out vec4 v;
    void main() { gl_Position = v = eye; })");
  folder.write("c.frag", R"(#version 450
    layout(set = 1, binding = 0) uniform Material { vec4 tint; };
    layout(location = 1) in vec4 v;
    out vec4 colour;
    void main() { colour = v * tint; })");
  ProcessResult result =
      sheen({"--link", "c.vert", "c.frag", "-t", "msl", "--permute", "WHERE=0,1", "-MD", "-o", "out/"});
  CHECK(result.exitCode == 1);
  CHECK(countOf(result.errors, "error:") == 1);
  CHECK(mentions(result.errors, "where c.vert has no output"));
  CHECK(filesIn("out") ==
        Names{"c.frag.WHERE-1.metal", "c.frag.WHERE-1.metal.d", "c.vert.WHERE-1.metal", "c.vert.WHERE-1.metal.d"});
  CHECK(mentions(folder.read("out/c.frag.WHERE-1.metal"), "material [[buffer(1)]]"));
  CHECK(mentions(folder.read("out/c.vert.WHERE-1.metal.d"), ": c.vert c.frag"));
}

TEST_CASE_FIXTURE(Project, "cli: controls and slots") {
  folder.write("c.vert", R"(#version 450
    layout(set = 1, binding = 2) uniform sampler2D height;
    layout(push_constant) uniform Draw { vec2 uv; };
    void main() { gl_Position = textureLod(height, uv, 0); })");
  checkMentions(sheen({"c.vert", "-t", "hlsl", "--slot", "1.2=t3:space4,texture1", "--slot", "push-constants=b2",
                       "--shift", "1.s=5", "--flip-y", "--depth-range", "gl", "--entry-name", "vs"})
                    .output,
                {"register(t3, space4)", "register(s7, space1)", "register(b2, space32)", ".y = -", "* 2.0", " vs("});
  for (const char* wrong : {"--slot=height", "--slot=height=3", "--slot=1=t0", "--slot=a=texture0:space1",
                            "--slot=a=t4294967296", "--shift=t", "--shift=x.t=1", "--point-size=2"}) {
    CAPTURE(wrong);
    CHECK(sheen({"c.vert", wrong}).exitCode == 2);
  }
}

TEST_CASE_FIXTURE(Project, "cli: passes can be chosen, dumped and timed") {
  ProcessResult result =
      sheen({"a.frag", "-t", "glsl", "--passes", "mem2reg,dce", "--dump-after", "dce", "--time-passes"});
  CHECK(result.exitCode == 0);
  CHECK(countOf(result.errors, "; after ") == 1);
  CHECK(mentions(result.errors, "FMul 2.0, 4.0"));
  CHECK(mentions(result.errors, "\n  mem2reg "));
  CHECK(sheen({"a.frag", "--passes", "licm"}).exitCode == 2);
}

TEST_CASE_FIXTURE(Project, "cli: each input takes the constants that it has, and one that none has is an error") {
  folder.write("c.frag",
               "#version 450\nlayout(constant_id = 3) const float k = 1.0;\nout float v;\nvoid main() { v = k; }");
  CHECK(sheen({"a.frag", "c.frag", "-t", "glsl", "-o", "out/", "--spec", "k=2.5"}).exitCode == 0);
  CHECK(mentions(folder.read("out/c.frag.glsl"), "v = 2.5;"));
  CHECK(sheen({"a.frag", "c.frag", "-o", "out/", "--spec", "7=1"}).exitCode == 1);
  CHECK(sheen({"c.frag", "--spec", "k"}).exitCode == 2);
}

TEST_CASE_FIXTURE(Project, "cli: SPIR-V goes to a.spv, or to -o, and is known again by its magic number") {
  REQUIRE(sheen({"a.frag"}).exitCode == 0);
  CHECK(judgeSpirv(folder.read("a.spv")) == "");
  REQUIRE(sheen({"a.frag", "--target-env=vulkan1.2", "-o", "module.frag"}).exitCode == 0);
  CHECK(sheen({"module.frag", "-t", "ir"}).output.starts_with("spirv 1.5 "));
}

TEST_CASE_FIXTURE(Project, "cli: a directory gets a file for each input and target") {
  REQUIRE(sheen({"a.frag", "sub/b.vert", "-t", "spirv-1.0,spirv-1.6,glsl", "-o", "new/out/", "-j", "2"}).exitCode == 0);
  CHECK(filesIn("new/out") == Names{"a.frag.glsl", "a.frag.spirv-1.0.spv", "a.frag.spirv-1.6.spv", "b.vert.glsl",
                                    "b.vert.spirv-1.0.spv", "b.vert.spirv-1.6.spv"});
}

TEST_CASE_FIXTURE(Project, "cli: a bad input stops no other, and changes no file") {
  folder.write("out/bad.frag.spv", "from before");
  ProcessResult result = sheen({"bad.frag", "missing.frag", "a.frag", "-o", "out/"});
  CHECK(result.exitCode == 1);
  CHECK(result.errors.starts_with("bad.frag:2: error: "));
  CHECK(mentions(result.errors, "missing.frag: error: cannot read the file"));
  CHECK(filesIn("out") == Names{"a.frag.spv", "bad.frag.spv"});
  CHECK(folder.read("out/bad.frag.spv") == "from before");
}

TEST_CASE_FIXTURE(Project, "cli: an output gets a new date whether or not its contents change") {
  std::string code = sheen({"a.frag", "-t", "glsl"}).output;
  auto yesterday = std::filesystem::file_time_type::clock::now() - std::chrono::hours(24);
  for (const std::string& old : {code, code + "more", code.substr(0, 20), "x" + code.substr(1)}) {
    std::filesystem::last_write_time(folder.write("a.glsl", old), yesterday);
    CHECK(sheen({"a.frag", "-t", "glsl", "-o", "a.glsl"}).exitCode == 0);
    CHECK(folder.read("a.glsl") == code);
    CHECK(std::filesystem::last_write_time(folder / "a.glsl") > yesterday + std::chrono::hours(1));
  }
}

TEST_CASE_FIXTURE(Project, "cli: flags are known among other letters, and --help lists all") {
  CHECK(mentions(sheen({"a.frag", "-t", "glsl", "-wg"}).output, "#line"));
  CHECK(mentions(sheen({"--help"}).output, "--fast-math"));
}

TEST_CASE_FIXTURE(Project, "cli: an output that cannot be written is an error") {
  ProcessResult result = sheen({"a.frag", "-o", "bad.frag/inside.spv"});
  CHECK(result.exitCode == 1);
  CHECK(mentions(result.errors, "cannot write the file"));
}

TEST_CASE_FIXTURE(Project, "cli: wrong usage exits with 2 and writes nothing") {
  folder.write("sub/a.frag", folder.read("a.frag"));
  std::filesystem::create_symlink("a.frag", folder / "link.spv");
  std::string source = folder.read("a.frag");
  Names before = filesIn(".");
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {},
           {"a.frag", "--frobnicate"},
           {"a.frag", "-t", "hlsl-7.0"},
           {"a.frag", "-S", "pixel"},
           {"a.frag", "-x", "c"},
           {"a.frag", "-j", "0"},
           {"a.frag", "-t", "spirv,glsl", "-o", "one.txt"},
           {"a.frag", "sub/a.frag", "-o", "out/"},
           {"a.frag", "-t", "glsl,glsl-vk", "-o", "out/"},
           {"a.frag", "-o", "sub/../a.frag"},
           {"a.frag", "-o", "link.spv"},
       }) {
    ProcessResult result = sheen(arguments);
    CAPTURE(result.errors);
    CHECK(result.exitCode == 2);
  }
  CHECK(filesIn(".") == before);
  CHECK(folder.read("a.frag") == source);
}

}  // namespace sheen::test
