// What only running MSL can show: that its buffers are laid out as the input's.
#include <doctest/doctest.h>

#include <regex>

#include "tests/compiler/compile.h"
#include "tests/run/check_runs.h"
#include "tests/run/compare.h"
#include "tests/run/msl_host.h"
#include "tests/run/variants.h"
#include "tests/support/glslang.h"

namespace sheen::test {
namespace {

constexpr const char* kParticles = R"(#version 450
  layout(local_size_x = 8) in;
  struct Particle { vec3 position; float mass; vec3 velocity; uint bits; };
  layout(binding = 0) buffer Particles { Particle particles[]; };
  layout(binding = 1) uniform World { layout(row_major) mat3 turn; float drag[3]; };
  shared float masses[8];
  void main() {
    uint i = gl_GlobalInvocationID.x;
    masses[i % 8] = particles[i].mass;
    barrier();
    particles[i].position += turn * normalize(particles[i].velocity) * drag[i % 3] * masses[7 - i % 8];
    particles[i].bits = bitfieldReverse(particles[i].bits) + i;
  })";

Words particlesModule() {
  return peers::wordsOf(runGlslang(kParticles, {.stage = spv::ExecutionModel::GLCompute}).spirv);
}

std::string differenceOnCpu(const std::string& msl) {
  Reference reference(particlesModule(), {});
  REQUIRE(canExecuteMsl(msl));
  return compareOutputs(reference.workload, reference.outputs, executeMsl({{msl, &reference.workload}})[0]);
}

// Every kind of member is read whole, by column and by component, and copied to a buffer with another layout.
void checkLayouts(const std::string& from, const std::string& to) {
  checkRuns("layouts.comp", R"(#version 450
    #extension GL_EXT_scalar_block_layout : require
    struct Tail { vec3 v; };
    struct Inner { float a; vec3 b; vec2 c[2]; mat2 d; };
    #define MEMBERS float f; vec3 v; float g; vec2 w; float scalars[3]; vec3 triples[2][2]; Tail tail; float h; \
                    Inner inner[2]; mat2x3 m23; mat3x2 m32; mat3 m33[2]; ivec3 n; vec4 last;
    layout(binding = 0) )" + from +
                                R"( buffer From { MEMBERS } a;
    layout(binding = 1) )" + to +
                                R"( buffer To { MEMBERS } b;
    layout(binding = 2) buffer Results { vec4 results[]; };
    void main() {
      if (gl_WorkGroupID.x != 0) return;
      int i = a.n.x % 2, j = a.n.y % 3;
      b.f = a.g; b.v = a.v.zxy; b.g = a.v[j]; b.w.y = a.w.x; b.h = a.h; b.last = a.last;
      b.scalars = a.scalars; b.triples[i] = a.triples[1 - i]; b.triples[1 - i][i][j] = a.f;
      b.tail = a.tail; b.inner[i] = a.inner[1]; b.inner[1 - i].d[i] = a.inner[0].c[i];
      b.m23 = transpose(a.m32); b.m32[j] = a.m32[2 - j]; b.m32[(j + 1) % 3][i] = a.m23[i][j];
      b.m33[i] = a.m33[0] * a.m33[1];
      atomicAdd(b.n[j], a.n.z);
      results[0] = vec4(a.m23 * a.w, a.inner[i].b.y);
      results[1] = vec4(a.v * a.m33[i], results.length());
    })");
}

}  // namespace

TEST_CASE("run: SPIRV-Cross's MSL gives lavapipe's results on the CPU") {
  CHECK(differenceOnCpu("// Threads per threadgroup: 8, 1, 1\n" + peerMsl(particlesModule())) == "");
}

TEST_CASE("run: MSL with a member at the wrong offset, or without its barrier, gives other results") {
  std::string msl = compile("particles.comp", kParticles, "msl");
  CHECK(differenceOnCpu(msl) == "");
  CHECK(differenceOnCpu(std::regex_replace(msl, std::regex("packed_float3 position"), "float3 position")) != "");
  CHECK(differenceOnCpu(std::regex_replace(msl, std::regex("threadgroup_barrier.*"), "")) != "");
}

TEST_CASE("run: booleans in shared memory, alone and in composites") {
  checkRuns("flags.comp", R"(#version 450
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Data { ivec4 data[]; };
    struct Cell { bvec2 signs; int count; };
    shared bool isOdd[4];
    shared Cell cells[4];
    void main() {
      uint own = gl_LocalInvocationIndex, next = (own + 1) % 4;
      ivec4 value = data[gl_GlobalInvocationID.x];
      isOdd[own] = (value.x & 1) != 0;
      cells[own] = Cell(greaterThan(value.yz, ivec2(3)), value.w);
      barrier();
      Cell cell = cells[next];
      data[gl_GlobalInvocationID.x] = ivec4(isOdd[next], cell.signs.x, cells[next].signs[own & 1], cell.count);
    })");
}

TEST_CASE("run: members keep their places between any two layouts") {
  checkLayouts("layout(std140)", "layout(std430, row_major)");
  checkLayouts("layout(std140, row_major)", "layout(std430)");
  checkLayouts("layout(std430, row_major)", "layout(std140)");
  checkLayouts("layout(std430)", "layout(std140, row_major)");
  checkLayouts("layout(scalar)", "layout(scalar, row_major)");
  checkLayouts("layout(scalar, row_major)", "layout(scalar)");
  checkLayouts("coherent layout(scalar, row_major)", "coherent layout(std140)");
}

}  // namespace sheen::test
