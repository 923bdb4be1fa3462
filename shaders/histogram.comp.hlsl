// Counts an image's pixels by the logarithm of their luminance, for automatic exposure. Each group counts its own tile
// first, so that the shared histogram sees one atomic for each bin instead of one for each pixel.
#include "colour.hlsli"

#define TILE 8
#define BINS (TILE * TILE)

cbuffer Metering : register(b0) {
  float stopsBelowWhite;
  float stopsAboveWhite;
  float centreBias;
};

Texture2D<float4> scene : register(t1);
RWStructuredBuffer<uint> histogram : register(u2);
RWByteAddressBuffer extremes : register(u3);  // the lowest bin in use, then the highest

groupshared uint tileCounts[BINS];

// Bin 0 is kept for black, which would otherwise drag the exposure up.
uint binOf(float3 colour) {
  float brightness = luminance(colour);
  if (brightness < 1e-4) return 0;
  float place = saturate((log2(brightness) + stopsBelowWhite) / (stopsBelowWhite + stopsAboveWhite));
  return 1 + uint(place * (BINS - 2));
}

[numthreads(TILE, TILE, 1)]
void main(uint3 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
  tileCounts[thread] = 0;
  GroupMemoryBarrierWithGroupSync();

  uint2 size;
  scene.GetDimensions(size.x, size.y);
  if (all(pixel.xy < size)) {
    float offCentre = length((float2(pixel.xy) + 0.5) / float2(size) - 0.5);
    uint weight = 1 + uint(15.0 * centreBias * saturate(1.0 - 1.4 * offCentre));
    InterlockedAdd(tileCounts[binOf(scene.Load(int3(pixel.xy, 0)).rgb)], weight);
  }
  GroupMemoryBarrierWithGroupSync();

  uint count = tileCounts[thread];
  if (count == 0) return;
  uint previous;
  InterlockedAdd(histogram[thread], count);
  extremes.InterlockedMin(0, thread, previous);
  extremes.InterlockedMax(4, thread, previous);
}
