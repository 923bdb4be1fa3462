#include <doctest/doctest.h>

#include "tests/ir/ir_text.h"

namespace sheen::test {
namespace {

// What is left of instructions that end by defining %r.
std::string simplified(const std::string& type, const std::string& instructions) {
  std::string text =
      afterPasses("simplify dce", "function %f: " + type + " {\n^a(%x: f32, %n: i32, %v: f32x3, %w: f32x4):\n" +
                                      instructions + "\nReturn %r\n}");
  size_t start = text.find("):\n  ") + 5;
  return text.substr(start, text.size() - start - 3);
}

std::string folded(const std::string& type, const std::string& operation) {
  std::string text = simplified(type, "%r: " + type + " = " + operation);
  return text.starts_with("Return ") ? text.substr(7) : "stays";
}

}  // namespace

TEST_CASE("integers fold by the op's signedness, and wrap") {
  CHECK(folded("i32", "SDiv -7, 2") == "-3");
  CHECK(folded("u32", "UDiv -8, 2") == "2147483644u");
  CHECK(folded("i32", "IMul 65536, 65537") == "65536");
  CHECK(folded("i32", "ShiftRightArithmetic -8, 1") == "-4");
  CHECK(folded("i32", "ShiftRightLogical -8, 28") == "15");
  CHECK(folded("bool", "ULessThan 1, -1") == "true");
  CHECK(folded("i32", "FindUMsb 0") == "-1");
  CHECK(folded("i32", "ConvertFToS -2.75") == "-2");
}

TEST_CASE("what SPIR-V leaves undefined, or devices do differently, is not folded") {
  CHECK(folded("i32", "SDiv 1, 0") == "stays");
  CHECK(folded("i32", "SRem -7, 2") == "stays");
  CHECK(folded("i32", "ShiftLeftLogical 1, 32") == "stays");
  CHECK(folded("u32", "ConvertFToU -1.0") == "stays");
  CHECK(folded("f32", "FDiv 1.0, 0.0") == "stays");
  CHECK(folded("f32", "FMul 1e-30, 1e-10") == "stays");
  CHECK(folded("f32", "FMul 1e30, 1e10") == "stays");
  CHECK(folded("f32", "Sqrt -1.0") == "stays");
}

TEST_CASE("floats fold exactly, and identities keep NaN and the sign of zero") {
  CHECK(folded("f32", "FAdd 16777216.0, 1.0") == "16777216.0");
  CHECK(folded("f32x2", "VectorTimesScalar f32x2{1.0, -2.0}, 0.0") == "f32x2{0.0, -0.0}");
  CHECK(folded("f32", "FMul 1.0, %x") == "%x");
  CHECK(folded("f32", "FSub %x, 0.0") == "%x");
  CHECK(folded("f32", "FSub %x, -0.0") == "stays");
  CHECK(folded("f32", "FAdd %x, 0.0") == "stays");
  CHECK(folded("f32", "FMul %x, 0.0") == "stays");
  CHECK(folded("i32", "IMul %n, 0") == "0");
}

TEST_CASE("vectors are rebuilt from where their components come from") {
  std::string parts = R"(%a: f32 = CompositeExtract %v, #0
                         %b: f32 = CompositeExtract %v, #1
                         %c: f32 = CompositeExtract %v, #2
                         )";
  CHECK(simplified("f32x3", parts + "%r: f32x3 = CompositeConstruct %a, %b, %c") == "Return %v");
  CHECK(simplified("f32x4", parts + "%r: f32x4 = CompositeConstruct %a, %b, %c, 1.0") ==
        "%r: f32x4 = CompositeConstruct %v, 1.0\n  Return %r");
  CHECK(simplified("f32x4", parts + "%r: f32x4 = CompositeInsert %c, %w, #1") ==
        "%r: f32x4 = VectorShuffle %w, %v, #0, #6, #2, #3\n  Return %r");
  CHECK(simplified("f32", "%s: f32x4 = CompositeInsert %x, %w, #1\n %r: f32 = CompositeExtract %s, #2") ==
        "%r: f32 = CompositeExtract %w, #2\n  Return %r");
}

}  // namespace sheen::test
