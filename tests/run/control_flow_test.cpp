// Control flow that loses a copy or takes a wrong exit if phis, inlining or scoping are a little wrong.
#include <doctest/doctest.h>

#include "tests/run/check_runs.h"

namespace sheen::test {
namespace {

// Runs `ivec4 f(int a, int b, int c, int d)` on 256 sets of arguments from 0 to 11.
void checkFunction(const std::string& functions) {
  std::string source = R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) readonly buffer Arguments { ivec4 arguments[]; };
    layout(binding = 1) writeonly buffer Results { ivec4 results[]; };
  )" + functions + R"(
    void main() {
      ivec4 v = arguments[gl_GlobalInvocationID.x];
      results[gl_GlobalInvocationID.x] = f(v.x, v.y, v.z, v.w);
    })";
  checkRuns("flow.comp", source, {.workload = {.integers = {0, 11}}});
}

}  // namespace

TEST_CASE("run: swaps and rotations in a loop") {
  checkFunction(R"(
    ivec4 f(int a, int b, int c, int d) {
      int e = 100;
      for (int i = 0; i < d; ++i) { int t = a; a = b; b = t; }
      for (int i = 0; i < d + a; ++i) {
        int t = a; a = b; b = c; c = e; e = t;
        if (i == 5) break;
      }
      return ivec4(a, b, c, e);
    })");
}

TEST_CASE("run: the value before the last step is read after the loop") {
  checkFunction(R"(
    ivec4 f(int a, int b, int c, int d) {
      int before;
      do { before = a; a += b + 1; } while (a < 30);
      int previous = 0, current = 1;
      while (current < c * d) { int next = previous + current; previous = current; current = next; }
      return ivec4(before, a, previous, current);
    })");
}

TEST_CASE("run: values made deep in loops are read after them") {
  checkFunction(R"(
    ivec4 f(int a, int b, int c, int d) {
      int square, cube, i = a;
      for (;;) {
        square = i * i;
        for (int j = b;; ++j) {
          cube = square * j + c;
          if (j > d) break;
        }
        if (cube > 150 || i >= 12) break;
        ++i;
      }
      return ivec4(square, cube, i, square - cube);
    })");
}

TEST_CASE("run: a switch falls through, into and out of its default") {
  checkFunction(R"(
    ivec4 f(int a, int b, int c, int d) {
      int x = b, y = c;
      switch (a) {
        case 0: x += 3;
        case 1: case 7: x *= 5; if (d > 6) break;
        default: y = x - y;
        case 2: { int t = x; x = y; y = t; } break;
        case 3: break;
        case 4: y += 9;
        case 5: y *= 2;
      }
      switch (uint(b)) { default: x += 1000; }
      switch (c - 5) { case -1: case -3: y += 100; break; case 2: return ivec4(x, y, -1, -1); }
      return ivec4(x, y, a, 0);
    })");
}

TEST_CASE("run: continue and break in a switch in a loop") {
  checkFunction(R"(
    ivec4 f(int a, int b, int c, int d) {
      int sum = 0, steps = 0;
      for (int i = 0; i < a + 3; ++i, steps += sum & 3) {
        switch ((i + b) & 7) {
          case 0: continue;
          case 1: sum += 7; if (c > i) continue;
          case 2: sum ^= d; break;
          case 3:
            switch (c & 3) { case 0: continue; case 1: sum -= 2; break; default: sum += i; }
            sum *= 2;
            break;
          case 4:
            for (int j = 0; j < d; ++j) { if (j == c) break; if (j == b) continue; sum += j; }
        }
        sum += 10;
      }
      return ivec4(sum, steps, a, b);
    })");
}

TEST_CASE("run: early returns from the loops and switches of inlined functions") {
  checkFunction(R"(
    int find(int a, int b) {
      for (int i = 0; i < 6; ++i) {
        for (int j = i; j < 6; ++j) {
          if (i * j == a) return i * 10 + j;
          switch (j + i - b) { case 2: return -j; case 1: continue; case 0: if (a > 8) return 77; }
          if (j > a) break;
        }
      }
      return 99;
    }
    void bump(inout int x, int limit) {
      while (true) { if (x > limit) return; x += 3; if ((x & 7) == 0) return; }
    }
    ivec4 f(int a, int b, int c, int d) {
      int total = 0;
      for (int i = 0; i < 3; ++i) {
        int found = find(a + i, b);
        if (found == 99) continue;
        if (found == 77) return ivec4(total, i, -1, -1);
        total += found;
        bump(c, total);
      }
      return ivec4(total, c, find(c, d), 0);
    })");
}

