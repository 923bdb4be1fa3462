// Programs grow from patterns, in which a letter stands for a type:
//
//   i int   u uint   b bool   f float   v ivec3   w vec2   m mat2   s Pair   a int[4]
//
// $i is any expression of the type, @i is one that can be assigned, and #n is a small number. Every float is a whole
// number below 64, so no rounding can differ. Order of evaluation needs no care: the reference is glslang's module.
#include "tests/generate/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tests/support/random.h"

namespace sheen::test {
namespace {

struct Type {
  char letter;
  std::string_view name;
  std::string_view digest;  // an int that depends on all of the value {0}
  std::vector<std::string_view> leaves, expressions, parts;
};

// clang-format off
const Type kTypes[] = {
    {'i', "int", "{0}", {"#n", "-#n", "seeds[id & 7]", "seeds[#n]", "id", "kSpecial", "2147483647", "scratch[id][#n]"},
     {"($i + $i)", "($i - $i)", "($i * $i)", "($i + #n)", "($i ^ $i)", "($i & $i)", "($i | $i)", "($i & 7)", "~$i", "-($i)",
      "($i >> #n)", "($i << ($i & 15))", "($i / (($i & 7) + 1))", "(($i & 255) % (#n + 1))", "(($i & 63) / 4)",
      "min($i, $i)", "max($i, #n)", "clamp($i, -#n, 9)", "abs($i >> 1)", "sign($i)", "($b ? $i : $i)", "int($u)",
      "int($b)", "int($f)", "$v.y", "$v[($i & 1) + 1]", "$s.count", "$a[$i & 3]", "$a[2]", "kTable[$i & 3]", "kTable[1]",
      "@i++", "--@i", "(@i += $i)", "bitCount($i)", "findMSB($i)", "scratch[id][$i & 7]"},
     {"@v.x", "@v.z", "@v[$i & 1]", "@s.count", "@a[$i & 3]", "@a[0]", "@a[3]", "scratch[id][$i & 7]", "scratch[id][#n]"}},
    {'u', "uint", "int({0})", {"#nu", "4294967295u", "gl_LocalInvocationIndex"},
     {"($u + $u)", "($u - $u)", "($u * $u)", "($u >> #n)", "($u / ($u | 1u))", "($u % (#nu + 1u))", "min($u, $u)",
      "uint($i)", "($u ^ $i)", "$s.bits.y", "($b ? $u : $u)", "bitfieldExtract($u, #n, #n)"},
     {"@s.bits.x", "@s.bits[$i & 1]"}},
    {'b', "bool", "int({0})", {"true", "false", "(id > #n)", "((id & 1) == 0)", "(seeds[#n] > 3)"},
     {"($i < $i)", "($i >= #n)", "($i == $i)", "(($i & 3) != 1)", "(($i & 7) < 8)", "(($i & 1) == 0)", "($u > $u)",
      "($u <= #nu)", "($f < $f)", "($f != $f)", "($b && $b)", "($b || $b)", "($b ^^ $b)", "!$b", "($v == $v)",
      "any(lessThan($v, $v))", "all(bvec2($b, $b))", "($s == $s)"},
     {}},
    {'f', "float", "int({0})", {"#n.0", "-#n.0", "float(id)"},
     {"mod($f * $f + $f, 32.0)", "clamp($f - $f, -60.0, 60.0)", "float($i & 31)", "float($u >> 27)", "max($f, $f)",
      "abs($f)", "-($f)", "floor($f * 0.5)", "$w.x", "$m[1][0]", "mod(dot($w, $w), 16.0)", "$s.weights[$i & 1]",
      "($b ? $f : $f)", "($f * 1.0)", "step($f, $f)"},
     {"@w.y", "@m[0][1]", "@m[$i & 1].x", "@s.weights[1]"}},
    {'v', "ivec3", "({0}.x + 3 * {0}.y + 7 * {0}.z)", {"ivec3(#n, #n, -#n)", "ivec3(id)"},
     {"ivec3($i, $i, $i)", "ivec3($v.zx, $i)", "$v.zxy", "$v.xxz", "($v + $v)", "($v * $i)", "max($v, $v)", "($v >> #n)",
      "mix($v, $v, lessThan($v, $v))", "ivec3($w, #n)", "($b ? $v : $v)"},
     {}},
    {'w', "vec2", "int({0}.x + 64.0 * {0}.y)", {"vec2(#n, #n)", "vec2(id, 1)"},
     {"vec2($f, $f)", "$w.yx", "mod($m * $w, 32.0)", "mod($w * $m, 16.0)", "mod($w * $f, 32.0)", "$m[$i & 1]", "min($w, $w)",
      "vec2($v.yz & 15)", "mod(($m * $m)[1], 32.0)", "mod(outerProduct($w, $w)[0], 8.0)"},
     {"@m[1]", "@m[$i & 1]"}},
    {'m', "mat2", "int(dot({0} * vec2(1, 5), vec2(1, 11)))", {"mat2(#n, #n, #n, #n)", "mat2(id)"},
     {"mat2($w, $w)", "transpose($m)", "($b ? $m : $m)"},
     {}},
    {'s', "Pair", "({0}.count + int({0}.bits.x - 3u * {0}.bits.y) + int({0}.weights[0] + 64.0 * {0}.weights[1]))",
     {"Pair(#n, uvec2(#n, 1), float[](#n.0, 2.0))"},
     {"Pair($i, uvec2($u, $u), float[]($f, $f))", "($b ? $s : $s)"},
     {}},
    {'a', "int[4]", "({0}[0] + 3 * {0}[1] + 5 * {0}[2] + 7 * {0}[3])", {"kTable", "int[](id, #n, #n, #n)"},
     {"int[]($i, $i, #n, $i)"},
     {}},
};

constexpr std::string_view kSimpleStatements[] = {
    "@i = $i;", "@i += $i;", "@i ^= $i;", "@i++;", "@u = $u;", "@u *= $u | 1u;", "@b = $b;", "@f = $f;", "@v = $v;",
    "@v.zx = $v.xy;", "@v -= $v;", "@w = $w;", "@m = $m;", "@s = $s;", "@a = $a;", "trace = trace * 31 + $i;",
    "trace = trace * 31 + $i;", "atomicAdd(scratch[id][#n], $i);",
};

// {0} is the counter. None runs more than kMostTrips times.
struct LoopForm {
  std::string_view opening;
  std::string_view closing = "}}";
};
constexpr uint32_t kMostTrips = 5;
constexpr LoopForm kLoops[] = {
    {"for (int {0} = 0; {0} < 4; ++{0}) {{"},
    {"[[unroll]] for (int {0} = 0; {0} < (#n & 3); ++{0}) {{"},
    {"[[unroll]] for (int {0} = 3; {0} >= 0; {0} -= 2) {{"},
    {"[[unroll]] for (int {0} = 2147483646; {0} != -2147483647; ++{0}) {{"},
    {"[[dont_unroll]] for (int {0} = 0; {0} <= 2; {0}++) {{"},
    {"for (int {0} = 0; {0} < ($i & 3); ++{0}) {{"},
    {"for (int {0} = id & 3; {0} < 5 && $b; {0} += 1, @i += $i) {{"},
    {"for (int {0} = 0; {0} < 4; {0} += $b ? 1 : 2) {{"},
    {"{{ int {0} = $i & 3; while ({0}-- > 0) {{", "}} }}"},
    {"{{ int {0} = 0; [[unroll]] while (true) {{ if (++{0} > 3) break;", "}} }}"},
    {"{{ int {0} = 0; do {{", "}} while (++{0} < 3 && $b); trace += {0}; }}"},
    {"{{ int {0} = 0; [[unroll]] do {{", "}} while (++{0} < 3); trace ^= {0}; }}"},
    {"{{ int {0} = 1; do {{", "}} while (false); }}"},
};
// clang-format on

constexpr std::string_view kPrelude = R"(#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const int kSpecial = 3;
layout(binding = 0) readonly buffer Seeds { int seeds[8]; };
layout(binding = 1) buffer Results { int scratch[32][8]; int results[32]; };
struct Pair { int count; uvec2 bits; float weights[2]; };
const int kTable[4] = int[](5, -2, 9, 4);
#define id int(gl_GlobalInvocationID.x)
int trace = 1;)";

// Lavapipe ends any loop after 65,535 trips in all, and is slow to compile what inlining makes large.
constexpr uint32_t kMostRuns = 600;
constexpr uint32_t kMostCalls = 5;

const Type& typeOf(char letter) { return *std::ranges::find(kTypes, letter, &Type::letter); }

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  Statement program() {
    Statement whole{std::string(kPrelude)};
    for (const Type& type : kTypes) {
      whole.body.push_back({fmt::format("{} g{} = {};", type.name, type.letter, expand(type.leaves[0], 0))});
      variables_.push_back({type.letter, fmt::format("g{}", type.letter)});
    }
    for (uint32_t count = random_.below(4); count-- > 0;) whole.body.push_back(helper());
    whole.body.push_back(function("void main()", 0, 0, "results[id] = trace;"));
    return whole;
  }

