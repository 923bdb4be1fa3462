// Kinds of mistake that cross-compilers are known to make. control_flow_test.cpp and data_test.cpp have more.
#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/run/check_runs.h"

namespace sheen::test {
namespace {

// For shapes that no front end writes. The code goes on from block %entry, reads %n and defines %result.
// A workgroup is one invocation, because lavapipe 22.3 gets the original wrong where invocations leave a loop apart.
void checkAssemblyRuns(const std::string& code) {
  checkModuleRuns("shape.spv", assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %id
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %id BuiltIn GlobalInvocationId
    OpDecorate %values ArrayStride 4
    OpMemberDecorate %Data 0 Offset 0
    OpDecorate %Data Block
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %uint3 = OpTypeVector %uint 3
    %values = OpTypeRuntimeArray %uint
    %Data = OpTypeStruct %values
    %toData = OpTypePointer StorageBuffer %Data
    %toValue = OpTypePointer StorageBuffer %uint
    %toId = OpTypePointer Input %uint3
    %data = OpVariable %toData StorageBuffer
    %id = OpVariable %toId Input
    %c0 = OpConstant %uint 0
    %c1 = OpConstant %uint 1
    %c3 = OpConstant %uint 3
    %c9 = OpConstant %uint 9
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %ids = OpLoad %uint3 %id
    %own = OpCompositeExtract %uint %ids 0
    %address = OpAccessChain %toValue %data %c0 %own
    %n = OpLoad %uint %address
    )" + code + R"(
    OpStore %address %result
    OpReturn
    OpFunctionEnd)"),
                  {.workload = {.workgroups = {32, 1, 1}}});
}

void checkKernelRuns(const std::string& declarations, const std::string& body) {
  checkRuns("kernel.comp",
            "#version 450\n#extension GL_EXT_scalar_block_layout : require\nlayout(local_size_x = 1) in;\n" +
                declarations + "\nvoid main() { uint id = gl_GlobalInvocationID.x;\n" + body + "}");
}

}  // namespace

TEST_CASE("run: a back edge is not a break, and a test sees the counter from before its update") {
  checkAssemblyRuns(R"(OpBranch %head
    %head = OpLabel
    %i = OpPhi %uint %c0 %entry %next %head
    %sum = OpPhi %uint %c9 %entry %result %head
    %next = OpIAdd %uint %i %c1
    %result = OpIAdd %uint %sum %next
    %again = OpULessThan %bool %i %n
    OpLoopMerge %done %head None
    OpBranchConditional %again %head %done
    %done = OpLabel)");
}

TEST_CASE("run: a case leaves the loop around its switch, and the continue block reads a value of the body") {
  checkAssemblyRuns(R"(OpBranch %head
    %head = OpLabel
    %i = OpPhi %uint %n %entry %next %step
    OpLoopMerge %done %step None
    OpBranch %body
    %body = OpLabel
    %tripled = OpIMul %uint %i %c3
    %selector = OpUMod %uint %i %c9
    OpSelectionMerge %after None
    OpSwitch %selector %after 0 %leave 4 %skip
    %leave = OpLabel
    OpBranch %done
    %skip = OpLabel
    OpBranch %step
    %after = OpLabel
    OpStore %address %i
    OpBranch %step
    %step = OpLabel
    %next = OpISub %uint %tripled %c3
    %enough = OpUGreaterThan %bool %next %own
    OpBranchConditional %enough %done %head
    %done = OpLabel
    %last = OpPhi %uint %c1 %leave %next %step
    %result = OpIAdd %uint %last %tripled)");
}

TEST_CASE("run: a value made in one do-while(false) is read in the next") {
  checkAssemblyRuns(R"(OpSelectionMerge %between None
    OpSwitch %c0 %first
    %first = OpLabel
    %made = OpIMul %uint %n %c9
    %small = OpULessThan %bool %n %c3
    OpBranchConditional %small %between %more
    %more = OpLabel
    OpStore %address %own
    OpBranch %between
    %between = OpLabel
    OpSelectionMerge %done None
    OpSwitch %c0 %second
    %second = OpLabel
    %stored = OpLoad %uint %address
    %large = OpUGreaterThan %bool %made %own
    OpBranchConditional %large %done %rest
    %rest = OpLabel
    %both = OpIAdd %uint %made %stored
    OpBranch %done
    %done = OpLabel
    %result = OpPhi %uint %made %second %both %rest)");
}

TEST_CASE("run: a declaration is not sunk into the loop that carries its value round") {
  checkKernelRuns("layout(binding = 0) buffer Data { int values[]; };", R"(int previous, history[2];
    for (int i = 0; i < values[id + 16] + 1; ++i) {
      if (i > 0) values[id] += previous + history[(i - 1) & 1];
      previous = i * i + 1;
      history[i & 1] = previous * 3;
    })");
}

