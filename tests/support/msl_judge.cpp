#include "tests/support/msl_judge.h"

#include <regex>
#include <sstream>

#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

constexpr const char* kHeaders = SHEEN_SOURCE_DIR "/tests/support/metal";

std::string runClang(const std::vector<std::string>& arguments, const std::string& input = {}) {
  std::vector<std::string> command{"clang++-16",
                                   "-x",
                                   "clcpp",
                                   "-cl-std=clc++2021",
                                   "-cl-no-stdinc",
                                   "-nostdinc",
                                   "-I",
                                   kHeaders,
                                   "-cl-single-precision-constant",
                                   "-fdeclspec",
                                   "-fsigned-char",
                                   "-fPIC",
                                   "-O0",
                                   "-w"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  ProcessResult result = runProcess(command, {.input = input});
  return result.exitCode == 0 ? "" : "clang: " + result.errors;
}

class PrecompiledHeader {
 public:
  PrecompiledHeader() {
    std::string complaint = runClang({"-Xclang", "-emit-pch", "-fpch-instantiate-templates", "-c",
                                      std::string(kHeaders) + "/metal_stdlib", "-o", path()});
    if (!complaint.empty()) throw std::runtime_error(complaint);
  }

  std::string path() const { return scratch_ / "metal.pch"; }

 private:
  ScratchDirectory scratch_;
};

// Two things in Metal that no header can teach clang: a local variable in `threadgroup`, and `?:` on vectors in two
// address spaces. Lines keep their numbers.
std::string adapt(const std::string& source) {
  static const std::regex kThreadgroupVariable(R"(    ([^=(]*threadgroup[^=(]*) (\w+)((?:\[[^=]*\])?);)");
  static const std::regex kArm(" [?:] ");
  std::istringstream lines(source);
  std::string adapted;
  for (std::string line; std::getline(lines, line); adapted += line + '\n') {
    if (line.find(" ? ") != std::string::npos) line = std::regex_replace(line, kArm, "$&__metal::Arm() = ");
    std::smatch parts;
    if (line.find("threadgroup ") != std::string::npos && std::regex_match(line, parts, kThreadgroupVariable))
      line =
          parts.format("typedef $1 __$2_t$3; __$2_t& $2 = *(__$2_t*)__metal::threadgroupAddress<__LINE__, __$2_t>();");
  }
  return adapted;
}

std::string compile(const std::string& source, std::vector<std::string> arguments) {
  static const PrecompiledHeader kHeader;
  arguments.insert(arguments.begin(), {"-include-pch", kHeader.path(), "-"});
  return runClang(arguments, adapt(source));
}

}  // namespace

std::string judgeMsl(const std::string& source) { return compile(source, {"-fsyntax-only"}); }

std::string buildMsl(const std::string& source, const std::filesystem::path& library) {
  return compile(source, {"-shared", "-nostdlib++", "-o", library});
}

}  // namespace sheen::test
