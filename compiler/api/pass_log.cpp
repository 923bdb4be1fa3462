#include "compiler/api/pass_log.h"

#include <fmt/core.h>

#include "ir/control.h"
#include "ir/text/print.h"

namespace sheen::api {

PassObserver PassLog::observer() {
  if (!settings_.verifies && !settings_.timesPasses && settings_.dumpsAfter.empty()) return {};
  return [this](std::string_view pass, const Module& m) { observe(pass, m); };
}

void PassLog::observe(std::string_view pass, const Module& m) {
  if (settings_.timesPasses) {
    std::chrono::duration<double, std::micro> time = Clock::now() - start_;
    uint32_t size = 0;
    for (Id function : m.functions) {
      for (Id block : m.children(function)) size += codeSize(m, block);
    }
    times_ += fmt::format("  {:<16} {:>12.1f} {:>12}\n", pass, time.count(), size);
  }
  if (contains(settings_.dumpsAfter, pass) || contains(settings_.dumpsAfter, "all")) {
    dumps_ += fmt::format("; after {}\n{}\n", pass, printModule(m));
  }
  if (settings_.verifies) verifyAfterPass(pass, m);
  start_ = Clock::now();
}

std::string PassLog::text(const std::string& input) const {
  if (times_.empty()) return dumps_;
  return dumps_ + fmt::format("{}:\n  {:<16} {:>12} {:>12}\n{}", input, "pass", "microseconds", "instructions", times_);
}

}  // namespace sheen::api
