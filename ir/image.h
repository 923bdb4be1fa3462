// Image types and image instructions, decoded once for everything that needs to look inside them.
#pragma once

#include "ir/module.h"

namespace sheen {

struct ImageType {
  Id texel;  // the scalar type
  spv::Dim dim = spv::Dim::Dim2D;
  bool depth = false;
  bool arrayed = false;
  bool multisampled = false;
  bool storage = false;  // subpass inputs too
  spv::ImageFormat format = spv::ImageFormat::Unknown;
};

// Takes an image or sampled image type.
ImageType imageType(const Module& m, Id type);
Id makeImageType(Module& m, const ImageType& image);

// Components of a coordinate, without and with the layer; and of the size that a query gives.
uint32_t dimensionCount(const ImageType& image);
inline uint32_t coordinateCount(const ImageType& image) {
  bool layerIsInFace = image.storage && image.dim == spv::Dim::Cube;
  return dimensionCount(image) + (image.arrayed && !layerIsInFace ? 1 : 0);
}
inline uint32_t sizeCount(const ImageType& image) {
  return (image.dim == spv::Dim::Cube ? 2 : dimensionCount(image)) + (image.arrayed ? 1 : 0);
}

struct ImageAccess {
  enum class Kind : uint8_t { Sample, Gather, Fetch, Read, Write };

  Kind kind = Kind::Sample;
  bool projective = false;
  bool sparse = false;
  ImageType image;
  Id handle;
  Id coordinate;  // may have more components than it needs
  // Each is none where the instruction does not have it.
  Id reference, component, texel;
  Id bias, lod, gradientX, gradientY, offset, offsets, sample, minLod;
};

bool isImageAccess(Op op);
// Whether the instruction has as many operands as its mask says, which imageAccess() takes for granted.
bool hasItsImageOperands(const Inst& inst);
ImageAccess imageAccess(const Module& m, const Inst& inst);

}  // namespace sheen
