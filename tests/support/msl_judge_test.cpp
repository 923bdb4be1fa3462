#include "tests/support/msl_judge.h"

#include <doctest/doctest.h>

namespace sheen::test {
namespace {

std::string judgeStatement(const std::string& statement) {
  return judgeMsl(R"(#include <metal_stdlib>
using namespace metal;
struct Block { float4 v; packed_float3 p; array<float2, 2> list; float3x3 m; uint count; };
void onThread(thread float2& x);
void onDevice(device float2& x);
void onConstant(constant float2& x);
void onThreadgroup(threadgroup float2& x);
kernel void main0(device Block& d [[buffer(0)]], constant Block& c [[buffer(1)]], texture2d<float> image [[texture(0)]],
                  texture2d<float, access::write> target [[texture(1)]], sampler s [[sampler(0)]]) {
    threadgroup Block g;
    Block t = c;
    int4 i = int4(1);
    )" + statement +
                  ";\n}\n");
}

}  // namespace

TEST_CASE("MSL judge: it accepts each statement, and rejects the same with one mistake") {
  constexpr std::pair<const char*, const char*> kRightAndWrong[] = {
      // Address spaces
      {"onThread(t.list[0])", "onThread(d.list[0])"},
      {"onDevice(d.list[0])", "onDevice(g.list[0])"},
      {"onConstant(c.list[0])", "onConstant(d.list[0])"},
      {"onThreadgroup(g.list[0])", "onThreadgroup(t.list[0])"},
      {"d.v.x = 1.0", "c.v.x = 1.0"},
      {"((device float*)&d.v)[1] = 1.0", "((device float*)&g.v)[1] = 1.0"},
      {"t.m = i.x > 0 ? float3x3(c.m) : float3x3(d.m)", "t.m = i.x > 0 ? c.m : d.m"},
      // Swizzles and components
      {"t.v.xy = t.v.zw", "onThread(t.v.xy)"},
      {"float whole; modf(1.5, whole)", "modf(1.5, t.v.x)"},
      {"thread float2& r = t.list[1]", "thread float& r = t.v[1]"},
      {"d.v.x = t.list[0].y", "d.v.x = t.list[0].z"},
      // Conversions
      {"d.v = float4(i)", "d.v = i"},
      {"d.v = t.v * float4(i)", "d.v = t.v * i"},
      {"t.list[0] = t.v.xy", "t.list[0] = t.v"},
      {"d.v = float4(t.v.xy, 0.0, 1.0)", "d.v = float4(t.v.xy, 0.0)"},
      {"d.v = select(t.v, d.v, i > 0)", "d.v = select(t.v, d.v, i)"},
      {"d.p = t.m * float3(c.p)", "d.p = t.m * c.p"},
      {"d.count = as_type<uint>(t.v.x)", "d.count = as_type<uint>(t.v.xy)"},
      {"float x = length(t.v)", "float x = length(t.v.x)"},
      {"float x = 1.0", "double x = 1.0"},
      // Textures and atomics
      {"d.v = image.sample(s, t.v.xy, level(1.0))", "d.v = image.sample(s, t.v.xyz, level(1.0))"},
      {"d.v = image.read(uint2(i.xy))", "d.v = image.read(i.xy)"},
      {"target.write(t.v, uint2(0u))", "image.write(t.v, uint2(0u))"},
      {"atomic_load_explicit((device atomic_uint*)&d.count, memory_order_relaxed)",
       "atomic_load_explicit(&d.count, memory_order_relaxed)"},
      // Offsets
      {"static_assert(__builtin_offsetof(Block, list) == 32 && sizeof(Block) == 112, \"\")",
       "static_assert(__builtin_offsetof(Block, list) == 28, \"\")"},
  };
  for (auto [right, wrong] : kRightAndWrong) {
    std::string both = std::string(right) + " / " + wrong;
    CAPTURE(both);
    CHECK(judgeStatement(right) == "");
    CHECK(judgeStatement(wrong) != "");
  }
}

}  // namespace sheen::test