TEST_CASE("run: an array constructor is assigned, from the array's own elements") {
  checkKernelRuns("layout(binding = 0) buffer Data { int values[]; };", R"(int trio[3] = int[](1, values[id], 3);
    for (int i = 0; i < values[id + 16]; ++i) trio = int[](trio[2], trio[0] + i, trio[1] * 2);
    values[id] = trio[values[id + 32] % 3];)");
}

TEST_CASE("run: a struct after a packed 3-vector, a 3x3 matrix with two strides, and a row-major 4x3") {
  checkKernelRuns(R"(struct Tail { float a; int b; };
    layout(binding = 0, std140) uniform Source { mat3 turn; layout(row_major) mat4x3 frame; };
    struct Item { vec3 at; Tail tail; mat3 turn; };
    layout(binding = 1, scalar) buffer Packed { Item items[4]; layout(row_major) mat4x3 frames[4]; };)",
                  R"(items[id].tail = Tail(items[id].at.z, items[id].tail.b + 1);
    items[id].at = frame * vec4(items[id].turn[1], 1);
    items[id].turn = turn;
    frames[id] = frame;
    frames[id][id] = turn[2];)");
}

TEST_CASE("run: a value that needs converting, on its way into a case that is also fallen into") {
  checkRuns("label.comp", R"(#version 450
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Data { int values[]; };
    void main() {
      int n = values[gl_GlobalInvocationID.x], sum = n * 7 + 139;
      switch (n & 3) {
        case 1: sum = sum * 7 + n;
        case 2: sum ^= 5;
      }
      values[gl_GlobalInvocationID.x] = sum;
    })");
}

TEST_CASE("run: uses of a specialisation constant for which glslang writes an invalid module") {
  const std::string rest = R"(const int kPick = 2;
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Data { ivec2 values[]; };
    const int kTable[4] = int[](5, -2, 13, 4);
void main() {
      values[gl_GlobalInvocationID.x] *= ivec2((kTable[kPick] & 7) + kTable[kPick + 1], kPick).yx;
      if (ivec3(1, 2, kPick) == ivec3(1, 2, 3)) values[gl_GlobalInvocationID.x].x = 0;
      if (ivec2(1, kPick) != ivec2(1, 3)) values[gl_GlobalInvocationID.x].y += 100;
    })";
  checkRuns("table.comp", "#version 450\nlayout(constant_id = 0) " + rest, {.reference = "#version 450\n" + rest});
}

TEST_CASE("run: a case that turns out never to fall into the next") {
  checkRuns("fall.comp", R"(#version 450
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Data { int values[]; };
    void main() {
      int n = values[gl_GlobalInvocationID.x], always = 2;
      switch (n & 3) {
        default:
          if (n > 4) break;
          else if (always != 1) break;
        case 2: do n += 3; while (n < 12);
      }
      values[gl_GlobalInvocationID.x] = n;
    })");
}

TEST_CASE("run: a value that is carried past an exit, on its way into a case that is also fallen into") {
  checkAssemblyRuns(R"(OpBranch %head
    %head = OpLabel
    OpLoopMerge %done %never None
    OpBranch %body
    %body = OpLabel
    OpSelectionMerge %between None
    OpSwitch %n %stays 7 %leaves
    %leaves = OpLabel
    OpBranch %done
    %stays = OpLabel
    %tripled = OpIMul %uint %n %c3
    OpBranch %between
    %between = OpLabel
    OpSelectionMerge %after None
    OpSwitch %n %after 1 %first 2 %second
    %first = OpLabel
    OpBranch %second
    %second = OpLabel
    %chosen = OpPhi %uint %c9 %first %tripled %between
    OpBranch %after
    %after = OpLabel
    %last = OpPhi %uint %c1 %between %chosen %second
    OpBranch %done
    %never = OpLabel
    OpBranch %head
    %done = OpLabel
    %result = OpPhi %uint %c0 %leaves %last %after)");
}

TEST_CASE("run: a comparison of constant vectors") {
  checkRuns("compare.comp", R"(#version 450
    layout(local_size_x = 8) in;
    layout(constant_id = 0) const int kLimit = 3;
    layout(binding = 0) buffer Data { ivec4 values[]; };
    void main() {
      int unfolded = 0;
      values[gl_GlobalInvocationID.x].xyz *= 2 + ivec3(lessThan(ivec3(4, 2, 0), ivec3(unfolded, kLimit, -7)));
    })");
}

TEST_CASE("run: a negated condition of specialisation constants") {
  checkRuns("condition.comp", R"(#version 450
    layout(local_size_x = 8) in;
    layout(constant_id = 0) const int kMode = 3;
    layout(binding = 0) buffer Data { int values[]; };
    void main() {
      int mode = kMode;
      bool isPlain = (mode & 3) != 1 && (mode & 5) != 2;
      values[gl_GlobalInvocationID.x] *= !isPlain ? 2 : 3;
      if (!((mode & 6) != 1 && (mode & 7) != 2)) values[gl_GlobalInvocationID.x] = 0;
    })");
}

}  // namespace sheen::test
