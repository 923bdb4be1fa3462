#include <doctest/doctest.h>

#include "tests/ir/ir_text.h"

namespace sheen::test {
namespace {

// The loads that are left of two from %a0, with `between` between them.
size_t loadsLeft(const std::string& between, const std::string& decorationOfB = "") {
  return countOf(afterPasses("gvn", R"(struct %Data [Block] {
      %values: TypeArray(i32, 4u, #4) [Offset(#0)]
    }
    %a: ptr(StorageBuffer, %Data) = Variable
    %b: ptr(StorageBuffer, %Data) = Variable )" +
                                        decorationOfB + R"(
    function %f: i32 {
    ^entry(%i: i32, %c: bool):
      %a0: ptr(StorageBuffer, i32) = AccessChain %a, 0, 0
      %a1: ptr(StorageBuffer, i32) = AccessChain %a, 0, 1
      %ai: ptr(StorageBuffer, i32) = AccessChain %a, 0, %i
      %b1: ptr(StorageBuffer, i32) = AccessChain %b, 0, 1
      %first: i32 = Load %a0
      )" + between + R"(
      %second: i32 = Load %a0
      %sum: i32 = IAdd %first, %second
      Return %sum
    })"),
                 "Load");
}

std::string simplified(const std::string& passes, const std::string& body) {
  return afterPasses(passes + " simplify dce", "function %f: f32 {\n^entry(%x: f32):\n" + body + "\nReturn %r\n}");
}

}  // namespace

TEST_CASE("gvn reuses a load unless something between may write its memory") {
  CHECK(loadsLeft("") == 1);
  CHECK(loadsLeft("Store %a0, 5") == 1);
  CHECK(loadsLeft("Store %a1, 5") == 1);
  CHECK(loadsLeft("Store %b1, 5", "[Restrict]") == 1);
  CHECK(loadsLeft("Store %b1, 5") == 2);
  CHECK(loadsLeft("Store %ai, 5") == 2);
  CHECK(loadsLeft("ControlBarrier 2u, 2u, 264u") == 2);
  CHECK(loadsLeft("%1: i32 = AtomicIAdd %a1, 1u, 0u, 1") == 2);
  CHECK(loadsLeft("%1: i32 = Load %a0 [volatile]") == 3);
}

TEST_CASE("gvn does not carry a load into a loop that writes later") {
  CHECK(loadsLeft(R"(Loop ^done, ^next, ^head, #0
    ^head:
      %inside: i32 = Load %a0
      If %c, ^go, ^leave, ^stay, #0
    ^leave:
      Branch ^done
    ^stay:
      Branch ^go
    ^go:
      Branch ^next
    ^next:
      Store %ai, %inside
      Branch ^head
    ^done:)") == 3);
}

TEST_CASE("gvn removes a store that is overwritten unseen") {
  auto storesLeft = [](const std::string& between) {
    return countOf(afterPasses("gvn", R"(%out: ptr(Output, f32x2) = Variable
      function %f: void {
      ^entry(%i: i32):
        Store %out, f32x2{1.0, 1.0}
        %part: ptr(Output, f32) = AccessChain %out, %i
        )" + between + R"(
        Store %out, f32x2{2.0, 2.0}
        Return
      })"),
                   "Store");
  };
  CHECK(storesLeft("Store %part, 3.0") == 1);
  CHECK(storesLeft("%1: f32 = Load %part") == 2);
  CHECK(storesLeft("EmitVertex") == 2);
}

TEST_CASE("gvn merges twins that dominate, in either order of operands, but no subgroup operation or other flags") {
  std::string text = afterPasses("gvn", R"(function %f: void {
    ^entry(%c: bool, %x: f32, %y: f32):
      %1: f32 = FMul %x, %y
      %2: f32 = GroupNonUniformBroadcastFirst 3u, %x
      If %c, ^join, ^then, ^else, #0
    ^then:
      %3: f32 = FMul %y, %x
      %4: f32 = FMul %x, %y [precise]
      %5: f32 = GroupNonUniformBroadcastFirst 3u, %x
      %6: f32 = DPdx %x
      Branch ^join
    ^else:
      Branch ^join
    ^join:
      %7: f32 = DPdx %x
      Return
    })");
  CHECK(countOf(text, "FMul") == 2);
  CHECK(countOf(text, "BroadcastFirst") == 2);
  CHECK(countOf(text, "DPdx") == 2);
}

