// Layouts, memory and stage variables: what each target declares differently.
#include <doctest/doctest.h>

#include "tests/run/check_runs.h"

namespace sheen::test {

TEST_CASE("run: vec3, arrays, structs and both matrix orders in a uniform buffer") {
  checkRuns("uniform.comp", R"(#version 450
    layout(local_size_x = 4) in;
    struct Light { vec3 position; float radius; vec2 cone; };
    layout(binding = 0) uniform Scene {
      float first; vec3 aligned; float packedAfter; vec2 pair;
      float scalars[3];
      Light lights[2];
      mat3 columns;
      layout(row_major) mat3 rows;
      layout(row_major) mat2x4 wide[2];
      mat4x2 tall;
      layout(offset = 512) int last;
    };
    layout(binding = 1) buffer Results { vec4 results[16][8]; };
    void main() {
      uint id = gl_GlobalInvocationID.x, i = id % 3, j = id & 1;
      Light light = lights[j];
      results[id][0] = vec4(aligned, packedAfter) + first * last;
      results[id][1] = vec4(pair, scalars[i], scalars[2]);
      results[id][2] = vec4(light.position * light.radius, lights[1 - j].cone[j]);
      results[id][3] = vec4(columns * aligned + aligned * rows, columns[i][j]);
      results[id][4] = vec4(rows[i], rows[j][i]);
      results[id][5] = wide[j] * pair + wide[1][j];
      results[id][6] = pair * tall;
      results[id][7] = (wide[0] * tall)[i];
    })");
}

TEST_CASE("run: whole and partial stores to a storage buffer, in both matrix orders") {
  checkRuns("storage.comp", R"(#version 450
    layout(local_size_x = 8) in;
    struct Inner { vec3 direction; uint mask; float weights[3]; };
    struct Item { float mass; Inner inner[2]; mat3x2 small; vec3 corners[2]; mat3 basis; };
    layout(binding = 0, std140) readonly buffer From { Item from[32]; };
    layout(binding = 1, std430, row_major) buffer To { vec2 header; Item to[]; };
    void main() {
      uint id = gl_GlobalInvocationID.x, i = id % 3, j = id & 1;
      Item item = from[id];
      item.inner[j].weights[i] += to[id].mass;
      mat3 old = to[id].basis;
      to[id] = item;
      to[id].basis[i] = old * item.corners[j];
      to[id].small[i][j] = old[j][i];
      to[id].inner[1 - j].direction.zx = header;
      to[id].inner[j].mask = uint(to.length()) + id;
      to[id + 32].small = item.small * old;
    })");
}

TEST_CASE("run: push constants, several sets, and the size of the dispatch") {
  checkRuns("host.comp", R"(#version 450
    layout(local_size_x = 2, local_size_y = 3, local_size_z = 2) in;
    layout(push_constant) uniform Push { uint scale; layout(offset = 16) uvec3 shift; uint tail; } push;
    layout(set = 0, binding = 0) uniform A { uvec4 a; };
    layout(set = 1, binding = 0) uniform B { uvec4 b; };
    layout(set = 2, binding = 5) buffer Results { uvec4 results[]; };
    void main() {
      uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize, id = gl_GlobalInvocationID;
      uint index = (id.z * size.y + id.y) * size.x + id.x;
      results[2 * index] = uvec4(gl_WorkGroupID * push.scale + push.shift, push.tail) + a * 100;
      results[2 * index + 1] = uvec4(gl_LocalInvocationID, gl_LocalInvocationIndex) + b * 100;
    })",
            {.workload = {.workgroups = {3, 2, 2}}});
}

TEST_CASE("run: atomics and shared memory") {
  checkRuns("atomics.comp", R"(#version 450
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer Totals { uint leastUnsigned, mostUnsigned, sum, all, any, parity; };
    layout(binding = 1) buffer Cells { ivec4 cells[]; };
    layout(binding = 2, r32i) uniform iimage2D counts;
    shared int tile[32];
    shared uint groupSum;
    void main() {
      uint id = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex;
      int value = cells[id].x;
      if (lane == 0) groupSum = 0;
      tile[lane] = value;
      barrier();
      int neighbour = tile[31 - lane];
      atomicAdd(groupSum, uint(value));
      barrier();
      tile[lane] = 0;
      atomicMin(leastUnsigned, uint(value)); atomicMax(mostUnsigned, uint(value));
      atomicAdd(sum, groupSum); atomicAnd(all, value | 2); atomicOr(any, value & 0x55); atomicXor(parity, value);
      int seen = atomicCompSwap(cells[id].y, (id & 1) == 0 ? cells[id].y : 1000, neighbour);
      cells[id].w = atomicExchange(cells[id].z, seen) + 1000;
      imageAtomicAdd(counts, ivec2(lane & 3, id >> 5), value);
    })",
            {.workload = {.integers = {-100, 100}}});
}

// On a raw buffer, glslang takes every atomic for unsigned.
TEST_CASE("run: signed atomic minimum and maximum") {
  checkRuns("signed.comp", R"(#version 450
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer Cells { int least, most, values[]; };
    void main() {
      atomicMin(least, values[gl_GlobalInvocationID.x]);
      atomicMax(most, values[gl_GlobalInvocationID.x]);
    })",
            {.workload = {.integers = {-100, 100}}, .hlslNeedsDxc = true});
}

