#version 450
// Steps a fountain of particles through a swirling wind, bounces them off spheres, and respawns the dead.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = 64) in;

struct Particle {
  vec3 position;
  float life;
  vec3 velocity;
  uint colour;  // RGBA8
};

layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) buffer Statistics { uint respawned; uint bounces; } statistics;

layout(binding = 2) uniform Simulation {
  mat4 emitter;
  vec4 obstacles[4];  // centre and radius
  vec3 gravity;
  float timeStep;
  float drag;
  float restitution;
  uint frame;
} simulation;

const int SUBSTEPS = 4;

// The curl of a noise field, which neither gathers particles nor scatters them.
vec3 wind(vec3 p) {
  const vec2 e = vec2(0.1, 0.0);
  vec2 slope = vec2(valueNoise(p.xz + e.xy) - valueNoise(p.xz - e.xy), valueNoise(p.xz + e.yx) - valueNoise(p.xz - e.yx));
  return vec3(slope.y, 0.0, -slope.x) / (2.0 * e.x);
}

Particle spawn(uint seed) {
  float angle = 2.0 * PI * random(seed);
  float spread = 0.3 * sqrt(random(seed));
  vec3 velocity = mat3(simulation.emitter) * vec3(spread * cos(angle), 1.0, spread * sin(angle));
  vec4 colour = vec4(1.0, random(seed), 0.25, 1.0);
  return Particle(simulation.emitter[3].xyz, 2.0 + random(seed), 4.0 * velocity, packUnorm4x8(colour));
}

bool bounce(inout Particle particle, vec4 sphere) {
  vec3 offset = particle.position - sphere.xyz;
  if (dot(offset, offset) >= sphere.w * sphere.w || dot(offset, particle.velocity) >= 0.0) return false;
  vec3 normal = normalize(offset);
  particle.position = sphere.xyz + normal * sphere.w;
  particle.velocity -= (1.0 + simulation.restitution) * dot(particle.velocity, normal) * normal;
  return true;
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= uint(particles.length())) return;

  Particle particle = particles[index];
  particle.life -= simulation.timeStep;
  if (particle.life <= 0.0) {
    particles[index] = spawn(index ^ scramble(simulation.frame));
    atomicAdd(statistics.respawned, 1);
    return;
  }

  float dt = simulation.timeStep / float(SUBSTEPS);
  for (int substep = 0; substep < SUBSTEPS; ++substep) {
    particle.velocity += dt * (simulation.gravity + simulation.drag * (wind(particle.position) - particle.velocity));
    particle.position += dt * particle.velocity;
    for (int i = 0; i < simulation.obstacles.length(); ++i) {
      if (!bounce(particle, simulation.obstacles[i])) continue;
      atomicAdd(statistics.bounces, 1);
      break;
    }
  }
  particles[index] = particle;
}
