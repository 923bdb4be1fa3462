#pragma once

#include <map>

#include "emit/glsl/prelude.h"
#include "ir/builder.h"
#include "ir/image.h"

namespace sheen::glsl {

inline bool isImageOp(Op op) {
  return isImageAccess(op) || (op >= Op::ImageQuerySizeLod && op <= Op::ImageQuerySamples);
}

// ES has no 1D textures, so they are 2D ones with one row.
inline bool isWidened(const ImageType& image, Dialect dialect) {
  return image.dim == spv::Dim::Dim1D && dialect.isEs();
}
// A coordinate, offset or gradient of such a texture, with `y` after its first component.
Id withSecondAxis(Builder& b, Id value, double y);

// Turns image instructions into calls of GLSL's texture and image functions.
class ImageLowering {
 public:
  ImageLowering(Module& module, Prelude& prelude) : m(module), prelude_(prelude) {}

  bool needsInlining(Id call);
  Id lower(Builder& b, Id id);
  // Removes each combined sampler that is now used only through its twin.
  void dropReplacedSamplers();

 private:
  class Call;

  bool changesShadow(Id function);
  Id twinOf(Builder& b, Id handle, bool shadow);
  Id sampler(Builder& b, Id handle, std::optional<bool> shadow);
  Id lowerQuery(Builder& b, Id id);
  Id sampleAsInSpirv(Builder& b, Id id, const ImageAccess& access);
  void require(Id id, const ImageAccess& access);
  void addCoordinate(Call& call, const ImageAccess& access);
  void addLevel(Call& call, Id id, const ImageAccess& access);

  Module& m;
  Prelude& prelude_;
  // A combined sampler is a shadow sampler or not by its type, and is declared again for the uses that disagree.
  std::map<uint32_t, Id> twins_;
  std::map<uint32_t, bool> changesShadow_;
};

}  // namespace sheen::glsl
