// HLSL source, where glslang's reading is not Direct3D's. The references are GLSL with the meaning that Direct3D gives.
#include <doctest/doctest.h>

#include "tests/run/check_runs.h"

namespace sheen::test {

TEST_CASE("run: HLSL's remainders truncate, and its shift counts wrap") {
  checkRuns("remainders.comp.hlsl", R"(
    struct Item { float4 f; int4 i; };
    RWStructuredBuffer<Item> items : register(u0);
    [numthreads(16, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
      Item item = items[id.x];
      items[id.x].f.xy = float2(fmod(item.f.x * 5, item.f.y), (item.f.z * 5) % item.f.w);
      items[id.x].i.xyz = int3(item.i.x % (item.i.y | 1), item.i.z << item.i.w, item.i.z >> item.i.w);
    })",
            {.workload = {.floats = {-2, 2}, .integers = {-100, 100}}, .reference = R"(#version 450
    layout(local_size_x = 16) in;
    struct Item { vec4 f; ivec4 i; };
    layout(binding = 0) buffer Items { Item items[]; };
    void main() {
      Item item = items[gl_GlobalInvocationID.x];
      vec2 x = item.f.xz * 5, y = item.f.yw;
      int divisor = item.i.y | 1, count = item.i.w & 31;
      items[gl_GlobalInvocationID.x].f.xy = x - y * trunc(x / y);
      items[gl_GlobalInvocationID.x].i.xyz = ivec3(item.i.x - item.i.x / divisor * divisor, item.i.z << count, item.i.z >> count);
    })"});
}

TEST_CASE("run: HLSL's raw buffers are measured in bytes, and store a vector at once") {
  checkRuns("raw.comp.hlsl", R"(
    RWByteAddressBuffer data : register(u0);
    [numthreads(16, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
      uint bytes;
      data.GetDimensions(bytes);
      data.Store2(id.x * 8, data.Load2(id.x * 8).yx + bytes);
    })",
            {.reference = R"(#version 450
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Data { uvec2 pairs[]; };
    void main() { pairs[gl_GlobalInvocationID.x] = pairs[gl_GlobalInvocationID.x].yx + pairs.length() * 8; })"});
}

TEST_CASE("run: HLSL's SV_Position holds w, not its reciprocal") {
  checkRuns("position.frag.hlsl", "float4 main(float4 position : SV_Position) : SV_Target { return position; }",
            {.reference = R"(#version 450
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(gl_FragCoord.xyz, 1 / gl_FragCoord.w); })"});
}

}  // namespace sheen::test
