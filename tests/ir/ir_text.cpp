#include "tests/ir/ir_text.h"

#include <doctest/doctest.h>

#include <sstream>

#include "ir/error.h"
#include "ir/opt/pipeline.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"

namespace sheen::test {

std::string afterPasses(std::string_view passes, std::string_view ir) {
  Module m = parseModule(ir);
  OptimiseOptions options;
  std::istringstream names{std::string(passes)};
  for (std::string name; names >> name;) {
    if (name == "--fast-math") {
      options.fastMath = true;
      continue;
    }
    if (findPass(name) == nullptr) fail("no pass is called {}", name);
    options.passes = {*findPass(name)};
    optimise(m, options, verifyAfterPass);
  }
  // Blocks' names help the reader of a test, but new blocks have none.
  for (Id function : m.functions) {
    for (Id block : m.children(function)) m[block].name = {};
  }
  IrPrinter printer(m);
  std::string text;
  for (Id function : m.functions) text += printer.function(function);
  return text;
}

std::string complaintAbout(std::string_view ir) {
  try {
    parseModule(ir);
    return {};
  } catch (const CompileError& error) {
    return fmt::format("{}: {}", error.line, error.what());
  }
}

size_t countOf(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

void checkMentions(const std::string& text, std::initializer_list<std::string_view> parts) {
  CAPTURE(text);
  for (std::string_view part : parts) {
    CAPTURE(part);
    CHECK(mentions(text, part));
  }
}

}  // namespace sheen::test
