// Operators and the functions of GLSL.std.450, on arguments of both signs.
#include <doctest/doctest.h>

#include "tests/run/check_runs.h"

namespace sheen::test {
namespace {

// The statements call put() with each result. a, b and c are floats within 2 of zero; i, j, u and v have any bits.
void checkStatements(const std::string& resultType, const std::string& statements, RunOptions options = {}) {
  std::string source = "#version 450\n#define Result " + resultType + R"(
    layout(local_size_x = 16) in;
    struct Arguments { vec4 a, b, c; ivec4 i, j; uvec4 u, v; };
    layout(binding = 0) readonly buffer Inputs { Arguments inputs[64]; };
    layout(binding = 1) writeonly buffer Results { Result results[][64]; };
    #define put(x) results[count++][id] = Result(x)
    void main() {
      uint id = gl_GlobalInvocationID.x, count = 0;
      vec4 a = inputs[id].a, b = inputs[id].b, c = inputs[id].c;
      ivec4 i = inputs[id].i, j = inputs[id].j;
      uvec4 u = inputs[id].u, v = inputs[id].v;
  )" + statements + "}";
  options.workload = {.floats = {-2, 2}, .integers = {INT32_MIN, INT32_MAX}};
  checkRuns("arithmetic.comp", source, options);
}

}  // namespace

TEST_CASE("run: rounding, clamping and blending") {
  checkStatements("vec4", R"(
    vec4 halves = floor(a * 4) / 2, whole;
    put(round(a)); put(roundEven(halves)); put(trunc(a)); put(floor(a)); put(ceil(a)); put(fract(a));
    put(abs(a)); put(sign(halves)); put(mod(a * 5, b)); put(mod(a, 0.75)); put(modf(a * 3, whole)); put(whole);
    put(min(a, b)); put(max(a, b.x)); put(clamp(a, -abs(b), abs(c))); put(clamp(a, 0, 1));
    put(mix(a, b, c)); put(mix(a, b, c.x)); put(mix(a, b, lessThan(c, a)));
    put(step(halves, floor(b))); put(smoothstep(-abs(a) - 0.1, abs(b), c)); put(fma(a, b, c));
    put(a - (b - c)); put(a / (b * c)); put(-(-a) - -b);)");
}

TEST_CASE("run: trigonometry and exponentials") {
  checkStatements("vec4", R"(
    put(radians(a)); put(degrees(a)); put(sin(a)); put(cos(a)); put(tan(a * 0.7));
    put(asin(a / 2) / 8); put(acos(a / 2) / 8); put(atan(a)); put(atan(a, b));
    put(sinh(a)); put(cosh(a)); put(tanh(a)); put(asinh(a)); put(acosh(abs(a) + 1)); put(atanh(a * 0.49));
    put(pow(abs(a), b)); put(exp(a)); put(log(abs(a))); put(exp2(a)); put(log2(abs(a)));
    put(sqrt(abs(a))); put(inversesqrt(abs(a)));
    ivec4 exponent;
    put(frexp(a * 100, exponent)); put(exponent); put(ldexp(a, (i & 15) - 8));)");
  // lavapipe's are further from the C library's and OpenGL's than the tolerance, which is why they are scaled down
  // above.
  checkStatements("vec4", "put(asin(a / 2)); put(acos(a / 2));",
                  {.leavesOutMsl = true, .openGl = RunOptions::OpenGl::LeftOut});
}

TEST_CASE("run: geometry, on vectors and on scalars") {
  checkStatements("vec4", R"(
    put(length(a)); put(distance(a, b)); put(dot(a, b)); put(cross(a.xyz, b.xyz).xyzx); put(normalize(a));
    put(faceforward(a, b, c)); put(reflect(a, normalize(b))); put(refract(normalize(a), normalize(b), abs(c.x)));
    put(length(a.x)); put(distance(a.x, b.x)); put(dot(a.x, b.x)); put(normalize(a.x));
    put(faceforward(a.x, b.x, c.x)); put(reflect(a.x, sign(b.x))); put(refract(a.x / 2, sign(b.x), abs(c.x)));)");
}

TEST_CASE("run: matrices") {
  checkStatements("vec4", R"(
    mat4 m = mat4(a, b, c, a * b) + mat4(9);
    mat3 n = mat3(m);
    mat2 o = mat2(a) + mat2(5);
    mat2x3 p = mat2x3(a.xyz, b.xyz);
    put(determinant(m)); put(determinant(n)); put(determinant(o));
    put(inverse(m) * c * 9); put((inverse(n) * c.xyz * 9).xyzx); put(inverse(o) * 5);
    put(transpose(m)[1]); put(a * m); put((n * p)[1].xyzx); put(transpose(p) * p); put((c.xyz * p).xyxy);
    put(outerProduct(a, b.xy)[1]); put(matrixCompMult(m, transpose(m))[2]); put(-o * a.x + o / 3);)");
}

