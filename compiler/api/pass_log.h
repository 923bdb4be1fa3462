#pragma once

#include <chrono>

#include "compiler/api/flags.h"

namespace sheen::api {

// Watches one input's passes, for --verify, --dump-after and --time-passes.
class PassLog {
 public:
  explicit PassLog(const Settings& settings) : settings_(settings) {}

  // Empty if there is nothing to watch for.
  PassObserver observer();
  std::string text(const std::string& input) const;

 private:
  using Clock = std::chrono::steady_clock;

  void observe(std::string_view pass, const Module& m);

  const Settings& settings_;
  Clock::time_point start_ = Clock::now();
  std::string dumps_;
  std::string times_;
};

}  // namespace sheen::api
