#include "bench/measure.h"

#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <ctime>
#include <future>
#include <stdexcept>

namespace sheen::bench {
namespace {

struct HeapGauge {
  bool isOn = false;
  ptrdiff_t held = 0;
  ptrdiff_t peak = 0;

  void add(void* block, int sign) {
    if (isOn) peak = std::max(peak, held += sign * ptrdiff_t(malloc_usable_size(block)));
  }
};

HeapGauge gauge;

void require(const Work& work) {
  if (!work()) throw std::runtime_error("a step of the benchmark failed");
}

double bestSeconds(clockid_t clock, int runs, const Work& work) {
  auto now = [&] {
    timespec time{};
    clock_gettime(clock, &time);
    return double(time.tv_sec) + double(time.tv_nsec) * 1e-9;
  };
  double best = INFINITY;
  while (runs-- > 0) {
    double start = now();
    require(work);
    best = std::min(best, now() - start);
  }
  return best;
}

}  // namespace

// Reading this clock is a system call, which would count for a few parts in a hundred of a small shader's time.
double cpuSeconds(int runs, const Work& work) {
  static const double kClockSeconds = bestSeconds(CLOCK_PROCESS_CPUTIME_ID, 1000, [] { return true; });
  return bestSeconds(CLOCK_PROCESS_CPUTIME_ID, runs, work) - kClockSeconds;
}

double wallSeconds(int runs, const Work& work) { return bestSeconds(CLOCK_MONOTONIC, runs, work); }

double processSeconds(int runs, const std::vector<std::string>& command) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = const_cast<char*>(command[i].c_str());
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  double seconds = wallSeconds(runs, [&] {
    pid_t child = 0;
    int status = 0;
    return posix_spawnp(&child, arguments[0], &silence, nullptr, arguments.data(), environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
  });
  posix_spawn_file_actions_destroy(&silence);
  return seconds;
}

double peakHeapBytes(const Work& work) {
  gauge = {.isOn = true};
  std::async(std::launch::async, require, work).get();  // on a thread that has kept nothing from earlier work
  gauge.isOn = false;
  return double(gauge.peak);
}

}  // namespace sheen::bench

void* operator new(size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  sheen::bench::gauge.add(block, 1);
  return block;
}

void operator delete(void* block) noexcept {
  sheen::bench::gauge.add(block, -1);
  std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