TEST_CASE("run: integers of mixed signedness") {
  checkStatements("ivec4", R"(
    ivec4 small = (j >> 24) | 1;
    put(i / small); put(u / uvec4(small)); put((i & 0xffffff) % abs(small)); put(u % (v >> 20 | 1u)); put(i * j + ivec4(u) - j);
    put(i >> (v & 31u)); put(u >> (j & 31)); put(i << (j & 31)); put(uvec4(i) >> 7); put(ivec4(u) >> 7);
    put(lessThan(i, j)); put(lessThan(uvec4(i), v)); put(greaterThanEqual(ivec4(u), j));
    put(min(i, ivec4(u))); put(max(uvec4(i), u)); put(clamp(i, -abs(small), abs(small))); put(clamp(u, v >> 1, v));
    put(abs(ivec4(u))); put(sign(i)); put(-u); put(~i & j ^ ivec4(u | v));
    put(vec4(i >> 9)); put(vec4(u) / 512); put(a * 1000); put(uvec4(abs(a) * 2e9)); put(bvec4(i & 1));)");
}

TEST_CASE("run: bit fields and wide arithmetic") {
  checkStatements("ivec4", R"(
    int offset = j.x & 15, bits = j.y & 15;
    put(bitfieldExtract(i, offset, bits)); put(bitfieldExtract(u, offset, bits)); put(bitfieldExtract(i, 0, 32));
    put(bitfieldInsert(i, j, offset, bits)); put(bitfieldInsert(u, v, 0, 32)); put(bitfieldReverse(i)); put(bitCount(i));
    put(findLSB(i << offset)); put(findLSB(i & 1)); put(findMSB(i >> offset)); put(findMSB(i >> 31)); put(findMSB(u >> offset));
    uvec4 carry, high, low;
    put(uaddCarry(u, v, carry)); put(carry); put(usubBorrow(u, v, carry)); put(carry);
    umulExtended(u, v, high, low); put(high); put(low);
    ivec4 signedHigh, signedLow;
    imulExtended(i, j, signedHigh, signedLow); put(signedHigh); put(signedLow);
    put(floatBitsToInt(a)); put(floatBitsToUint(-a)); put(isnan(uintBitsToFloat(u | 0x7f000000u)));
    put(isinf(uintBitsToFloat((u & 0x80800000u) | 0x7f000000u))); put(any(lessThan(a, b))); put(all(not(lessThan(a, c))));)");
}

TEST_CASE("run: packing") {
  checkStatements("uvec4", R"(
    put(packUnorm4x8(a)); put(packSnorm4x8(a)); put(packUnorm2x16(a.xy)); put(packSnorm2x16(a.xy));
    put(packHalf2x16(floor(a.xy * 256) / 256));)");
  checkStatements("uvec4", "put(unpackDouble2x32(packDouble2x32(uvec2(u.x, 0x3ff00000u | v.x >> 12)) * 2).xyxy);",
                  {.hlslNeedsDxc = true, .leavesOutMsl = true});
}

TEST_CASE("run: unpacking") {
  checkStatements("vec4", R"(
    put(unpackUnorm4x8(u.x)); put(unpackSnorm4x8(u.x)); put(unpackSnorm4x8(0x80u | u.y << 8));
    put(unpackUnorm2x16(u.x).xyxy); put(unpackSnorm2x16(u.x).xyxy); put(unpackHalf2x16(u.x & 0xbfffbfffu).xyxy);)");
}

TEST_CASE("run: constants fold to what the driver computes") {
  checkStatements("vec4", R"(
    float x = -2.5, y = 0.75;
    int m = -7, n = 2;
    uint big = 0xfffffff0u;
    put(mod(x, y)); put(roundEven(x)); put(fract(x)); put(smoothstep(x, 1, y)); put(atan(x, -y)); put(pow(y, x));
    put(m / n); put(m >> n); put(big >> 28); put(big / 0x10000000u); put(int(big) < m); put(uint(m) > 5u);
    put(int(x)); put(float(big)); put(findMSB(m)); put(bitfieldExtract(m, n, 3)); put(a * x + y);)");
}

TEST_CASE("run: derivatives and interpolation") {
  checkRuns("derivatives.frag", R"(#version 450
    layout(location = 0) in vec2 p;
    layout(location = 0) out vec4 results[3];
    void main() {
      vec2 q = p * p.yx * 64;
      results[0] = vec4(dFdx(q), dFdy(q));
      results[1] = vec4(dFdxFine(q.x), dFdyCoarse(q.y), fwidth(q.x), fwidthFine(q.y));
      results[2] = vec4(dFdxCoarse(q), dFdyFine(q));
    })");
}

TEST_CASE("run: interpolation at an offset, a sample and the centroid") {
  checkRuns("interpolate.frag", R"(#version 450
    layout(location = 0) in vec2 p;
    layout(location = 0) out vec4 result;
    void main() {
      result = 32 * vec4(interpolateAtOffset(p, vec2(0.25, -0.125)), interpolateAtCentroid(p).x, interpolateAtSample(p, 0).y);
    })",
            {.hlslNeedsDxc = true});
}

}  // namespace sheen::test