TEST_CASE("run: varyings of every shape, several outputs and depth") {
  checkRuns("varyings.frag", R"(#version 450
    layout(location = 7) in vec3 late;
    layout(location = 0) in mat2 turn;
    layout(location = 2) noperspective in vec2 screen[2];
    layout(location = 4) in Surface { vec4 tint; flat ivec2 cell; float height; } surface;
    layout(location = 9) flat in uint flags;
    layout(location = 2) out ivec2 integers;
    layout(location = 0) out vec4 colours[2];
    void main() {
      int i = int(gl_FragCoord.x) & 1;
      colours[0] = vec4(turn * screen[i], turn[i]) + surface.tint;
      colours[1] = vec4(late * surface.height, gl_FrontFacing ? 1 : 2) + gl_FragCoord;
      integers = surface.cell * int(flags) + i;
      gl_FragDepth = late.y * gl_FragCoord.w;
    })");
}

TEST_CASE("run: textures of every shape, sampled, fetched, gathered and measured") {
  checkRuns("textures.frag", R"(#version 450
    layout(location = 0) in vec4 p;
    layout(location = 0) out vec4 results[7];
    layout(binding = 0) uniform sampler2D plain;
    layout(binding = 1) uniform sampler2DArray layers;
    layout(binding = 2) uniform sampler3D volume;
    layout(binding = 3) uniform samplerCube cube;
    layout(binding = 4) uniform sampler2DShadow shadow;
    layout(binding = 5) uniform texture2D separate;
    layout(binding = 6) uniform sampler smoothly;
    layout(binding = 7) uniform usampler2D integers;
    layout(binding = 8) uniform samplerBuffer texels;
    layout(binding = 9) uniform sampler1D line;
    vec4 read(sampler2D image, vec2 uv) { return textureLod(image, uv, 1.5); }
    void main() {
      ivec2 pixel = ivec2(gl_FragCoord.xy);
      results[0] = texture(plain, p.xy) + 2 * texture(plain, p.zw, 1.0) + 3 * textureOffset(plain, p.xy, ivec2(1, -2));
      results[1] = read(plain, p.yz) + 2 * textureGrad(plain, p.xy, p.zw * 0.1, p.wz * 0.05) + textureProj(plain, vec3(p.xy, 2));
      results[2] = texture(layers, vec3(p.xy, pixel.x % 3)) + 2 * texture(volume, p.xyz) + 3 * texture(cube, p.xyz - 0.4);
      results[3] = vec4(texture(shadow, p.xyz), textureLod(shadow, p.yzx, 0), texture(sampler2D(separate, smoothly), p.xy).gb);
      results[4] = texelFetch(plain, pixel / 2, 1) + texelFetch(integers, pixel, 0) + texelFetch(texels, pixel.x);
      results[5] = textureGather(plain, p.xy, 2) + 2 * textureGatherOffset(plain, p.zw, ivec2(-1, 1)) + texture(line, p.x);
      results[6] = vec4(textureSize(layers, pixel.x & 1), textureQueryLevels(plain) + textureSize(volume, 1).z);
    })");
}

TEST_CASE("run: an array of textures takes one binding") {
  checkRuns("array.frag", R"(#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    layout(binding = 0) uniform sampler2D images[3];
    void main() {
      colour = vec4(0);
      for (int i = 0; i < 3; ++i) colour += (i + 1) * texture(images[i], uv);
    })");
}

TEST_CASE("run: specialisation constants survive the optimiser") {
  checkRuns("special.comp", R"(#version 450
    layout(local_size_x = 8) in;
    layout(constant_id = 0) const int kCount = 2;
    layout(constant_id = 3) const bool kNegates = false;
    layout(constant_id = 4) const uint kUntouched = 9;
    const int kLength = kCount * 2 + 1;
    layout(binding = 0) buffer Data { int data[]; };
    void main() {
      int table[kLength];
      for (int i = 0; i < kLength; ++i) table[i] = i * data[gl_GlobalInvocationID.x];
      int last = table[kLength - 1] + int(kUntouched);
      data[gl_GlobalInvocationID.x] = kNegates ? -last : last;
    })",
            {.workload = {.specialisation = {{0, 5}, {3, 1}}}});
}

TEST_CASE("run: attributes and varyings keep their locations and components") {
  checkRuns("varyings.vert", R"(#version 450
    layout(location = 0) in vec3 place;
    layout(location = 1) in mat2 turn;
    layout(location = 4) in ivec2 bones;
    layout(location = 0) out vec2 uv;
    layout(location = 0, component = 2) out float index;
    layout(location = 1) out Block { vec3 ends[2]; flat int bone; } block;
    layout(location = 5) out mat2 turned;
    layout(binding = 0) uniform Camera { mat4 project; };
    void main() {
      gl_Position = project * vec4(place, 1);
      uv = turn * place.xy;
      index = gl_VertexIndex + gl_InstanceIndex;
      block.ends = vec3[](place, -place);
      block.bone = bones.x - bones.y;
      turned = transpose(turn);
    })");
}

}  // namespace sheen::test
