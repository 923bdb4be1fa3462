// Runs other programs, with no shell in between. Safe from any thread.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace sheen::test {

struct ProcessOptions {
  std::string input;                // its standard input
  std::filesystem::path directory;  // where it runs; here if empty
};

struct ProcessResult {
  int exitCode = 0;  // 128 plus the signal's number if one ended it
  std::string output;
  std::string errors;
};

// The first argument is a path, or a name on PATH. Throws if the program cannot be started.
ProcessResult runProcess(std::vector<std::string> arguments, const ProcessOptions& options = {});

// Does the work in a copy of this process, and gives what it returns. Throws if it crashes, or takes more than this
// much processor time. It must need no lock that another thread may hold.
std::string runInChild(uint32_t seconds, const std::function<std::string()>& work);

bool isOnPath(const std::string& program);

}  // namespace sheen::test
