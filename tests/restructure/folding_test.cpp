#include <doctest/doctest.h>

#include "tests/ir/ir_text.h"
#include "tests/restructure/regions.h"

namespace sheen::test {
namespace {

std::string straight(const std::string& instructions) {
  return regionsOf("function %f: void {\n^entry(%c: bool, %x: f32):\n" + instructions + "\n Return\n}");
}

}  // namespace

TEST_CASE("folding: a tree does not pass a write to what its leaves read") {
  std::string tree = "%1: i32 = Load %out\n %2: i32 = IMul %1, 3\n %slot: ptr(Workgroup, i32) = AccessChain %data, 0\n";
  CHECK(mentions(straight(tree + "Store %out, 0\n Store %slot, %2"), "IMul %1, 3\n"));
  CHECK(mentions(straight(tree + "Store %slot, 0\n Store %out, %2"), "IMul %1, 3  ; folded\n"));
}

TEST_CASE("folding: a load of shared memory does not pass a barrier") {
  CHECK(mentions(straight(R"(%slot: ptr(Workgroup, i32) = AccessChain %data, 0
                             %1: i32 = Load %slot
                             ControlBarrier 2u, 2u, 264u
                             Store %out, %1)"),
                 "Load %slot\n"));
}

TEST_CASE("folding: a derivative goes into neither an arm of ?: nor past a demote") {
  std::string finish = "%3: i32 = ConvertFToS %2\n Store %out, %3";
  CHECK(mentions(straight("%1: f32 = DPdx %x\n %2: f32 = FNegate %1\n" + finish), "DPdx %x  ; folded\n"));
  CHECK(mentions(straight("%1: f32 = DPdx %x\n %2: f32 = Select %c, %1, 0.0\n" + finish), "DPdx %x\n"));
  CHECK(mentions(straight("%1: f32 = DPdx %x\n DemoteToHelperInvocation\n %2: f32 = FNegate %1\n" + finish),
                 "DPdx %x\n"));
}

TEST_CASE("folding: an expression's depth is capped") {
  std::string chain = "%0: i32 = Load %out\n";
  for (int i = 1; i <= 100; ++i) chain += "%" + std::to_string(i) + ": i32 = IMul %" + std::to_string(i - 1) + ", 3\n";
  std::string text = straight(chain + "Store %out, %100");
  CHECK(countOf(text, "IMul") - countOf(text, "3  ; folded") == 4);
}

TEST_CASE("a swap keeps one snapshot, and the loop stays a counted for") {
  std::string text = regionsOf(R"(function %f: i32 {
    ^entry(%n: i32):
      Loop ^done, ^next, ^head, 0, 1, 2, #0
    ^head(%i: i32, %a: i32, %b: i32):
      %1: bool = SLessThan %i, %n
      If %1, ^go, ^stay, ^leave, #0
    ^stay:
      Branch ^go
    ^leave:
      Branch ^done
    ^go:
      Branch ^next
    ^next:
      %2: i32 = IAdd %i, 1
      Branch ^head, %2, %b, %a
    ^done:
      Return %a
    })");
  CAPTURE(text);
  CHECK(mentions(text, "    start Store %i, 0  ; declares\n    while "));
  CHECK(countOf(text, "= Load %a\n") == 1);
  CHECK(countOf(text, "= Load %b\n") == 0);
}

TEST_CASE("a counted loop whose whole body is its continue part is still a for") {
  std::string text = regionsOf(R"(function %f: void {
    ^entry(%n: i32):
      Loop ^done, ^next, ^head, 0, #0
    ^head(%1: i32):
      %2: bool = SLessThan %1, %n
      If %2, ^go, ^stay, ^leave, #0
    ^stay:
      Branch ^go
    ^leave:
      Branch ^done
    ^go:
      Branch ^next
    ^next:
      %3: i32 = IAdd %1, 1
      %4: i32 = IMul %1, %1
      Store %out, %4
      Branch ^head, %3
    ^done:
      Return
    })");
  CAPTURE(text);
  CHECK(mentions(text, "    start Store %i, 0  ; declares\n    while "));
  CHECK(text.find("Store %out") < text.find("    step\n"));
  CHECK(mentions(text.substr(text.find("    step\n")), "Store %i, "));
}

TEST_CASE("exits: a break from inside a switch is passed on with a flag") {
  std::string text = regionsOf(R"(function %f: i32 {
    ^entry(%n: i32):
      Loop ^done, ^next, ^head, #0
    ^head:
      Switch %n, ^after, ^other, ^zero, #0, #0, #0
    ^other:
      %kept: i32 = Load %out
      Branch ^after
    ^zero:
      Branch ^done, 7
    ^after:
      Store %out, %kept
      Branch ^next
    ^next:
      Branch ^head
    ^done(%result: i32):
      Return %result
    })");
  CAPTURE(text);
  CHECK(mentions(text, "          Store %result, 7\n          Store %leaving, true\n          break\n"));
  CHECK(mentions(text, "      if %leaving.1\n"));
  // The new edge means that %kept no longer dominates its use.
  CHECK(mentions(text, "Store %kept, "));
}

}  // namespace sheen::test
