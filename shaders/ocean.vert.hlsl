// Moves a flat grid by a sum of trochoidal waves, whose points travel in circles and so sharpen the crests.

static const float PI = 3.14159265;
static const float GRAVITY = 9.81;

struct Wave {
  float2 direction;
  float wavelength;
  float steepness;
};

cbuffer Ocean : register(b0) {
  float4x4 viewProjection;
  float3 eye;
  float time;
  uint waveCount;
};

StructuredBuffer<Wave> waves : register(t1);
Texture2D<float> seabedDepth : register(t2);
SamplerState bilinear : register(s3);

struct Vertex {
  float2 grid : POSITION;
  float2 uv : TEXCOORD0;
};

struct Varyings {
  float4 position : SV_Position;
  float3 world : TEXCOORD0;
  float3 normal : TEXCOORD1;
  float foam : TEXCOORD2;
};

struct Patch {
  float3 position;
  float3 alongX;
  float3 alongZ;
};

void addWave(inout Patch patch, Wave wave, float2 grid, float depth, float strength) {
  float number = 2.0 * PI / wave.wavelength;
  float frequency = sqrt(GRAVITY * number * tanh(number * depth));
  float2 heading = normalize(wave.direction);
  float s, c;
  sincos(number * dot(heading, grid) - frequency * time, s, c);

  float steepness = wave.steepness * strength;
  float3 slope = steepness * float3(-heading.x * s, c, -heading.y * s);
  patch.position += steepness / number * float3(heading.x * c, s, heading.y * c);
  patch.alongX += heading.x * slope;
  patch.alongZ += heading.y * slope;
}

Varyings main(Vertex vertex) {
  Patch patch = {float3(vertex.grid.x, 0.0, vertex.grid.y), float3(1.0, 0.0, 0.0), float3(0.0, 0.0, 1.0)};
  float depth = seabedDepth.SampleLevel(bilinear, vertex.uv, 0.0);
  float range = distance(eye, patch.position);

  // The waves are sorted from long to short, and the short ones fade first with distance.
  for (uint i = 0; i < waveCount; ++i) {
    float strength = 1.0 - smoothstep(40.0, 80.0, range / waves[i].wavelength);
    if (strength == 0.0) break;
    addWave(patch, waves[i], vertex.grid, depth, strength);
  }

  float3 area = cross(patch.alongZ, patch.alongX);
  Varyings result;
  result.position = mul(viewProjection, float4(patch.position, 1.0));
  result.world = patch.position;
  result.normal = normalize(area);
  result.foam = saturate(1.0 - area.y) + exp(-2.0 * depth);  // where the surface bunches up, and at the shore
  return result;
}
