#version 450
// One tile of the picture: an orb on a floor, in the finish that a specialisation constant picks.
layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const int kFinish = 0;
const int kMatte = 0, kMetal = 1, kVelvet = 2, kFilm = 3;

layout(binding = 0) writeonly buffer Picture { uint pixels[]; };
layout(push_constant) uniform Tile { uint left; uint size; uint pitch; };

const vec3 kToSun = normalize(vec3(-0.6, 0.8, -0.5));

// How far along the ray the unit orb is, or a negative number.
float hitOrb(vec3 origin, vec3 direction) {
    float along = -dot(origin, direction);
    float spread = along * along - dot(origin, origin) + 1.0;
    return spread < 0.0 ? -1.0 : along - sqrt(spread);
}

vec3 surroundings(vec3 origin, vec3 direction) {
    vec3 sky = mix(vec3(0.85, 0.8, 0.78), vec3(0.2, 0.35, 0.7), sqrt(max(direction.y, 0.0)));
    if (direction.y >= 0.0) return sky + 8.0 * pow(max(dot(direction, kToSun), 0.0), 200.0);
    float distance = -(origin.y + 1.0) / direction.y;
    vec3 p = origin + direction * distance;
    float tile = mod(floor(p.x) + floor(p.z), 2.0);
    float light = (hitOrb(p, kToSun) > 0.0 ? 0.45 : 1.0) * (1.0 - 0.9 / pow(dot(p, p), 1.5));
    return mix(sky, vec3(0.3 + 0.15 * tile) * light, exp(-0.06 * distance));
}

vec3 finish(vec3 normal, vec3 direction) {
    vec3 mirrored = surroundings(normal, reflect(direction, normal));
    float facing = max(-dot(normal, direction), 0.0);
    float lit = 0.2 + 0.1 * normal.y + 0.8 * max(dot(normal, kToSun), 0.0);
    switch (kFinish) {
        case kMetal: return mirrored * mix(vec3(1.0, 0.66, 0.25), vec3(1.0), pow(1.0 - facing, 5.0));
        case kVelvet: return lit * (vec3(0.12, 0.01, 0.1) + vec3(1.0, 0.4, 0.8) * pow(1.0 - facing, 2.5));
        case kFilm: return (0.3 * lit + 0.7 * mirrored) * (0.55 + 0.45 * cos(facing * vec3(9.0, 11.0, 13.0)));
        default: return lit * vec3(0.75, 0.2, 0.12);
    }
}

void main() {
    const vec3 eye = vec3(0.0, 0.6, -3.6);
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 9; ++tap) {
        vec2 screen = (vec2(gl_GlobalInvocationID.xy) + vec2(tap % 3, tap / 3) / 3.0) / float(size) - 0.5;
        vec3 direction = normalize(vec3(screen.x, -screen.y - 0.22, 1.2));
        float distance = hitOrb(eye, direction);
        sum += min(distance > 0.0 ? finish(eye + direction * distance, direction) : surroundings(eye, direction), 1.0);
    }
    uint index = gl_GlobalInvocationID.y * pitch + left + gl_GlobalInvocationID.x;
    pixels[index] = packUnorm4x8(vec4(pow(sum / 9.0, vec3(1.0 / 2.2)), 1.0));
}
