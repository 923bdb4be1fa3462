// A shader in Shadertoy's style: paste any mainImage here. Drag in the preview to move the second source of waves.

float ripple(vec2 p, vec2 source) {
  float reach = distance(p, source);
  return sin(28.0 * reach - 3.0 * iTime) / (1.0 + 5.0 * reach);
}

float water(vec2 p) {
  vec2 pointer = iMouse.x > 0.0 ? (iMouse.xy - 0.5 * iResolution.xy) / iResolution.y : vec2(0.35, 0.1);
  return ripple(p, vec2(-0.35, -0.1)) + ripple(p, pointer);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;
  float height = water(p);
  vec2 slope = vec2(water(p + vec2(0.002, 0.0)), water(p + vec2(0.0, 0.002))) - height;
  vec3 normal = normalize(vec3(-slope, 0.06));

  // A thin film of oil: its colour turns with the angle.
  vec3 film = 0.5 + 0.5 * cos(7.0 * normal.z + 2.0 * height + p.x + vec3(3.0, 1.6, 0.6));
  float glint = pow(max(dot(normal, normalize(vec3(0.3, 0.4, 1.0))), 0.0), 90.0);
  fragColor = vec4(film * (0.55 + 0.35 * height) + 0.6 * glint, 1.0);
}