TEST_CASE("run: do-while with continue, and a loop that runs once") {
  checkFunction(R"(
    ivec4 f(int a, int b, int c, int d) {
      int sum = 0, i = 0;
      do {
        if (((i + a) & 1) == 0) continue;
        if (i == b) break;
        sum += i * c;
      } while (++i < d && sum < 90);
      do { if (a > 5) continue; c += 20; if (b > 5) break; c += 300; } while (false);
      return ivec4(sum, i, c, 0);
    })");
}

TEST_CASE("run: calls with effects in a loop's condition and step") {
  checkFunction(R"(
    int calls = 0;
    bool below(int x, int limit) { calls += 1; if (x > 14) return false; return x < limit; }
    int advance(int x, int by) { for (int k = 0; k < by; ++k) { if (k == 2) return x + 3; calls += 100; } return x + 1; }
    ivec4 f(int a, int b, int c, int d) {
      int sum = 0, i;
      for (i = a; below(i, b + c) || below(i, d); i = advance(i, d & 3)) {
        if (i == c) continue;
        sum += i;
      }
      return ivec4(sum, i, calls, 0);
    })");
}

TEST_CASE("run: && , || and ?: skip their effects") {
  checkFunction(R"(
    int trace = 0;
    int note(int digit, int value) { trace = trace * 8 + digit; return value; }
    ivec4 f(int a, int b, int c, int d) {
      bool x = note(1, a) > 5 && note(2, b) > 5 || note(3, c) > 5;
      int y = d > 5 ? note(4, a++) : c > 5 ? note(5, b--) : note(6, 0);
      int old = trace;
      bool z = x ^^ note(7, old) > 100;
      return ivec4(trace, y + old, a * 16 + b, int(x) + 2 * int(z));
    })");
}

TEST_CASE("run: inout arguments are copied, and so do not alias") {
  checkFunction(R"(
    int global;
    void twice(inout int x, int y) { x += y; x += y; }
    void overGlobal(inout int x) { x += 1; global += 100; x += global; }
    void split(int x, out int low, out int high) { low = x & 3; high = x >> 2; x = 0; }
    void exchange(inout int x, inout int y) { int t = x; x = y; y = t; }
    ivec4 f(int a, int b, int c, int d) {
      twice(a, a);
      global = b;
      overGlobal(global);
      ivec4 v = ivec4(a, global, c, d);
      split(v.z, v.z, v.w);
      int i = d & 1;
      exchange(v[i], v[i + 2]);
      exchange(i, v.x);
      return v + i;
    })");
}

TEST_CASE("run: a load is not moved past a store that may change it") {
  checkFunction(R"(
    struct Pair { int key; ivec2 values[2]; };
    ivec4 f(int a, int b, int c, int d) {
      int table[4] = int[](a, b, c, d);
      int first = table[a & 3];
      table[b & 3] = 50;
      int second = table[a & 3];
      int snapshot[4] = table;
      Pair p = Pair(a, ivec2[](ivec2(b, c), ivec2(d, 1))), q = p;
      for (int i = 0; i < (c & 3); ++i) {
        table[i] += snapshot[3 - i];
        Pair t = p; p = q; q = t;
        p.values[i & 1][d & 1] += q.key++;
      }
      return ivec4(first * 64 + second, table[d & 3] - snapshot[d & 3], p.values[a & 1].x, q.values[0][b & 1] + q.key);
    })");
}

TEST_CASE("run: discard inside a loop inside a function, after a derivative") {
  checkRuns("discard.frag", R"(#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    float walk(int cell) {
      float sum = 0;
      for (int i = 0;; ++i) {
        if (i == 3 && (cell & 4) != 0) discard;
        if (i > (cell & 7)) return sum;
        sum += uv.x * i;
      }
    }
    void main() {
      vec2 slope = vec2(dFdx(uv.x), dFdy(uv.y)) * 32;
      colour = vec4(walk(int(gl_FragCoord.x) + 3 * int(gl_FragCoord.y)), slope, 1);
    })");
}

}  // namespace sheen::test
