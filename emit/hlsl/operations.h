// Rules for lowerInstructions(). Each returns what replaces the instruction, or none.
#pragma once

#include "emit/hlsl/requirements.h"
#include "ir/builder.h"

namespace sheen::hlsl {

// Everything but image instructions. It hands on to those below.
Id lowerOperation(Builder& b, Id id, Requirements& needs);

// A pass, for when nothing will look at types again: `v + (float3)1.0f` becomes `v + 1.0f`.
void dropImplicitSplats(Module& m);

// bits.cpp
Id lowerBitcast(Builder& b, Id id);
Id lowerBitQuery(Builder& b, Id id);

// constants.cpp
// To DXC `-7`, and `c ? -7 : 9`, are of no one type, and a call may take them for unsigned or 64-bit. This casts them.
Id withOwnType(Builder& b, Id value);
// The same for an instruction that has no other operand to take its type from.
void typeLiteralOperands(Builder& b, Id id);
// DXC folds a division by zero, or a conversion that is out of range, to a value that DXIL's validator rejects.
Id settleUndefinedResult(Builder& b, Id id);

// library.cpp: a call to a helper, if there is one for this op.
Id callLibrary(Builder& b, Id id, Requirements& needs);

// cooperation.cpp
// A pass: takes the type from each atomic whose result is not used.
void dropUnusedAtomicResults(Module& m);
// `place` is the address, or a byte address buffer and an offset.
Id lowerAtomic(Builder& b, Id id, Ids place, Requirements& needs);
Id lowerBarrier(Builder& b, Id id);
Id lowerWaveOperation(Builder& b, Id id, Requirements& needs);
Id laneIndex(Builder& b);
Id laneCount(Builder& b);

// ray_queries.cpp
// sheen_ray(origin, tMin, direction, tMax), which makes a RayDesc.
void requireRayHelper(Requirements& needs);
Id lowerRayQuery(Builder& b, Id id, Requirements& needs);

}  // namespace sheen::hlsl
