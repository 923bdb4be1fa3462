#pragma once

#include "emit/code_observer.h"

namespace sheen::spirv {

// Takes a lowered module. It adds the few types and constants that only SPIR-V needs.
std::vector<uint32_t> writeModule(Module& m, uint32_t version, CodeObserver* observer);

}  // namespace sheen::spirv
