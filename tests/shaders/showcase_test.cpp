// The shaders in shaders/.
#include <doctest/doctest.h>

#include "bench/inputs.h"
#include "tests/run/check_runs.h"
#include "tests/support/parallel.h"
#include "tests/support/sweep.h"

namespace sheen::test {

namespace fs = std::filesystem;

TEST_CASE("shaders: each reaches all four targets") {
  std::vector<fs::path> shaders = inputs::showcaseShaders();
  REQUIRE(shaders.size() >= 12);
  report("shaders/", mapInParallel(shaders, [](const fs::path& path) {
           return sweep({.name = path, .bytes = readFile(path), .stage = stageFromFileName(path).value()});
         }));
}

TEST_CASE("shaders: each fragment and compute shader gives the original's results") {
  for (const fs::path& path : inputs::showcaseShaders()) {
    RunOptions options;
    // Mesa's OpenGL and Vulkan disagree on a few of its pixels, though they are given the same functions.
    if (path.filename() == "antialias.frag") options.openGl = RunOptions::OpenGl::LeftOut;
    if (stageFromFileName(path) != spv::ExecutionModel::Vertex) checkRuns(path, readFile(path), options);
  }
}

TEST_CASE("shaders: the uber-shader gives the original's results with its other features on") {
  std::string path = SHEEN_SOURCE_DIR "/shaders/uber.frag";
  checkRuns(path, readFile(path), {.workload = {.specialisation = {{0, 1}, {1, 5}, {2, 8}, {3, 0}, {4, 1}, {5, 1}}}});
}

}  // namespace sheen::test
