// Takes glslang's place in a build that reads only SPIR-V.
#include "compiler/front_end.h"
#include "ir/error.h"

namespace sheen {
namespace {

[[noreturn]] void refuse() { fail("this build of sheen reads only SPIR-V: it was made with SHEEN_GLSLANG off"); }

}  // namespace

Result<Module> compileSource(const std::string& /*name*/, const std::string& /*text*/, const SourceOptions& /*options*/,
                             SourceFiles& /*files*/, const PassObserver& /*afterPass*/) {
  refuse();
}

Result<std::string> preprocessSource(const std::string& /*name*/, const std::string& /*text*/,
                                     const SourceOptions& /*options*/, SourceFiles& /*files*/) {
  refuse();
}

std::string frontEndVersion() { return "none"; }

}  // namespace sheen
