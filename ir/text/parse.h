#pragma once

#include <string_view>

#include "ir/module.h"

namespace sheen {

// Reads what print.h writes, and verifies it. The header and the entry points may be left out; callees come first.
Module parseModule(std::string_view text);

}  // namespace sheen
