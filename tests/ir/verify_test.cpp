#include <doctest/doctest.h>

#include "tests/ir/ir_text.h"

namespace sheen::test {
namespace {

std::string complaintAboutBody(const std::string& body) {
  return complaintAbout("function %f: f32 {\n^entry(%c: bool, %x: f32, %v: f32x3, %n: i32):\n" + body + "\n}");
}

}  // namespace

TEST_CASE("the verifier checks types") {
  CHECK(complaintAboutBody("%y: f32 = FAdd %x, 1.0\n Return %y").empty());
  CHECK(complaintAboutBody("%y: f32 = FAdd %x, %n\n Return %y") ==
        "3: invalid FAdd 'y': its operand or result types do not fit");
  for (const char* wrong :
       {"%y: f32 = FAdd %x", "%y: f32 = CompositeExtract %v, #3", "%y: f32 = Load %x", "%y: f32 = Dot %v, %x",
        "%y: f32x2 = VectorShuffle %v, %v, #0, #6", "%y: f32x4 = CompositeConstruct %v, %v", "%y: f32 = FAdd %x, f32",
        "%y: f32 = Select %n, %x, %x", "%y: i64 = Bitcast %x"}) {
    CAPTURE(wrong);
    CHECK(mentions(complaintAboutBody(std::string(wrong) + "\n Return %x"), "types do not fit"));
  }
  CHECK(mentions(complaintAboutBody("Return %n"), "what the function returns"));
}

TEST_CASE("the verifier checks dominance") {
  CHECK(mentions(complaintAboutBody("%a: f32 = FNegate %b\n %b: f32 = FNegate %x\n Return %a"), "does not dominate"));
  CHECK(mentions(complaintAboutBody(R"(If %c, ^join, ^then, ^else, #0
    ^then:
      %y: f32 = FNegate %x
      Branch ^join
    ^else:
      Branch ^join
    ^join:
      Return %y)"),
                 "does not dominate"));
}

TEST_CASE("the verifier checks structure") {
  SUBCASE("one arm cannot jump into the other") {
    CHECK(mentions(complaintAboutBody(R"(If %c, ^join, ^then, ^else, #0
      ^then:
        Branch ^else
      ^else:
        Branch ^join
      ^join:
        Return %x)"),
                   "not structured"));
  }
  SUBCASE("a cycle needs a Loop") {
    CHECK(mentions(complaintAboutBody("Branch ^a\n^a:\n Branch ^a"), "not structured"));
  }
  SUBCASE("arguments must fit parameters") {
    CHECK(
        mentions(complaintAboutBody("Branch ^a, %n\n^a(%p: f32):\n Return %p"), "do not fit its target's parameters"));
  }
  SUBCASE("a block ends in a terminator") { CHECK(mentions(complaintAboutBody("%y: f32 = FNegate %x"), "terminator")); }
}

TEST_CASE("recursion is refused") {
  CHECK(mentions(complaintAbout("function %f: void {\n^a:\n %r: void = FunctionCall %f\n Return\n}"), "recursion"));
}

}  // namespace sheen::test
