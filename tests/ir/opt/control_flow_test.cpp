#include <doctest/doctest.h>

#include "tests/ir/ir_text.h"

namespace sheen::test {
namespace {

// %k changes only if it is not 1, and %i counts to %n.
constexpr std::string_view kLoopWithConstant = R"(function %f: i32 {
  ^entry(%n: i32):
    Loop ^done, ^next, ^head, 1, 0, #0
  ^head(%k: i32, %i: i32):
    %more: bool = SLessThan %i, %n
    If %more, ^body, ^stay, ^leave, #0
  ^stay:
    Branch ^body
  ^leave:
    Branch ^done
  ^body:
    %odd: bool = INotEqual %k, 1
    If %odd, ^join, ^then, ^else, #0
  ^then:
    Branch ^join, 2
  ^else:
    Branch ^join, %k
  ^join(%k.1: i32):
    Branch ^next
  ^next:
    %i.1: i32 = IAdd %i, %k.1
    Branch ^head, %k.1, %i.1
  ^done:
    %sum: i32 = IAdd %i, %k
    Return %sum
  })";

}  // namespace

TEST_CASE("SCCP ignores an edge that is never taken, and lets a counter vary") {
  CHECK(afterPasses("sccp cfg", kLoopWithConstant) == printed(R"(function %f: i32 {
    ^entry(%n: i32):
      Loop ^done, ^next, ^head, 0, #0
    ^head(%i: i32):
      %more: bool = SLessThan %i, %n
      If %more, ^body, ^stay, ^leave, #0
    ^stay:
      Branch ^body
    ^leave:
      Branch ^done
    ^body:
      Branch ^next
    ^next:
      %i.1: i32 = IAdd %i, 1
      Branch ^head, %i.1
    ^done:
      %sum: i32 = IAdd %i, 1
      Return %sum
    })"));
}

TEST_CASE("a specialisation constant is never folded") {
  std::string text = R"(%on: bool = SpecConstant #1 [specialised, SpecId(#0)]
    function %f: f32 {
    ^entry:
      If %on, ^join, ^then, ^else, #0
    ^then:
      Kill
    ^else:
      Branch ^join
    ^join:
      Return 1.0
    })";
  CHECK(afterPasses("sccp cfg simplify", text) == printed(text));
}

TEST_CASE("a constant switch keeps the case that it falls into") {
  std::string globals = "%out: ptr(Output, i32) = Variable\n";
  CHECK(afterPasses("cfg", globals + R"(function %f: void {
    ^entry:
      Switch 1, ^done, ^other, ^one, ^two, #0, #1, #0, #2, #0
    ^other:
      Store %out, 0
      Branch ^done
    ^one:
      Store %out, 1
      Branch ^shared
    ^two [label]:
      Branch ^shared
    ^shared:
      Store %out, 2
      Branch ^done
    ^done:
      Return
    })") == printed(globals + "function %f: void {\n^entry:\n Store %out, 1\n Store %out, 2\n Return\n}"));
}

TEST_CASE("a loop that never repeats is opened") {
  CHECK(afterPasses("cfg", R"(function %f: i32 {
    ^entry:
      Loop ^done, ^next, ^head, 5, #0
    ^head(%i: i32):
      Branch ^next
    ^next:
      If false, ^again, ^stay, ^leave, #0
    ^stay:
      Branch ^again
    ^leave:
      Branch ^done
    ^again:
      Branch ^head, 6
    ^done:
      Return %i
    })") == printed("function %f: i32 {\n^entry:\n Return 5\n}"));
}

TEST_CASE("an inlined early return becomes if and else") {
  CHECK(afterPasses("inline-all cfg", R"(function %safeRoot: f32 {
    ^entry(%x: f32):
      %1: bool = FOrdLessThan %x, 0.0
      If %1, ^rest, ^early, ^else, #0
    ^early:
      Return 0.0
    ^else:
      Branch ^rest
    ^rest:
      %2: f32 = Sqrt %x
      Return %2
    }
    function %f: f32 {
    ^entry(%y: f32):
      %root: f32 = FunctionCall %safeRoot, %y
      Return %root
    })") == printed(R"(function %f: f32 {
    ^entry(%y: f32):
      %1: bool = FOrdLessThan %y, 0.0
      If %1, ^join, ^early, ^else, #0
    ^early:
      Branch ^join, 0.0
    ^else:
      %2: f32 = Sqrt %y
      Branch ^join, %2
    ^join(%root: f32):
      Return %root
    })"));
}

TEST_CASE("a pointer parameter becomes a value unless the caller sees what the callee wrote") {
  std::string text = afterPasses("by-value", R"(function %g: void {
    ^entry(%in: ptr(Function, f32), %out: ptr(Function, f32)):
      %1: f32 = Load %in
      Store %out, %1
      Return
    }
    function %f: f32 {
    ^entry:
      %a: ptr(Function, f32) = Variable
      %b: ptr(Function, f32) = Variable
      Store %a, 3.0
      Store %b, 4.0
      %2: void = FunctionCall %g, %a, %b
      %3: f32 = Load %b
      Return %3
    })");
  CHECK(mentions(text, "(%in: f32, %out: ptr(Function, f32))"));
  CHECK(mentions(text, "FunctionCall %g, 3.0, %b"));
}

}  // namespace sheen::test
