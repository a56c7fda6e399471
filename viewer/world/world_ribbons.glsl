// Roads, canals and rivers; see viewer/world/ribbons.c.
#define VERTEX_AIR
#include "light.glsl"

const float WAY_ROAD = 0.0;

#ifdef VERTEX
#include "world_decal.glsl"
layout(location = 0) in vec3 a_high;
layout(location = 1) in vec3 a_low;
layout(location = 2) in vec3 a_edge;
layout(location = 3) in vec3 a_normal;
layout(location = 4) in vec2 a_strip; // side and way
uniform vec3 u_eye_high, u_eye_low;
out vec3 v_place, v_normal;
out vec2 v_strip;
out float v_widening;

void main() {
    precise vec3 centre = (a_high - u_eye_high) + (a_low - u_eye_low);
    float least_half_width = 0.75 * length(centre) / u_focal;
    v_widening = max(least_half_width / length(a_edge), 1.0);
    v_place = centre + a_edge * v_widening * 1.2;
    v_normal = a_normal;
    v_strip = a_strip * vec2(1.2, 1.0);
    pass_air(v_place);
    gl_Position = project_decal(v_place);
}

#else
in vec3 v_place, v_normal;
in vec2 v_strip;
in float v_widening;
uniform vec3 u_road;
out vec4 colour;

void main() {
    vec3 up = up_at(v_place), normal = normalize(v_normal);
    int octave = int(finest_octave(v_place, normal)) + 1;
    float rough = noise_at(v_place, octave).w + noise_at(v_place, octave + 1).w;
    float across = abs(v_strip.x), near = falling(1.0, 1.05, v_widening);
    // A strip that had to be widened is fainter, but never too faint to follow.
    float cover = falling(0.85, 1.15, across + 0.12 * rough * near) * mix(0.5, 1.0, 1.0 / v_widening);
    float ruts = falling(0.05, 0.2, abs(across - 0.4 + 0.05 * rough)) * near;
    bool road = v_strip.y < WAY_ROAD + 0.5;
    Ground ground = ground_at(v_place, up, u_shore, vec3(0.0), 0.0);
    ground.normal = normal;
    ground.albedo = road ? to_linear(u_road * (0.9 + 0.12 * rough * near - 0.08 * ruts)) : palette(-0.12, 0.0);
    vec3 radiance = light_ground(ground);
    // From afar, the sky's reflection would turn a river into a white thread.
    if (!road && near > 0.0) radiance = mix(radiance, light_water(v_place, up, 0.12 * u_depth), 0.5 * near);
    colour = vec4(finish(radiance, v_place).rgb, cover);
}
#endif
