#include "tests/generate/shrink.h"

#include <utility>

namespace sheen::test {
namespace {

// From the last, so that uses go before their declarations.
bool shrinkBody(std::vector<Statement>& body, const std::function<bool()>& stillFails) {
  bool changed = false;
  for (size_t i = body.size(); i-- > 0;) {
    Statement original = std::exchange(body[i], {});
    if (stillFails()) {
      body.erase(body.begin() + std::ptrdiff_t(i));
      changed = true;
    } else {
      body[i] = std::move(original);
      changed |= shrinkBody(body[i].body, stillFails);
    }
  }
  return changed;
}

}  // namespace

Statement shrink(Statement program, const std::function<bool(const std::string& text)>& fails) {
  while (shrinkBody(program.body, [&] { return fails(program.text()); })) {
  }
  return program;
}

}  // namespace sheen::test