TEST_CASE("single-store forwards a copy of a uniform array through an index that varies") {
  CHECK(afterPasses("single-store dce", R"(%weights: ptr(PushConstant, TypeArray(f32, 4u, #4)) = Variable
    function %f: f32 {
    ^entry(%i: i32):
      %copy: ptr(Function, TypeArray(f32, 4u, #4)) = Variable
      %1: TypeArray(f32, 4u, #4) = Load %weights
      Store %copy, %1
      %2: ptr(Function, f32) = AccessChain %copy, %i
      %3: f32 = Load %2
      Return %3
    })") == printed(R"(%weights: ptr(PushConstant, TypeArray(f32, 4u, #4)) = Variable
    function %f: f32 {
    ^entry(%i: i32):
      %1: ptr(PushConstant, f32) = AccessChain %weights, %i
      %2: f32 = Load %1
      Return %2
    })"));
}

TEST_CASE("single-store keeps one copy of a table, and leaves a store that only one arm makes") {
  std::string text = afterPasses("single-store", R"(function %f: f32 {
    ^entry(%c: bool, %i: i32, %x: f32):
      %one: ptr(Function, TypeArray(f32, 2u, #0)) = Variable
      %two: ptr(Function, TypeArray(f32, 2u, #0)) = Variable
      %maybe: ptr(Function, f32) = Variable
      Store %one, TypeArray(f32, 2u, #0){1.0, 2.0}
      Store %two, TypeArray(f32, 2u, #0){1.0, 2.0}
      %1: ptr(Function, f32) = AccessChain %one, %i
      %2: ptr(Function, f32) = AccessChain %two, %i
      %3: ptr(Function, f32) = AccessChain %two, 1
      %4: f32 = Load %1
      %5: f32 = Load %2
      %6: f32 = Load %3
      If %c, ^join, ^then, ^else, #0
    ^then:
      Store %maybe, %x
      Branch ^join
    ^else:
      Branch ^join
    ^join:
      %r: f32 = Load %maybe
      %7: f32 = FAdd %r, %6
      Return %7
    })");
  CHECK(countOf(text, "{1.0, 2.0}") == 1);
  CHECK(mentions(text, "FAdd %r, 2.0"));
}

TEST_CASE("dead-components drops the work for a component that nothing reads") {
  std::string text = afterPasses("dead-components dce", R"(function %f: f32 {
    ^entry(%v: f32x2, %x: f32):
      %1: f32 = Sin %x
      %2: f32 = Cos %x
      %3: f32x2 = CompositeInsert %1, %v, #0
      %4: f32x2 = CompositeInsert %2, %3, #1
      %5: f32x2 = FMul %4, %v
      %6: f32 = CompositeExtract %5, #0
      Return %6
    })");
  CHECK(mentions(text, "Sin"));
  CHECK_FALSE(mentions(text, "Cos"));
}

TEST_CASE("if-convert runs cheap arms unconditionally, but nothing that the condition may guard") {
  auto converts = [](const std::string& op, const std::string& control = "#0") {
    return !mentions(afterPasses("if-convert", R"(function %f: i32 {
      ^entry(%c: bool, %x: i32):
        If %c, ^join, ^then, ^else, )" + control + R"(
      ^then:
        %1: i32 = )" + op + R"( 100, %x
        Branch ^join, %1
      ^else:
        Branch ^join, %x
      ^join(%r: i32):
        Return %r
      })"),
                     "If");
  };
  CHECK(converts("IMul"));
  CHECK_FALSE(converts("IMul", "#2"));
  CHECK_FALSE(converts("SDiv"));
}

TEST_CASE("dce removes a loop whose results nothing uses, and a parameter and a result") {
  CHECK(afterPasses("dce", R"(%out: ptr(Output, i32) = Variable
    function %g: i32 {
    ^entry(%n: i32, %unused: i32):
      Store %out, %n
      Loop ^done, ^next, ^head, 0, #0
    ^head(%i: i32):
      %1: bool = SLessThan %i, %unused
      If %1, ^next.1, ^stay, ^leave, #0
    ^stay:
      Branch ^next.1
    ^leave:
      Branch ^done
    ^next.1:
      Branch ^next
    ^next:
      %2: i32 = IAdd %i, 1
      Branch ^head, %2
    ^done:
      Return %i
    }
    function %f: void {
    ^entry:
      %3: i32 = FunctionCall %g, 1, 2
      Return
    })") == printed(R"(%out: ptr(Output, i32) = Variable
    function %g: void {
    ^entry(%n: i32):
      Store %out, %n
      Branch ^done
    ^done:
      Return
    }
    function %f: void {
    ^entry:
      %1: void = FunctionCall %g, 1
      Return
    })"));
}

TEST_CASE("only fast math regroups floats or forgets NaN and the sign of zero, and never where it is precise") {
  for (std::string body : {"%r: f32 = FMul %x, 0.0", "%r: f32 = FAdd %x, 0.0", "%r: f32 = FSub %x, %x",
                           "%r: f32 = FDiv %x, 3.0", "%1: f32 = FMul %x, 3.0\n%r: f32 = FMul %1, 5.0"}) {
    INFO(body);
    std::string untouched = printed("function %f: f32 {\n^entry(%x: f32):\n" + body + "\nReturn %r\n}");
    CHECK(simplified("", body) == untouched);
    CHECK(simplified("--fast-math", body) != untouched);
    CHECK(simplified("--fast-math", body + " [precise]") == simplified("", body + " [precise]"));
  }
}

TEST_CASE("an approximate function folds only where Vulkan states its precision") {
  CHECK(mentions(simplified("", "%r: f32 = Sin 1.0"), "Return 0.84147096"));
  CHECK(mentions(simplified("", "%r: f32 = Dot f32x2{1.0, 2.0}, f32x2{3.0, 4.0}"), "Return 11.0"));
  for (std::string call : {"Sin 100.0", "Sin 1.0 [precise]", "Pow -2.0, 2.0", "Log 0.0", "Exp 100.0", "Exp -100.0"}) {
    CHECK(mentions(simplified("", "%r: f32 = " + call), "Return %r"));
  }
}

}  // namespace sheen::test
