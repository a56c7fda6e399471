// The system scene's sun, at the origin, and its orbits, in z = 0.
#include "backdrop.glsl"
#ifdef FRAGMENT

uniform vec3 u_orbits; // the first one's radius, the gap between them, and their number
uniform sampler3D u_noise;
out vec4 colour;

const float SUN_RADIUS = 1.35;

vec3 sun(vec3 ray) {
    vec3 nearest = (u_eye - ray * dot(u_eye, ray)) / SUN_RADIUS;
    float away = length(nearest), facing = sqrt(max(1.0 - away * away, 0.0));
    float cells = textureLod(u_noise, (nearest - ray * facing) * 0.6 + u_time * 0.004, 0.0).a;
    vec3 face = mix(vec3(2.0, 0.55, 0.08), vec3(5.0, 2.6, 0.75), facing) * (0.55 + 0.9 * cells);
    float streamers = textureLod(u_noise, nearest / away * 0.22 + u_time * 0.002, 0.0).a;
    float beyond = max(away - 1.0, 0.0);
    vec3 corona = vec3(1.0, 0.42, 0.11) * (0.9 * exp(-beyond * (11.0 - 9.0 * streamers)) +
                                           0.10 * exp(-beyond * 1.1));
    return mix(corona, face, clamp((1.0 - away) / fwidth(away), 0.0, 1.0));
}

void main() {
    vec3 ray = pixel_ray();
    float orbit = (length(u_eye.xy - ray.xy * u_eye.z / ray.z) - u_orbits.x) / u_orbits.y;
    float nearest = clamp(round(orbit), 0.0, u_orbits.z - 1.0);
    float ring = max(1.0 - abs(orbit - nearest) / fwidth(orbit), 0.0);
    colour = vec4(to_screen(sun(ray)) + ring * vec3(0.13, 0.17, 0.24) + dither(), 1.0);
}
#endif
