#include "bench/shapes.h"

#include <fmt/core.h>

namespace sheen::bench {
namespace {

// In the pattern, {0} counts from 0 and {1} from 1.
std::string repeated(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1) + "\n";
  return text;
}

std::string shader(const std::string& declarations, const std::string& body) {
  return "#version 450\n"
         "layout(location = 0) in vec4 p; layout(location = 1) flat in int k; layout(location = 0) out vec4 colour;\n" +
         declarations + "void main() {\nvec4 x = p;\n" + body + "colour = x;\n}\n";
}

std::string inMain(int count, std::string_view pattern) { return shader("", repeated(count, pattern)); }

// Ten times over, since SPIR-V allows a depth of only 1,023.
std::string nested(int depth, std::string_view opening) {
  std::string nest = repeated(depth, opening) + repeated(depth, "x += p * {0}.5; }}");
  std::string body;
  for (int i = 0; i < 10; ++i) body += nest;
  return shader("", body);
}

constexpr Shape kShapes[] = {
    {"straight code", 20'000, [](int n) { return inMain(n, "x = x * p + sin(x.yzwx * {0}.5);"); }},
    {"dependent values", 20'000, [](int n) { return inMain(n, "x.x = x.y + {0}.5; x = x.wxyz;"); }},
    {"dependent integers", 20'000,
     [](int n) { return shader("", "int j = k & 7;" + repeated(n, "j = (j + {1}) % 1000;") + "x *= j;"); }},
    {"variables", 20'000,
     [](int n) { return shader("", repeated(n, "vec4 v{0} = p * {0}.5;") + repeated(n, "x = x * v{0} + p;")); }},
    {"private globals", 10'000,
     [](int n) {
       return shader(repeated(n, "vec4 g{0};"), repeated(n, "g{0} = p * {0}.5;") + repeated(n, "x += g{0};"));
     }},
    {"branches", 10'000, [](int n) { return inMain(n, "if (x.x > {0}.5) x = sin(x); else x = cos(x) * p;"); }},
    {"variables and branches", 5'000,
     [](int n) {
       return shader("", repeated(n, "vec4 v{0} = p;") + repeated(n, "if (k == {0}) v{0} = exp(sin(x) * {0}.5);") +
                             repeated(n, "x += v{0};"));
     }},
    {"early returns", 10'000,
     [](int n) {
       return shader("vec4 f(vec4 x) {\n" + repeated(n, "if (x.x > {0}.5) return x; x = sin(x);") + "return p; }\n",
                     "x = f(x);");
     }},
    {"loops", 5'000, [](int n) { return inMain(n, "for (int i = 0; i < k; ++i) x = sin(x) + {0}.5;"); }},
    {"unrolled loops", 2'000,
     [](int n) { return inMain(n, "{{ vec4 a[3]; for (int i = 0; i < 3; ++i) a[i] = x * i; x = a[1] * a[2]; }}"); }},
    {"exits from a loop", 5'000,
     [](int n) {
       return shader("", "for (int i = 0; i < k; ++i) {\n" +
                             repeated(n, "if (x.x > {0}.5) break; if (x.y > {0}.5) continue; x = sin(x);") + "}");
     }},
    {"cases", 10'000,
     [](int n) { return shader("", "switch (k) {\n" + repeated(n, "case {0}: x = sin(x * {0}.5); break;") + "}"); }},
    {"calls", 10'000,
     [](int n) {
       return shader("vec4 f(vec4 a, float b) { return sin(a) * b + p; }\n", repeated(n, "x = f(x, {0}.5);"));
     }},
    {"functions", 5'000,
     [](int n) {
       return shader(repeated(n, "vec4 f{0}(vec4 a) {{ return a.x > 0 ? sin(a) : a * {0}.5; }}"),
                     repeated(n, "x = f{0}(x);"));
     }},
    {"a chain of calls", 5'000,
     [](int n) {
       return shader(
           "vec4 f0(vec4 a) { return a; }\n" + repeated(n, "vec4 f{1}(vec4 a) {{ return sin(f{0}(a)) * p; }}"),
           fmt::format("x = f{}(x);", n));
     }},
    {"buffer members", 4'000,
     [](int n) {
       return shader("layout(binding = 0) uniform U {\n" + repeated(n, "vec4 m{0};") + "} u;\n",
                     repeated(n, "x += u.m{0};"));
     }},
    {"struct members", 10'000,
     [](int n) {
       return shader("struct S {\n" + repeated(n, "vec4 m{0};") + "};\n",
                     "S s;" + repeated(n, "s.m{0} = p * {0}.5;") + "S t = s;" + repeated(n, "x += t.m{0};"));
     }},
    {"buffer stores", 10'000,
     [](int n) {
       return shader("layout(binding = 0) buffer B { vec4 a[]; };\n", repeated(n, "a[{1}] = x; x += a[k + {0}];"));
     }},
    {"resources", 5'000,
     [](int n) {
       return shader(repeated(n, "layout(binding = {0}) uniform sampler2D t{0};"),
                     repeated(n, "x += texture(t{0}, x.xy);"));
     }},
    {"nested branches", 1'000, [](int n) { return nested(n, "if (x.x > {0}.5) {{ x = sin(x);"); }},
    {"nested loops", 500, [](int n) { return nested(n, "for (int i{0} = 0; i{0} < k; ++i{0}) {{ x = sin(x);"); }},
};

}  // namespace

std::span<const Shape> allShapes() { return kShapes; }

}  // namespace sheen::bench
