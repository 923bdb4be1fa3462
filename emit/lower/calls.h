#pragma once

#include <functional>

#include "ir/module.h"

namespace sheen {

// Leaves only calls that text can make: every pointer argument is a handle's resource, or a distinct local variable,
// for which copying in and out means the same as passing the address. Inlines the others, and those that
// `alsoInline` picks.
void simplifyCalls(Module& m, const std::function<bool(Id call)>& alsoInline = {});

}  // namespace sheen
