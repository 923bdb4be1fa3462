#version 450
#include "luminance.glsl"

layout(constant_id = 0) const bool kIsGrey = false;
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Tint { vec3 colour; } tint;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 fragColour;

void main() {
    vec3 texel = texture(image, uv).rgb;
    fragColour = vec4((kIsGrey ? vec3(luminance(texel)) : texel) * tint.colour, 1.0);
}
