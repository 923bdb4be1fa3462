// Operations that GLSL has built in and other languages lack. All but the first are rules for rewriteModule().
#pragma once

#include "ir/builder.h"

namespace sheen {

// Each MatrixInverse becomes a call to a function, of which there is one for each matrix type.
void expandMatrixInverses(Module& m);

// Length, Distance, Normalize, FaceForward, Reflect and Refract of scalars. It keeps those of vectors.
Id expandScalarGeometry(Builder& b, Id id);
Id expandOuterProduct(Builder& b, Id id);
// IAddCarry, ISubBorrow, UMulExtended and SMulExtended, with no wider type.
Id expandWideArithmetic(Builder& b, Id id);
// SDot, UDot, SUDot and their saturating forms.
Id expandIntegerDot(Builder& b, Id id);
// An ExtInst of SPV_AMD_shader_trinary_minmax. It keeps those of other sets.
Id expandTrinaryMinMax(Builder& b, Id id);

// The ballot that has a bit for each lane below `count`, which is a uint of at most 128.
Id lanesBelow(Builder& b, Id count);
// InverseBallot, BallotBitExtract, BallotBitCount, BallotFindLSB and BallotFindMSB. `lane` is the invocation's index in
// its subgroup and `laneCount` the subgroup's size.
Id expandBallotQuery(Builder& b, Id id, Id lane, Id laneCount);

}  // namespace sheen