 private:
  struct Variable {
    char type;
    std::string name;
    bool isWritable = true;
  };
  struct Function {
    char result;
    std::string call;  // a pattern
    uint32_t runs;     // of its busiest statement
  };
  struct Context {
    uint32_t depth = 0;
    uint32_t runs = 1;
    bool canBreak = false;
    bool canContinue = false;
  };

  std::string freshName(char stem) { return fmt::format("{}{}", stem, names_++); }

  std::string expand(std::string_view pattern, uint32_t depth) {
    std::string text;
    for (size_t i = 0; i < pattern.size(); ++i) {
      char mark = pattern[i];
      if (mark == '#') text += std::to_string(random_.below(8));
      if (mark == '$') text += expression(pattern[i + 1], depth);
      if (mark == '@') text += place(pattern[i + 1], depth);
      mark == '#' || mark == '$' || mark == '@' ? void(++i) : text.push_back(mark);
    }
    return text;
  }

  // The nearest variables are the likeliest, so that values flow from one statement to the next.
  std::string variable(char type, bool isWritten) {
    const Variable* found = nullptr;
    for (const Variable& candidate : variables_) {
      bool fits = candidate.type == type && (candidate.isWritable || !isWritten);
      if (fits && (found == nullptr || !random_.oneIn(3))) found = &candidate;
    }
    return found->name;
  }

