#pragma once

#include "compiler/cli/plan.h"

namespace sheen::cli {

// What a job has to say. It is printed later, so that the order never depends on the threads.
struct Outcome {
  std::string messages;
  bool failed = false;
  std::string rule;                         // for a depfile
  std::vector<std::string> watchedFiles;    // whose change could change the result
  std::vector<std::string> constantsFound;  // of those that --spec names

  void fail(const std::string& file, const std::string& message);
  // The file appears whole or not at all.
  void write(const std::filesystem::path& path, std::string_view bytes);
};

// One job, or with --link those of one pipeline. `standardInput` is what an input of "-" stands for.
std::vector<Outcome> runJobs(std::span<const Job* const> jobs, const Options& options, std::string_view standardInput);

}  // namespace sheen::cli
