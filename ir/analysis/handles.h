// A handle may be loaded from its resource and passed to a function, by value or by that resource's address.
// Keeping one anywhere else is a misuse, as is a pointer argument in another storage class than its parameter's.
#pragma once

#include "ir/module.h"

namespace sheen {

// The first instruction, parameter or global with a misuse, or none.
Id findMisusedHandle(const Module& m);

// The functions that must be inlined for every misuse to end up in one function with its resource.
IdMap<bool> findHandleMisusers(const Module& m);

}  // namespace sheen