  std::string place(char letter, uint32_t depth) {
    const Type& type = typeOf(letter);
    if (type.parts.empty() || !random_.oneIn(3)) return variable(letter, true);
    return expand(random_.pick(type.parts), depth > 0 ? depth - 1 : 0);
  }

  std::string expression(char letter, uint32_t depth) {
    const Type& type = typeOf(letter);
    if (depth == 0 || random_.oneIn(6)) {
      return random_.oneIn(3) ? expand(random_.pick(type.leaves), 0) : variable(letter, false);
    }
    const Function* callee = random_.oneIn(5) ? affordableCallee(letter) : nullptr;
    return expand(callee != nullptr ? callee->call : random_.pick(type.expressions), depth - 1);
  }

  // Any result will do if `result` is 0.
  const Function* affordableCallee(char result) {
    if (functions_.empty() || calls_ == kMostCalls) return nullptr;
    const Function& callee = random_.pick(functions_);
    if ((result != 0 && callee.result != result) || callee.runs * context_.runs > kMostRuns) return nullptr;
    ++calls_;
    mostRuns_ = std::max(mostRuns_, callee.runs * context_.runs);
    return &callee;
  }

  const Type& anyType() { return random_.oneIn(2) ? kTypes[0] : random_.pick(kTypes); }

  Statement declaration() {
    const Type& type = anyType();
    std::string value = expression(type.letter, 2);
    variables_.push_back({type.letter, freshName('x')});
    return {fmt::format("{} {} = {};", type.name, variables_.back().name, value)};
  }

  Statement swap() {
    const Type& type = anyType();
    std::string first = variable(type.letter, true);
    std::string second = variable(type.letter, true);
    return {fmt::format("{{ {0} t = {1}; {1} = {2}; {2} = t; }}", type.name, first, second)};
  }

  Statement observation(const Variable& seen) {
    return {"trace = trace * 7 + " + fmt::format(fmt::runtime(typeOf(seen.type).digest), seen.name) + ";"};
  }

  Statement jump() {
    if (context_.canContinue && random_.oneIn(3)) return {"continue;"};
    if (context_.canBreak && !random_.oneIn(4)) return {"break;"};
    return {expand(exit_, 1)};
  }

  // What it declares ends with it.
  std::vector<Statement> block(Context context, uint32_t length, bool mayJump) {
    size_t outerVariables = variables_.size();
    Context outer = std::exchange(context_, context);
    ++context_.depth;
    std::vector<Statement> statements;
    while (length-- > 0) statements.push_back(statement());
    if (mayJump && random_.oneIn(3)) statements.push_back(jump());
    variables_.resize(outerVariables);
    context_ = outer;
    return statements;
  }

  std::vector<Statement> shortBlock(Context context) { return block(context, random_.below(3), true); }

  Statement branch() {
    Statement whole{"", {{expand("if ($b) {", 2), shortBlock(context_), "}"}}};
    if (random_.oneIn(4)) whole.body.push_back({expand("else if ($b) {", 2), shortBlock(context_), "}"});
    if (random_.oneIn(2)) whole.body.push_back({"else {", shortBlock(context_), "}"});
    return whole;
  }

