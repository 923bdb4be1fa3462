#pragma once

#include "emit/hlsl/requirements.h"
#include "emit/lower/samplers.h"
#include "ir/builder.h"
#include "ir/image.h"

namespace sheen::hlsl {

// Turns image instructions into method calls.
class ImageLowering {
 public:
  // Splits combined samplers, finds those that compare, and points subpass reads at the pixel's position.
  ImageLowering(Module& module, Requirements& needs);

  Id lower(Builder& b, Id id);
  const IdMap<Sampling>& sampling() const { return sampling_; }

 private:
  class Call;

  Id samplerOf(Builder& b, Id combined, bool compares);
  Id lowerSample(Builder& b, Id id, const ImageAccess& access);
  Id lowerGather(Builder& b, Id id, const ImageAccess& access);
  Id lowerTexelAccess(Builder& b, Id id, const ImageAccess& access);
  Id lowerSizeQuery(Builder& b, Id id);
  Id lowerLodQuery(Builder& b, Id id);

  Module& m;
  Requirements& needs_;
  IdMap<Sampling> sampling_;
  IdMap<Id> plainTwins_;  // by comparison sampler
};

bool isImageOp(Op op);

}  // namespace sheen::hlsl
