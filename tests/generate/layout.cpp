#include "tests/generate/layout.h"

#include <fmt/core.h>

#include <vector>

#include "ir/layout.h"
#include "tests/support/random.h"

namespace sheen::test {
namespace {

enum class Kind : uint8_t { Scalar, Vector, Matrix, Array, Struct, RuntimeArray };
enum class Rules : uint8_t { Std140, Std430, Scalar, Odd };  // the last is scalar, with gaps anywhere

struct Shape {
  Kind kind;
  uint32_t count = 1;  // of parts; for a runtime array, of those that are copied
  std::string name;    // of a scalar, vector or matrix
  std::vector<Shape> parts;

  const Shape& part(uint32_t index) const { return parts[kind == Kind::Struct ? index : 0]; }
};

// A shape, declared with a layout.
struct Placed {
  std::string type;
  uint32_t size = 4;
  uint32_t alignment = 4;
  uint32_t matrixStride = 0;
  std::vector<Placed> parts;

  const Placed& part(uint32_t index) const { return parts[parts.size() > 1 ? index : 0]; }
};

struct Side {
  std::string variable;
  std::string_view storage;
  const Placed* placed;
};

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  std::string generate() {
    bool readsUniform = random_.oneIn(2);
    Shape block = structure(0);
    if (!readsUniform && random_.oneIn(2)) {
      block.parts.push_back({Kind::RuntimeArray, 3, "", {shape(2)}});
      ++block.count;
    }
    Rules from = Rules(random_.below(4));
    Rules to = Rules(random_.below(4));
    Placed source = place(block, from, {});
    Placed target = place(block, to, {});
    Side sides[] = {{"%source", readsUniform ? "Uniform" : "StorageBuffer", &source},
                    {"%target", "StorageBuffer", &target}};
    for (uint32_t binding = 0; const Side& side : sides) {
      decorations_ += fmt::format("OpDecorate {0} Block\nOpDecorate {1} DescriptorSet 0\nOpDecorate {1} Binding {2}\n",
                                  side.placed->type, side.variable, binding++);
      declarations_ += fmt::format("{} = OpVariable {} {}\n", side.variable, pointerTo(side), side.storage);
    }
    copyParts(block, sides[0], sides[1], "");
    return assembly();
  }

 private:
  Shape vector(const std::string& scalar, uint32_t count) {
    return {Kind::Vector, count, scalar + std::to_string(count), {{Kind::Scalar, 0, scalar}}};
  }

  Shape structure(uint32_t depth) {
    Shape whole{Kind::Struct, 1 + random_.below(depth == 0 ? 6 : 3)};
    for (uint32_t i = 0; i < whole.count; ++i) whole.parts.push_back(shape(depth + 1));
    return whole;
  }

  Shape shape(uint32_t depth) {
    std::string scalar = random_.pick(std::array{"%float", "%int", "%uint"});
    switch (random_.below(depth < 4 ? 7 : 4)) {
      case 0: return {Kind::Scalar, 0, scalar};
      case 1: return vector(scalar, 3);
      case 2: return vector(scalar, 2 + random_.below(3));
      case 3: {
        Shape column = vector("%float", 2 + random_.below(3));
        uint32_t columns = 2 + random_.below(3);
        return {Kind::Matrix, columns, fmt::format("{}x{}", column.name, columns), {column}};
      }
      case 4: return structure(depth);
      default: return {Kind::Array, 1 + random_.below(3), "", {shape(depth + 1)}};
    }
  }

  std::string fresh() { return fmt::format("%n{}", ids_++); }
  std::string declare(const std::string& definition) {
    declarations_ += fmt::format("%n{} = {}\n", ids_, definition);
    return fresh();
  }
  std::string pointerTo(const Side& side) {
    return declare(fmt::format("OpTypePointer {} {}", side.storage, side.placed->type));
  }

  uint32_t gap(Rules rules) { return rules == Rules::Odd && random_.oneIn(2) ? 4 * random_.below(6) : 0; }
  static uint32_t vectorAlignment(uint32_t count, Rules rules) {
    return rules >= Rules::Scalar ? 4 : count == 2 ? 8 : 16;
  }
  static uint32_t outerAlignment(uint32_t inner, Rules rules) { return rules == Rules::Std140 ? 16 : inner; }

