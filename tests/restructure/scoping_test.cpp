#include <doctest/doctest.h>

#include "tests/ir/ir_text.h"
#include "tests/restructure/regions.h"

namespace sheen::test {
namespace {

// A loop that runs `inside` and leaves if %c, and is followed by `after`.
std::string loopThen(const std::string& inside, const std::string& after) {
  return R"(function %f: void {
    ^entry(%c: bool, %n: i32):
      Loop ^done, ^next, ^head, #0
    ^head:
      )" +
         inside + R"(
      If %c, ^go, ^leave, ^stay, #0
    ^leave:
      Branch ^done
    ^stay:
      Branch ^go
    ^go:
      Branch ^next
    ^next:
      Branch ^head
    ^done:
      )" +
         after + "\n Return\n}";
}

// A loop with two continues, whose continue part has a branch in it and so fits no `for` header.
std::string loopWithBranchingStep(const std::string& step) {
  return R"(function %f: void {
    ^entry(%a: bool, %b: bool, %x: f32):
      Loop ^done, ^next, ^head, #0
    ^head:
      If %a, ^rest, ^skip, ^stay, #0
    ^skip:
      Branch ^next
    ^stay:
      Branch ^rest
    ^rest:
      Store %out, 1
      Branch ^next
    ^next:
      If %b, ^latch, ^then, ^else, #0
    ^then:
      )" +
         step + R"(
      Branch ^latch
    ^else:
      Branch ^latch
    ^latch:
      Branch ^head
    ^done:
      Unreachable
    })";
}

}  // namespace

TEST_CASE("scoping: a value that is read after its loop gets a temporary") {
  CHECK(regionsOf(loopThen("%last: i32 = Load %out", "Store %out, %last")) == R"(
function %f
  declare %last
  loop
    body
      %last: i32 = Load %out  ; temporary
      if %c
        break
  Store %out, %last  ; forces %last
  Return
)");
}

TEST_CASE("scoping: an address is hoisted, and needs a temporary only for an index that the loop makes") {
  CHECK(regionsOf(loopThen("Store %out, 0\n %slot: ptr(Workgroup, i32) = AccessChain %data, %n", "Store %slot, 1")) ==
        R"(
function %f
  loop
    body
      Store %out, 0
      %slot: ptr(Workgroup, i32) = AccessChain %data, %n  ; hoisted
      if %c
        break
  Store %slot, 1  ; forces %slot
  Return
)");
  CHECK(regionsOf(loopThen("%i: i32 = Load %out\n %slot: ptr(Workgroup, i32) = AccessChain %data, %i",
                           "Store %slot, 1")) == R"(
function %f
  declare %i
  loop
    body
      %i: i32 = Load %out  ; temporary
      %slot: ptr(Workgroup, i32) = AccessChain %data, %i  ; hoisted
      if %c
        break
  Store %slot, 1  ; forces %i, %slot
  Return
)");
}

TEST_CASE("scoping: a variable that is read after its loop moves out of it") {
  CHECK(regionsOf(loopThen("%v: ptr(Function, i32) = Variable\n Store %v, %n", "%1: i32 = Load %v\n Store %out, %1")) ==
        R"(
function %f
  declare %v  ; moved
  loop
    body
      Store %v, %n
      if %c
        break
  %1: i32 = Load %v  ; folded
  Store %out, %1  ; forces %v
  Return
)");
}

TEST_CASE("scoping: a variable sinks into a loop only if each pass writes it first") {
  auto withVariable = [](const std::string& inside) {
    std::string text = loopThen(inside, "");
    return regionsOf(text.insert(text.find("Loop"), "%v: ptr(Function, i32) = Variable\n"));
  };
  std::string read = "%1: i32 = Load %v\n Store %out, %1\n";
  CHECK(mentions(withVariable("Store %v, 1\n" + read), "    body\n      Store %v, 1  ; declares\n"));
  CHECK(mentions(withVariable(read + "Store %v, 1"), "  declare %v\n  loop\n"));
}

TEST_CASE("scoping: a small continue part is duplicated, and each copy declares its own values") {
  CHECK(regionsOf(loopWithBranchingStep("%old: i32 = Load %out\n Store %out, 2\n Store %out, %old")) == R"(
function %f
  loop
    body
      if %a
        if %b
          %old: i32 = Load %out
          Store %out, 2
          Store %out, %old
        continue
      Store %out, 1
      if %b
        %old.1: i32 = Load %out
        Store %out, 2
        Store %out, %old.1
)");
}

TEST_CASE("scoping: a continue part with a derivative or a barrier is not duplicated") {
  CHECK(countOf(regionsOf(loopWithBranchingStep("%1: f32 = DPdx %x\n %2: i32 = ConvertFToS %1\n Store %out, %2")),
                "DPdx") == 1);
  CHECK(countOf(regionsOf(loopWithBranchingStep("ControlBarrier 2u, 2u, 264u")), "ControlBarrier") == 1);
}

TEST_CASE("scoping: a value of the body that the for header reads is declared before the loop") {
  CHECK(regionsOf(R"(function %f: void {
    ^entry:
      Loop ^done, ^next, ^head, #0
    ^head:
      %step: i32 = Load %out
      Store %out, 0
      Branch ^next
    ^next:
      Store %out, %step
      Branch ^head
    ^done:
      Unreachable
    })") == R"(
function %f
  declare %step
  loop
    body
      %step: i32 = Load %out  ; temporary
      Store %out, 0
    step
      Store %out, %step  ; forces %step
)");
}

}  // namespace sheen::test
