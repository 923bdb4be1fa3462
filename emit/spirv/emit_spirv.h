#pragma once

#include "emit/code_observer.h"

namespace sheen {

// Lowers the module, which it changes, and writes it as that version of SPIR-V.
// `optimise` cleans up after the lowering.
std::vector<uint32_t> emitSpirv(Module& m, uint32_t version, bool optimise, CodeObserver* observer = nullptr);

}  // namespace sheen
