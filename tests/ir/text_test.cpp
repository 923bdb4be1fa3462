#include <doctest/doctest.h>

#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "tests/ir/ir_text.h"

namespace sheen::test {

TEST_CASE("the text form parses back to itself") {
  std::string text = R"(spirv 1.5 PhysicalStorageBuffer64 GLSL450
capability Shader
extension "SPV_KHR_x"

%count: u32 = SpecConstant #4 [specialised, SpecId(#7)]
%"odd \22name": ptr(Output, f32x4) = Variable [relaxed, BuiltIn(Position), UserSemantic("SV_Position")]
struct %Node [Block] {
  %next: ptr(PhysicalStorageBuffer, %Node) [Offset(#0)]
  %weights: TypeArray(f16, %count, #2) [Offset(#8)]
}
%head: ptr(PushConstant, %Node) = Variable

function %main: void {
^1:
  Loop ^6, ^5, ^2, -1, #1
^2(%i: i32):
  %1: bool = SLessThan %i, 3
  If %1, ^4, ^3, ^3.1, #0
^3:
  Branch ^4
^3.1:
  Branch ^6
^4:
  Store %"odd \22name", f32x4{1.0, -0.0, 1e+20, f32{#2139095040}}
  Branch ^5
^5:
  %i.1: i32 = IAdd %i, i32{?}
  Branch ^2, %i.1
^6:
  Return
}

entry Vertex "main" %main, %"odd \22name"
)";
  std::string once = printModule(parseModule(text));
  CHECK(printModule(parseModule(once)) == once);
  // Only the blocks are numbered afresh.
  CHECK(once.substr(0, once.find("^1:")) == text.substr(0, text.find("^1:")));
  CHECK(mentions(once, "f32x4{1.0, -0.0, 1e+20, f32{#2139095040}}"));
  CHECK(mentions(once, "%i.1: i32 = IAdd %i, i32{?}"));
}

TEST_CASE("text that does not parse is refused with its line") {
  CHECK(complaintAbout("function %f: void {\n^a:\n  Frobnicate\n}") == "3: unknown op 'Frobnicate'");
  CHECK(complaintAbout("function %f: void {\n^a:\n  Branch ^nowhere\n}") == "0: ^nowhere is never defined");
  CHECK(mentions(complaintAbout("%x: f32x9 = SpecConstant #1"), "invalid TypeVector"));
  CHECK(mentions(complaintAbout("function %f: void {\n^a:\n  Return\n"), "expected"));
}

}  // namespace sheen::test
