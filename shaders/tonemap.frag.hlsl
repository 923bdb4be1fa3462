// The last pass of a frame: lens effects, exposure, a tone curve, grading and dither.
#include "colour.hlsli"

cbuffer Grade : register(b0) {
  float3x3 whiteBalance;
  float3 lift;
  float exposure;
  float3 gain;
  float saturation;
  float bloomAmount;
  float fringing;
  float vignette;
  uint curve;
};

Texture2D<float4> scene : register(t1);
Texture2D<float4> bloom : register(t2);
SamplerState bilinear : register(s3);

struct Source {
  Texture2D<float4> image;
  SamplerState filtering;
};

// A lens bends red less than blue, so the channels part towards the edges.
float3 sampleThroughLens(Source source, float2 uv) {
  float2 shift = 0.01 * fringing * (uv - 0.5);
  return float3(source.image.Sample(source.filtering, uv + shift).r, source.image.Sample(source.filtering, uv).g,
                source.image.Sample(source.filtering, uv - shift).b);
}

float3 toneCurve(float3 colour) {
  switch (curve) {
    case 0:
      return saturate(colour);
    case 1:
      return colour / (1.0 + luminance(colour));
    case 2:
      return 1.0 - exp(-colour);
    default: {
      float3 contrasted = pow(colour, 1.5);
      return contrasted / (contrasted + 0.35);
    }
  }
}

// A 4x4 ordered pattern, centred on zero.
float dither(uint2 pixel) {
  uint mixed = pixel.x ^ pixel.y;
  uint rank = ((mixed & 1) << 3) | ((pixel.y & 1) << 2) | (mixed & 2) | ((pixel.y & 2) >> 1);
  return (float(rank) - 7.5) / 16.0;
}

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  Source source = {scene, bilinear};
  float3 colour = lerp(sampleThroughLens(source, uv), bloom.Sample(bilinear, uv).rgb, 0.25 * bloomAmount);
  colour *= exp2(exposure) * (1.0 - vignette * smoothstep(0.3, 0.9, distance(uv, float2(0.5, 0.5))));
  colour = toneCurve(max(mul(whiteBalance, colour), 0.0));

  colour = lerp(0.1 * lift, gain, colour);
  colour = lerp(luminance(colour).xxx, colour, saturation);
  return float4(linearToSrgb(saturate(colour)) + dither(uint2(position.xy)) / 255.0, 1.0);
}
