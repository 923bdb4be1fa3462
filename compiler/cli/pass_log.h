#pragma once

#include <chrono>

#include "compiler/cli/options.h"

namespace sheen::cli {

// Watches one input's passes, for --verify, --dump-after and --time-passes.
class PassLog {
 public:
  explicit PassLog(const Options& options) : options_(options) {}

  // Empty if there is nothing to watch for.
  PassObserver observer();
  std::string text(const std::string& input) const;

 private:
  using Clock = std::chrono::steady_clock;

  void observe(std::string_view pass, const Module& m);

  const Options& options_;
  Clock::time_point start_ = Clock::now();
  std::string dumps_;
  std::string times_;
};

}  // namespace sheen::cli
