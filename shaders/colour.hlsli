// Colour arithmetic that the HLSL shaders share.
#ifndef COLOUR_HLSLI
#define COLOUR_HLSLI

float luminance(float3 colour) { return dot(colour, float3(0.2126, 0.7152, 0.0722)); }

float3 linearToSrgb(float3 colour) {
  return lerp(12.92 * colour, 1.055 * pow(colour, 1.0 / 2.4) - 0.055, step(0.0031308, colour));
}

#endif
