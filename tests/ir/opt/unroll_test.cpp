#include <doctest/doctest.h>

#include "tests/ir/ir_text.h"

namespace sheen::test {
namespace {

// Stores each i from `first` while it is not `end`. Meanwhile a and b swap, and `same` feeds itself.
std::string unrolled(const std::string& first, const std::string& end, const std::string& control) {
  return afterPasses("unroll", R"(%out: ptr(Output, i32) = Variable
    function %f: i32 {
    ^entry(%n: i32):
      Loop ^done, ^next, ^head, )" +
                                   first + ", 10, 20, 7, " + control + R"(
    ^head(%i: i32, %a: i32, %b: i32, %same: i32):
      %1: bool = INotEqual %i, )" + end +
                                   R"(
      If %1, ^body, ^stay, ^leave, #0
    ^stay:
      Branch ^body
    ^leave:
      Branch ^done
    ^body:
      Store %out, %i
      Branch ^next
    ^next:
      %2: i32 = IAdd %i, 1
      Branch ^latch
    ^latch:
      Branch ^head, %2, %b, %a, %same
    ^done:
      %3: i32 = IAdd %a, %same
      Return %3
    })");
}

}  // namespace

TEST_CASE("unroll: each copy sees the parameters of its own pass, and so does what follows the loop") {
  CHECK(unrolled("0", "3", "#1") == printed(R"(%out: ptr(Output, i32) = Variable
    function %f: i32 {
    ^entry(%n: i32):
      Store %out, 0
      Store %out, 1
      Store %out, 2
      Return 27
    })"));
}

TEST_CASE("unroll: no trips, and a counter that wraps") {
  CHECK(mentions(unrolled("5", "5", "#1"), "Return 17"));
  CHECK(countOf(unrolled("5", "5", "#1"), "Store") == 0);
  CHECK(mentions(unrolled("2147483647", "-2147483647", "#1"), "Store %out, 2147483647\n  Store %out, -2147483648\n"));
}

TEST_CASE("unroll: a loop that does not ask is left alone, and a hint that cannot be met stays") {
  CHECK(mentions(unrolled("0", "3", "#0"), "Loop"));
  CHECK(mentions(unrolled("0", "3", "#2"), "7, #2\n"));
  CHECK(mentions(unrolled("0", "%n", "#1"), "7, #1\n"));
  CHECK(mentions(unrolled("0", "1000000", "#1"), "7, #1\n"));
}

TEST_CASE("unroll: by a factor, with the remainder first and one test, or with every test if the count is unknown") {
  std::string counted = unrolled("0", "11", "#256, #4");
  CHECK(countOf(counted, "Store") == 3 + 4);
  CHECK(countOf(counted, "INotEqual") == 1);
  std::string open = unrolled("0", "%n", "#256, #4");
  CHECK(countOf(open, "Store") == 4);
  CHECK(countOf(open, "INotEqual") == 4);
}

}  // namespace sheen::test
