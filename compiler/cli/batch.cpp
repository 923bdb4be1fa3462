#include "compiler/cli/batch.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <iostream>
#include <map>
#include <numeric>
#include <thread>
#include <utility>

#include "compiler/cli/job.h"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace sheen::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto kTick = 100ms;

class Batch {
 public:
  explicit Batch(const Options& options) : options_(options), jobs_(planJobs(options)), outcomes_(jobs_.size()) {
    if (std::ranges::count(options.inputs, "-") > 0)
      standardInput_.assign(std::istreambuf_iterator<char>(std::cin), {});
  }

  bool runAll() {
    std::vector<size_t> all(jobs_.size());
    std::iota(all.begin(), all.end(), 0);
    return run(all);
  }

  // A file that is saved while its job runs is newer than the job's start, and so is seen.
  [[noreturn]] void watch() {
    while (true) {
      std::map<std::string, Stamp> now;
      std::vector<size_t> stale;
      for (size_t i = 0; i < jobs_.size(); ++i) {
        if (isStale(outcomes_[i], now)) stale.push_back(i);
      }
      stamps_ = std::move(now);
      stale.empty() ? std::this_thread::sleep_for(kTick) : void(run(stale));
    }
  }

 private:
  using Stamp = std::pair<fs::file_time_type, uintmax_t>;

  bool isStale(const Outcome& outcome, std::map<std::string, Stamp>& now) const {
    bool changed = false;
    for (const std::string& path : outcome.watchedFiles) {
      auto [stamp, isNew] = now.try_emplace(path);
      std::error_code missing;
      if (isNew) stamp->second = {fs::last_write_time(path, missing), fs::file_size(path, missing)};
      auto known = stamps_.find(path);
      changed |= known != stamps_.end() ? known->second != stamp->second : stamp->second.first >= started_;
    }
    return changed;
  }

  // Jobs are in order of input, then permutation. With --link, those of the first input each run a whole pipeline.
  void runFrom(size_t first) {
    size_t stride = options_.links ? jobs_.size() / options_.inputs.size() : jobs_.size();
    if (first >= stride) return;
    std::vector<const Job*> together;
    for (size_t i = first; i < jobs_.size(); i += stride) together.push_back(&jobs_[i]);
    for (size_t i = first; Outcome & outcome : runJobs(together, options_, standardInput_))
      outcomes_[std::exchange(i, i + stride)] = std::move(outcome);
  }

  void runInParallel(const std::vector<size_t>& chosen) {
    std::atomic<size_t> next = 0;
    auto work = [&] {
      for (size_t i = next++; i < chosen.size(); i = next++) runFrom(chosen[i]);
    };
    if (chosen.size() == 1) return work();
    std::vector<std::future<void>> workers(std::min<size_t>(
        chosen.size(), options_.jobs != 0 ? options_.jobs : std::max(1U, std::thread::hardware_concurrency())));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
    bool showedProgress = false;
    for (std::future<void>& worker : workers) {
      while (isatty(2) != 0 && worker.wait_for(kTick) == std::future_status::timeout) {
        std::cerr << "\r[" << std::min<size_t>(next, chosen.size()) << "/" << chosen.size() << "]";
        showedProgress = true;
      }
      worker.get();
    }
    if (showedProgress) std::cerr << "\r\033[K";
  }

  // What concerns all jobs together.
  Outcome conclude() const {
    Outcome whole;
    std::string rules;
    for (const Outcome& outcome : outcomes_) {
      whole.failed |= outcome.failed;
      rules += outcome.rule;
    }
    if (!whole.failed)
      whole.write(
          options_.depfile.empty() && options_.product == Options::Product::Dependencies ? "-" : options_.depfile,
          rules);
    for (const std::string& text : options_.specialisations) {
      auto hasIt = [&](const Outcome& outcome) { return std::ranges::count(outcome.constantsFound, text) > 0; };
      if (options_.product == Options::Product::Preprocessed || std::ranges::any_of(outcomes_, hasIt)) continue;
      whole.fail("sheen", "no input has the specialisation constant '" + text.substr(0, text.find('=')) + "'");
    }
    return whole;
  }

  bool run(const std::vector<size_t>& chosen) {
    started_ = fs::file_time_type::clock::now();
    runInParallel(chosen);
    for (size_t i : chosen) std::cerr << outcomes_[i].messages;
    Outcome whole = conclude();
    std::cerr << whole.messages;
    if (options_.watches)
      std::cerr << "sheen: compiled " << chosen.size() << (whole.failed ? ", with errors" : "") << "; watching\n";
    return !whole.failed;
  }

  const Options& options_;
  std::vector<Job> jobs_;
  std::vector<Outcome> outcomes_;
  std::string standardInput_;
  fs::file_time_type started_;
  std::map<std::string, Stamp> stamps_;
};

}  // namespace

bool runBatch(const Options& options) {
  Batch batch(options);
  bool succeeded = batch.runAll();
  if (options.watches) batch.watch();
  return succeeded;
}

}  // namespace sheen::cli
