#include "tests/run/other_stages.h"

#include <fmt/core.h>

#include "tests/support/glslang.h"

namespace sheen::test {
namespace {

using enum spv::ExecutionModel;

std::string typeOf(const Varying& varying) {
  constexpr const char* kScalars[] = {"float", "int", "uint"};
  constexpr const char* kVectors[] = {"vec", "ivec", "uvec"};
  auto scalar = size_t(varying.scalar);
  return varying.count == 1 ? kScalars[scalar] : kVectors[scalar] + std::to_string(varying.count);
}

std::string nameOf(const Varying& varying) { return fmt::format("v{}_{}", varying.location, varying.component); }

std::string declare(const Varying& varying, std::string_view direction, std::string_view suffix = "") {
  return fmt::format("layout(location = {}, component = {}) {} {} {} {}{};\n", varying.location, varying.component,
                     varying.interpolation, direction, typeOf(varying), nameOf(varying), suffix);
}

// Puts the value's bits in its components of a uvec4.
std::string storeBits(const std::string& destination, const Varying& varying, const std::string& value) {
  std::string conversion =
      varying.scalar == Scalar::Float ? "floatBitsToUint" : typeOf({.count = varying.count, .scalar = Scalar::Uint});
  return fmt::format("{}.{} = {}({});\n", destination,
                     std::string_view("xyzw").substr(varying.component, varying.count), conversion, value);
}

Words compile(spv::ExecutionModel stage, const std::string& source) {
  GlslangResult result = runGlslang("#version 450\n" + source, {.stage = stage});
  if (!result.complaint.empty()) throw CannotRun("varyings that no other stage can match");
  return peers::wordsOf(result.spirv);
}

}  // namespace

Words quadVertexShader(const std::vector<Varying>& outputs, const Words& bits) {
  std::string declarations;
  std::string statements;
  const uint32_t* next = bits.data();
  for (const Varying& output : outputs) {
    declarations += declare(output, "out");
    for (uint32_t corner = 0; corner < kQuadCorners; ++corner, next += 4) {
      statements += fmt::format("if (gl_VertexIndex == {}) {} = {}({}(uvec4({}u, {}u, {}u, {}u)));\n", corner,
                                nameOf(output), typeOf(output), output.scalar == Scalar::Float ? "uintBitsToFloat" : "",
                                next[0], next[1], next[2], next[3]);
    }
  }
  // The corners differ in w, so that perspective and gl_FragCoord.w matter.
  constexpr std::string_view kShader = R"({}
    void main() {{
      vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1;
      gl_Position = vec4(corner, 0.2 + 0.15 * gl_VertexIndex, 1) * (1.25 + 0.25 * gl_VertexIndex);
      {}
    }})";
  return compile(Vertex, fmt::format(kShader, declarations, statements));
}

Words plottingGeometryShader(const std::vector<Varying>& inputs) {
  std::string declarations;
  std::map<uint32_t, std::string> rows;
  for (const Varying& input : inputs) {
    bool isPosition = input.location == kPositionLocation;
    if (!isPosition) declarations += declare(input, "in", "[]");
    rows[input.location] += storeBits("value", input, isPosition ? "gl_in[0].gl_Position" : nameOf(input) + "[0]");
  }
  std::string statements;
  for (const auto& [row, stores] : rows)
    statements += fmt::format("value = uvec4(0);\n{}plot({}, value);\n", stores, row);
  // The triangle covers the centre of one pixel.
  constexpr std::string_view kShader = R"({0}
    layout(points) in;
    layout(triangle_strip, max_vertices = {2} * 3) out;
    layout(location = 0) flat out uvec4 bits;
    void plot(int row, uvec4 value) {{
      for (int corner = 0; corner < 3; ++corner) {{
        vec2 pixel = vec2(gl_PrimitiveIDIn, row) + 1.5 * vec2(corner & 1, corner >> 1);
        gl_Position = vec4(pixel * 2 / {2} - 1, 0, 1);
        bits = value;
        EmitVertex();
      }}
      EndPrimitive();
    }}
    void main() {{
      uvec4 value;
      {1}
    }})";
  return compile(Geometry, fmt::format(kShader, declarations, statements, kImageSize));
}

Words plottingFragmentShader() {
  return compile(Fragment, R"(
    layout(location = 0) flat in uvec4 bits;
    layout(location = 0) out uvec4 colour;
    void main() { colour = bits; })");
}

Words recordingFragmentShader(const std::vector<Varying>& inputs) {
  std::string declarations;
  std::string statements;
  for (const Varying& input : inputs) {
    declarations += declare(input, "in");
    statements += storeBits(fmt::format("pixels[pixel][{}]", input.location), input, nameOf(input));
  }
  constexpr std::string_view kShader = R"({}
    layout(binding = 0) buffer Record {{ uvec4 pixels[][{}]; }};
    void main() {{
      int pixel = int(gl_FragCoord.y) * {} + int(gl_FragCoord.x);
      pixels[pixel][{}] = uvec4(gl_FrontFacing);
      pixels[pixel][{}] = floatBitsToUint(gl_FragCoord);
      {}
    }})";
  return compile(Fragment, fmt::format(kShader, declarations, kLocations, kImageSize, kFacingLocation,
                                       kPositionLocation, statements));
}

}  // namespace sheen::test
