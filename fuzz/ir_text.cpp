#include <cstdint>

#include "ir/error.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    sheen::printModule(sheen::parseModule({reinterpret_cast<const char*>(data), size}));
  } catch (const sheen::CompileError&) {
    return 0;
  }
  return 0;
}
