#include <doctest/doctest.h>

#include "tests/ir/ir_text.h"

namespace sheen::test {
namespace {

// A function of %x and %y, whose body ends in a Return of an i32.
std::string withIntegers(const std::string& body) {
  return "function %f: i32 {\n^entry(%x: i32, %y: i32):\n" + body + "\n}";
}

// Runs `body` for i from 0 while `i < %x`, and returns the sum of its %term.
std::string summing(const std::string& body) {
  return withIntegers(R"(Loop ^done, ^next, ^head, 0, 0, #0
    ^head(%i: i32, %sum: i32):
      %more: bool = SLessThan %i, %x
      If %more, ^body, ^stay, ^leave, #0
    ^stay:
      Branch ^body
    ^leave:
      Branch ^done
    ^body:
      )" + body + R"(
      Branch ^next
    ^next:
      %j: i32 = IAdd %i, 1
      %total: i32 = IAdd %sum, %term
      Branch ^head, %j, %total
    ^done:
      Return %sum)");
}

}  // namespace

TEST_CASE("sccp knows one component or field while the others vary") {
  CHECK(mentions(afterPasses("sccp", R"(struct %Pair {
      %count: i32
      %at: f32x2
    }
    function %f: f32 {
    ^entry(%c: bool, %n: i32, %x: f32):
      %1: f32x2 = CompositeConstruct %x, 2.0
      %2: %Pair = CompositeConstruct %n, %1
      If %c, ^join, ^then, ^else, #0
    ^then:
      Branch ^join, %2
    ^else:
      Branch ^join, %Pair{1, f32x2{7.0, 2.0}}
    ^join(%pair: %Pair):
      %3: f32x2 = CompositeExtract %pair, #1
      %4: f32x2 = FMul %3, %3
      %5: f32 = CompositeExtract %4, #1
      Return %5
    })"),
                 "Return 4.0"));
}

TEST_CASE("sccp follows arguments and results across calls, while all callers agree") {
  auto calling = [](const std::string& second) {
    return afterPasses("sccp", R"(function %twice: i32 {
      ^entry(%n: i32):
        %1: i32 = IAdd %n, %n
        Return %1
      }
      function %f: i32 {
      ^entry:
        %a: i32 = FunctionCall %twice, 4
        %b: i32 = FunctionCall %twice, )" +
                                   second + R"(
        %c: i32 = IAdd %a, %b
        Return %c
      })");
  };
  CHECK(mentions(calling("4"), "Return 16"));
  CHECK(mentions(calling("5"), "IAdd %a, %b"));
}

TEST_CASE("sccp reads a private global with one value, and a table, unless a store that can run says otherwise") {
  auto storingIf = [](const std::string& condition) {
    return afterPasses("sccp", R"(%index: ptr(Private, i32) = Variable 1
      %table: ptr(Private, TypeArray(i32, 2u, #0)) = Variable TypeArray(i32, 2u, #0){10, 20}
      function %f: i32 {
      ^entry(%c: bool):
        If )" + condition + R"(, ^join, ^then, ^else, #0
      ^then:
        Store %index, 0
        Branch ^join
      ^else:
        Branch ^join
      ^join:
        %1: i32 = Load %index
        %2: ptr(Private, i32) = AccessChain %table, %1
        %found: i32 = Load %2
        Return %found
      })");
  };
  CHECK(mentions(storingIf("false"), "Return 20"));
  CHECK_FALSE(mentions(storingIf("false"), "If"));
  CHECK(mentions(storingIf("%c"), "Return %found"));
}

TEST_CASE("sccp takes both ways on an undefined condition, and lets an undefined argument be the other") {
  std::string text = afterPasses("sccp", withIntegers(R"(If bool{?}, ^join, ^then, ^else, #0
    ^then:
      Branch ^join, i32{?}, 1
    ^else:
      Branch ^join, 3, 2
    ^join(%same: i32, %differs: i32):
      %1: i32 = IAdd %same, %differs
      Return %1)"));
  CHECK(mentions(text, "IAdd 3, %differs"));
}

TEST_CASE("ranges: a counter is not negative, so its comparisons are decided and its divisions unsigned") {
  CHECK(mentions(afterPasses("ranges", summing("%1: bool = SLessThan %i, 0\n%term: i32 = Select %1, 1, 2")),
                 "Select false"));
  CHECK(mentions(afterPasses("ranges", summing("%term: i32 = SDiv %i, 4")), "ShiftRightArithmetic %i, 2"));
  CHECK(mentions(afterPasses("ranges", summing("%term: i32 = SMod %i, 3")), "UMod"));
  // The sum can wrap, and so can twice the counter.
  CHECK(mentions(afterPasses("ranges", summing("%1: i32 = IAdd %sum, %i\n%term: i32 = SDiv %1, 4")), "SDiv"));
  CHECK(mentions(afterPasses("ranges", summing("%1: i32 = IMul %i, 2\n%term: i32 = SDiv %1, 4")), "SDiv"));
}

TEST_CASE("ranges: a condition narrows only the arm that it leads to") {
  std::string text = afterPasses("ranges", withIntegers(R"(%small: bool = ULessThan %x, 10
      If %small, ^join, ^then, ^else, #0
    ^then:
      %1: i32 = SMin %x, 20
      Branch ^join, %1
    ^else:
      %kept: i32 = SMax %x, 5
      Branch ^join, %kept
    ^join(%r: i32):
      Return %r)"));
  CHECK_FALSE(mentions(text, "SMin"));
  CHECK(mentions(text, "SMax"));  // as unsigned, a negative number is large
}

TEST_CASE("clone gives calls their own function where a constant folds most of it") {
  std::string text = afterPasses("clone sccp dce", R"(function %shade: f32 {
    ^entry(%fancy: bool, %x: f32):
      If %fancy, ^join, ^then, ^else, #0
    ^then:
      %1: f32 = Sin %x
      %2: f32 = Cos %1
      %3: f32 = Exp %2
      Branch ^join, %3
    ^else:
      Branch ^join, %x
    ^join(%r: f32):
      Return %r
    }
    function %f: f32 {
    ^entry(%c: bool, %y: f32):
      %a: f32 = FunctionCall %shade, false, %y
      %b: f32 = FunctionCall %shade, %c, %a
      Return %b
    })");
  CHECK(countOf(text, "function %shade") == 2);
  CHECK(countOf(text, "Sin") == 1);
}

}  // namespace sheen::test
