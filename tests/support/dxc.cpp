#include "tests/support/dxc.h"

#include <iterator>
#include <sstream>

#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen::test {

bool hasDxc() {
  static const bool kIsOnPath = isOnPath("dxc");
  return kIsOnPath;
}

std::vector<std::string> dxcArgumentsOf(const std::string& hlsl) {
  constexpr std::string_view kStart = "// dxc ";
  bool isForFxc = hlsl.starts_with("// fxc ");
  if (!hlsl.starts_with(kStart) && !isForFxc) return {};
  std::istringstream words(hlsl.substr(kStart.size(), hlsl.find('\n') - kStart.size()));
  std::vector<std::string> arguments{std::istream_iterator<std::string>(words), {}};
  if (!isForFxc) return arguments;
  arguments.at(1).replace(3, 3, "6_0");
  arguments.insert(arguments.end(), {"-HV", "2016"});
  return arguments;
}

GlslangResult runDxc(const std::string& hlsl, const std::vector<std::string>& furtherArguments) {
  ScratchDirectory scratch;
  std::vector<std::string> command = dxcArgumentsOf(hlsl);
  command.insert(command.begin(),
                 {"dxc", scratch.write("shader.hlsl", hlsl), "-Fo", scratch / "output", "-no-warnings"});
  command.insert(command.end(), furtherArguments.begin(), furtherArguments.end());
  ProcessResult result = runProcess(command);
  if (result.exitCode != 0) return {.complaint = "dxc: " + result.output + result.errors};
  return {scratch.read("output")};
}

}  // namespace sheen::test
