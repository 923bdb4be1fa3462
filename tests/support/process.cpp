#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "tests/support/environment.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

int waitFor(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot wait for a process");
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

ProcessResult runProcess(std::vector<std::string> arguments, const ProcessOptions& options) {
  // Files, unlike pipes, never fill up while we wait.
  ScratchDirectory streams;
  std::string input = streams.write("input", options.input);
  std::string output = streams.write("output", "");
  std::string errors = streams.write("errors", "");

  std::vector<char*> pointers(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), O_WRONLY, 0);
  if (!options.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.directory.c_str());
  pid_t child = 0;
  int problem = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0) throw std::system_error(problem, std::generic_category(), "cannot start " + arguments[0]);

  int exitCode = waitFor(child);
  return {exitCode, streams.read("output"), streams.read("errors")};
}

std::string runInChild(uint32_t seconds, const std::function<std::string()>& work) {
  ScratchDirectory scratch;
  std::string path = scratch.write("result", "");
  pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
  if (child == 0) {
    // doctest's handlers would report the signal as the end of the test.
    for (int number : {SIGSEGV, SIGFPE, SIGILL, SIGABRT}) std::signal(number, SIG_DFL);
    rlimit time{seconds, seconds};
    setrlimit(RLIMIT_CPU, &time);
    std::string result = work();
    int file = open(path.c_str(), O_WRONLY);
    _exit(write(file, result.data(), result.size()) == std::ssize(result) ? 0 : 1);
  }
  if (int code = waitFor(child)) throw std::runtime_error("it ended with status " + std::to_string(code));
  return scratch.read("result");
}

bool isOnPath(const std::string& program) {
  for (const std::filesystem::path& directory : pathsInVariable("PATH")) {
    if (access((directory / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

}  // namespace sheen::test
