#include <doctest/doctest.h>

#include "tests/ir/ir_text.h"

namespace sheen::test {

TEST_CASE("mem2reg joins a store that only one arm made, and names the parameter after its variable") {
  CHECK(afterPasses("mem2reg", R"(function %f: f32 {
    ^entry(%c: bool):
      %x: ptr(Function, f32) = Variable
      Store %x, 1.0
      If %c, ^join, ^then, ^else, #0
    ^then:
      Store %x, 2.0
      Branch ^join
    ^else:
      Branch ^join
    ^join:
      %1: f32 = Load %x
      Return %1
    })") == printed(R"(function %f: f32 {
    ^entry(%c: bool):
      If %c, ^join, ^then, ^else, #0
    ^then:
      Branch ^join, 2.0
    ^else:
      Branch ^join, 1.0
    ^join(%x: f32):
      Return %x
    })"));
}

TEST_CASE("mem2reg carries a partly written vector round a loop, but not a variable that each pass rewrites") {
  CHECK(afterPasses("mem2reg", R"(function %f: f32x2 {
    ^entry(%c: bool, %start: f32x2):
      %v: ptr(Function, f32x2) = Variable
      %t: ptr(Function, f32) = Variable
      Store %v, %start
      Loop ^done, ^next, ^head, #0
    ^head:
      Store %t, 3.0
      If %c, ^go, ^leave, ^stay, #0
    ^leave:
      Branch ^done
    ^stay:
      Branch ^go
    ^go:
      %1: ptr(Function, f32) = AccessChain %v, 1
      %2: f32 = Load %t
      Store %1, %2
      Branch ^next
    ^next:
      Branch ^head
    ^done:
      %3: f32x2 = Load %v
      Return %3
    })") == printed(R"(function %f: f32x2 {
    ^entry(%c: bool, %start: f32x2):
      Loop ^done, ^next, ^head, %start, #0
    ^head(%v: f32x2):
      If %c, ^go, ^leave, ^stay, #0
    ^leave:
      Branch ^done
    ^stay:
      Branch ^go
    ^go:
      %v.1: f32x2 = CompositeInsert 3.0, %v, #1
      Branch ^next
    ^next:
      Branch ^head, %v.1
    ^done:
      Return %v
    })"));
}

TEST_CASE("scalar replacement frees a member from the array beside it") {
  std::string structure = R"(struct %S {
      %scale: f32
      %table: TypeArray(f32, 4u, #0)
    }
    )";
  CHECK(afterPasses("sroa mem2reg", structure + R"(function %f: f32 {
    ^entry(%i: i32):
      %s: ptr(Function, %S) = Variable
      %1: ptr(Function, f32) = AccessChain %s, 0
      Store %1, 2.0
      %2: ptr(Function, f32) = AccessChain %s, 1, %i
      Store %2, 5.0
      %3: f32 = Load %1
      Return %3
    })") == printed(R"(function %f: f32 {
    ^entry(%i: i32):
      %s_table: ptr(Function, TypeArray(f32, 4u, #0)) = Variable
      %1: ptr(Function, f32) = AccessChain %s_table, %i
      Store %1, 5.0
      Return 2.0
    })"));
}

TEST_CASE("a private global becomes local only if one entry point's function has it to itself") {
  std::string text = afterPasses("localise mem2reg", R"(
    %own: ptr(Private, f32) = Variable 4.0
    %shared: ptr(Private, f32) = Variable
    %out: ptr(Output, f32) = Variable
    function %helper: void {
    ^entry:
      Store %shared, 1.0
      Return
    }
    function %main: void {
    ^entry:
      %1: void = FunctionCall %helper
      %2: f32 = Load %own
      %3: f32 = Load %shared
      %4: f32 = FAdd %2, %3
      Store %out, %4
      Return
    }
    entry Fragment "main" %main, %out)");
  CHECK(mentions(text, "Load %shared"));
  CHECK(mentions(text, "FAdd 4.0, "));
}

TEST_CASE("dead code takes unread variables and dead cycles, and leaves effects") {
  std::string globals = "%out: ptr(Output, i32) = Variable\n";
  CHECK(afterPasses("dce", globals + R"(function %f: void {
    ^entry(%c: bool):
      %unread: ptr(Function, i32) = Variable
      Loop ^done, ^next, ^head, 0, #0
    ^head(%i: i32):
      Store %unread, %i
      %1: i32 = Load %out [volatile]
      %2: i32 = Load %out
      Store %out, 1
      Branch ^next
    ^next:
      %3: i32 = IAdd %i, %2
      Branch ^head, %3
    ^done:
      Unreachable
    })") == printed(globals + R"(function %f: void {
    ^entry(%c: bool):
      Loop ^done, ^next, ^head, #0
    ^head:
      %1: i32 = Load %out [volatile]
      Store %out, 1
      Branch ^next
    ^next:
      Branch ^head
    ^done:
      Unreachable
    })"));
}

}  // namespace sheen::test