  Statement loop() {
    const LoopForm& form = random_.pick(kLoops);
    Context outer = context_;
    context_ = {context_.depth, context_.runs * kMostTrips, true, true};
    mostRuns_ = std::max(mostRuns_, context_.runs);
    std::string counter = freshName('n');
    Statement whole{expand(fmt::format(fmt::runtime(form.opening), counter), 1)};
    variables_.push_back({'i', counter, false});
    bool mayJump = random_.oneIn(4);  // not an argument, since compilers differ in their order
    whole.body = block(context_, 1 + random_.below(4), mayJump);
    whole.closing = expand(fmt::format(fmt::runtime(form.closing), counter), 1);
    variables_.pop_back();
    context_ = outer;
    return whole;
  }

  Statement choice() {
    Statement whole{expand("switch ($i & 7) {", 1), {}, "}"};
    Context inside = context_;
    inside.canBreak = true;
    uint32_t count = 1 + random_.below(4);
    uint32_t defaultAt = random_.below(count + 1);
    for (uint32_t i = 0, first = random_.below(8); i < count; ++i) {
      std::string labels = i == defaultAt ? "default:" : fmt::format("case {}:", (first + i) % 8);
      if (random_.oneIn(4)) labels += fmt::format(" case {}:", (first + i + 4) % 8);
      whole.body.push_back({labels + " {", shortBlock(inside), random_.oneIn(3) ? "}" : "} break;"});
    }
    return whole;
  }

  Statement statement() {
    uint32_t kind = random_.below(context_.depth > 3 || room_ == 0 ? 9 : 16);
    room_ -= room_ > 0 ? 1 : 0;
    if (kind == 0) return declaration();
    if (kind == 1) return swap();
    if (kind == 2) return observation(random_.pick(variables_));
    if (const Function* callee = kind == 3 ? affordableCallee(0) : nullptr) return {expand(callee->call, 1) + ";"};
    if (kind < 9) return {expand(random_.pick(kSimpleStatements), 2)};
    return kind < 12 ? branch() : kind < 15 ? loop() : choice();
  }

  // `exit` is the pattern of what comes before each `return`, and `result` its type or 0.
  Statement function(const std::string& head, size_t parameterCount, char result, const std::string& exit) {
    exit_ = exit + (result != 0 ? fmt::format("return ${};", result) : " return;");
    room_ = 24;
    calls_ = 0;
    mostRuns_ = 1;
    size_t outerVariables = variables_.size() - parameterCount;
    Statement whole{head + " {"};
    for (uint32_t count = 2 + random_.below(4); count-- > 0;) whole.body.push_back(declaration());
    std::ranges::move(block({}, 3 + random_.below(5), false), std::back_inserter(whole.body));
    for (size_t i = result != 0 ? outerVariables : 0; i < variables_.size(); ++i) {
      if (!random_.oneIn(4)) whole.body.push_back(observation(variables_[i]));
    }
    whole.closing = expand(exit_, 2) + " }";
    variables_.resize(outerVariables);
    return whole;
  }

  Statement helper() {
    const Type& result = anyType();
    std::string name = freshName('f');
    std::string head = fmt::format("{} {}(", result.name, name);
    std::string call = name + "(";
    uint32_t count = random_.below(4);
    for (uint32_t i = 0; i < count; ++i) {
      const Type& type = anyType();
      bool isInout = random_.oneIn(3);
      variables_.push_back({type.letter, freshName('p')});
      head += fmt::format("{}{}{} {}", i > 0 ? ", " : "", isInout ? "inout " : "", type.name, variables_.back().name);
      call += fmt::format("{}{}{}", i > 0 ? ", " : "", isInout ? '@' : '$', type.letter);
    }
    Statement whole = function(head + ")", count, result.letter, "");
    functions_.push_back({result.letter, call + ")", mostRuns_ * std::max(1U, calls_)});
    return whole;
  }

  Random random_;
  std::vector<Variable> variables_;
  std::vector<Function> functions_;
  uint32_t names_ = 0;
  // Of the function that is being written.
  Context context_;
  std::string exit_;
  uint32_t room_ = 0;
  uint32_t calls_ = 0;
  uint32_t mostRuns_ = 1;
};

}  // namespace

std::string Statement::text() const {
  std::string all = opening.empty() ? "" : opening + "\n";
  for (const Statement& statement : body) all += statement.text();
  return closing.empty() ? all : all + closing + "\n";
}

Statement generateProgram(uint32_t seed) { return Generator(seed).program(); }

}  // namespace sheen::test