  // A front end gives all the matrices under one member of the block one order. None: it is chosen here.
  Placed place(const Shape& shape, Rules rules, std::optional<bool> isRowMajor) {
    if (shape.kind == Kind::Scalar) return {shape.name};
    if (shape.kind == Kind::Struct) return placeStruct(shape, rules, isRowMajor);
    Placed part = place(shape.parts[0], rules, isRowMajor);
    if (shape.kind == Kind::Vector)
      return {shape.name, 4 * shape.count, vectorAlignment(shape.count, rules), 0, {part}};
    if (shape.kind == Kind::Matrix) {
      auto [lines, length] =
          *isRowMajor ? std::pair(shape.parts[0].count, shape.count) : std::pair(shape.count, shape.parts[0].count);
      uint32_t alignment = outerAlignment(vectorAlignment(length, rules), rules);
      auto stride = uint32_t(roundUp(4 * length, alignment)) + gap(rules);
      return {shape.name, lines * stride, alignment, stride, {part}};
    }
    uint32_t alignment = outerAlignment(part.alignment, rules);
    auto stride = uint32_t(roundUp(part.size, alignment)) + gap(rules);
    std::string type = declare(shape.kind == Kind::Array ? fmt::format("OpTypeArray {} %c{}", part.type, shape.count)
                                                         : "OpTypeRuntimeArray " + part.type);
    decorations_ += fmt::format("OpDecorate {} ArrayStride {}\n", type, stride);
    return {type, stride * shape.count, alignment, part.matrixStride, {part}};
  }

  Placed placeStruct(const Shape& shape, Rules rules, std::optional<bool> isRowMajor) {
    Placed whole{fresh(), 0, outerAlignment(4, rules)};
    std::string definition = whole.type + " = OpTypeStruct";
    for (uint32_t i = 0; i < shape.count; ++i) {
      bool hasRows = isRowMajor && rules != Rules::Odd ? *isRowMajor : random_.oneIn(2);
      const Placed& member = whole.parts.emplace_back(place(shape.parts[i], rules, hasRows));
      auto offset = uint32_t(roundUp(whole.size, member.alignment)) + gap(rules);
      std::string start = fmt::format("OpMemberDecorate {} {} ", whole.type, i);
      decorations_ += fmt::format("{}Offset {}\n", start, offset);
      if (member.matrixStride != 0) {
        decorations_ +=
            fmt::format("{0}MatrixStride {1}\n{0}{2}Major\n", start, member.matrixStride, hasRows ? "Row" : "Col");
      }
      whole.size = offset + member.size;
      whole.alignment = std::max(whole.alignment, member.alignment);
      definition += " " + member.type;
    }
    whole.size = uint32_t(roundUp(whole.size, whole.alignment));
    declarations_ += definition + "\n";
    return whole;
  }

  std::string compute(const std::string& operation) {
    code_ += fmt::format("%n{} = {}\n", ids_, operation);
    return fresh();
  }

  // Some parts are left out, and must stay as they were.
  void copyParts(const Shape& shape, const Side& from, const Side& to, const std::string& path) {
    for (uint32_t i = 0; i < shape.count; ++i) {
      if (i > 0 && random_.oneIn(6)) continue;
      std::string index = fmt::format("%c{}", i);
      if (shape.kind != Kind::Struct && random_.oneIn(2)) index = compute(fmt::format("OpIAdd %uint %zero {}", index));
      copy(shape.part(i), {from.variable, from.storage, &from.placed->part(i)},
           {to.variable, to.storage, &to.placed->part(i)}, fmt::format("{} {}", path, index));
    }
  }

  void copy(const Shape& shape, const Side& from, const Side& to, const std::string& path) {
    if (shape.kind == Kind::RuntimeArray || (shape.kind != Kind::Scalar && random_.oneIn(2)))
      return copyParts(shape, from, to, path);
    auto address = [&](const Side& side) {
      return compute(fmt::format("OpAccessChain {} {}{}", pointerTo(side), side.variable, path));
    };
    std::string value = compute(fmt::format("OpLoad {} {}", from.placed->type, address(from)));
    if (shape.name.empty()) value = compute(fmt::format("OpCopyLogical {} {}", to.placed->type, value));
    std::string destination = address(to);
    code_ += fmt::format("OpStore {} {}\n", destination, value);
  }

  std::string assembly() const {
    std::string basics = "%void = OpTypeVoid\n%float = OpTypeFloat 32\n%int = OpTypeInt 32 1\n%uint = OpTypeInt 32 0\n";
    for (uint32_t n = 2; n <= 4; ++n) {
      for (std::string_view scalar : {"%float", "%int", "%uint"})
        basics += fmt::format("{0}{1} = OpTypeVector {0} {1}\n", scalar, n);
      for (uint32_t columns = 2; columns <= 4; ++columns)
        basics += fmt::format("%float{0}x{1} = OpTypeMatrix %float{0} {1}\n", n, columns);
    }
    for (uint32_t n = 0; n < 8; ++n) basics += fmt::format("%c{0} = OpConstant %uint {0}\n", n);
    return R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %source %target %index
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %index BuiltIn LocalInvocationIndex
      )" + decorations_ +
           basics + declarations_ + R"(%input = OpTypePointer Input %uint
      %index = OpVariable %input Input
      %signature = OpTypeFunction %void
      %main = OpFunction %void None %signature
      %entry = OpLabel
      %zero = OpLoad %uint %index
      )" + code_ +
           "OpReturn\nOpFunctionEnd\n";
  }

  Random random_;
  uint32_t ids_ = 0;
  std::string decorations_;
  std::string declarations_;
  std::string code_;
};

}  // namespace

std::string generateLayoutProgram(uint32_t seed) { return Generator(seed).generate(); }

}  // namespace sheen::test
