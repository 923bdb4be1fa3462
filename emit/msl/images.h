#pragma once

#include "emit/lower/samplers.h"
#include "emit/msl/stage.h"
#include "ir/image.h"

namespace sheen::msl {

// Whether a texture is a depth texture, and how it is accessed, are part of its type in Metal. Both come from its uses.
class Textures {
 public:
  // Combined samplers must be split already.
  explicit Textures(Module& m);

  // Each takes a texture variable or parameter.
  bool isDepth(Id resource) const { return sampling_.get(resource).withComparison; }
  bool isRead(Id resource) const { return access_.get(resource).reads; }
  bool isWritten(Id resource) const { return access_.get(resource).writes; }
  std::string typeName(const Module& m, Id resource, Id type) const;

 private:
  struct Access {
    bool reads = false;
    bool writes = false;
  };

  IdMap<Sampling> sampling_;
  IdMap<Access> access_;
};

// A storage image's access is known only for a variable, so a call that passes one is inlined.
bool passesStorageImage(const Module& m, Id call);

inline bool isImageOp(Op op) {
  return isImageAccess(op) || (op >= Op::ImageQuerySizeLod && op <= Op::ImageQuerySamples);
}
Id lowerImageOp(Builder& b, Id id, const Textures& textures, Stage& stage, Prelude& prelude);

// The arguments that name one texel of a storage image: its position, then any face and layer.
std::vector<Id> texelArguments(Builder& b, const ImageType& image, Id coordinate, Id offset = {});

}  // namespace sheen::msl
