#pragma once

#include "ir/builder.h"

namespace sheen {

struct Barrier {
  spv::Scope execution = spv::Scope::Invocation;  // who waits; Invocation for a MemoryBarrier
  spv::Scope memory = spv::Scope::Invocation;     // who sees the writes
  bool buffers = false;
  bool images = false;
  bool shared = false;
};

// Of a ControlBarrier or MemoryBarrier.
Barrier decodeBarrier(const Module& m, Id id);

// Atomics in text are relaxed. One that acquires or releases gets a MemoryBarrier on that side instead.
Id fenceAtomic(Builder& b, Id id);

// Under the Vulkan memory model, accesses say what they make visible. Text says it of whole variables, with Coherent
// and Volatile.
void moveCoherenceToVariables(Module& m);

}  // namespace sheen
