// What sheen asks of its host, where there is one thread and no disk.
#include <sheen/sheen.h>

#include "compiler/api/cache.h"
#include "compiler/glslang/deep_stack.h"

extern "C" {

// An import, which module/runtime.ts supplies.
int hostReadFile(void* user, const char* path, const void** data, size_t* size);

// For sheen_load_options: JavaScript cannot make a function pointer.
sheen_read_file hostFileReader() { return hostReadFile; }
}

namespace sheen {

// The engine sets the depth. Going past it traps, and the wrapper then starts the module afresh.
void runOnDeepStack(bool /*callsHost*/, const std::function<void()>& work) { work(); }

Result<Shader> api::loadThroughCache(const std::string& /*name*/, std::string_view /*bytes*/,
                                     const Settings& /*settings*/, std::shared_ptr<SourceFiles>& /*files*/,
                                     bool& /*isHit*/) {
  throw UsageError("--cache needs a disk, which WebAssembly does not have");
}

}  // namespace sheen
