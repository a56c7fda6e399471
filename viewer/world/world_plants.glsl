// Instanced plants and props, or with SHADOWS their soft shadows; see viewer/world/flora.c.
#define VERTEX_AIR
#include "light.glsl"

#ifdef VERTEX
#include "world_decal.glsl"
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec3 a_colour;
layout(location = 3) in vec4 a_foot; // from the chunk's origin, and metres tall
layout(location = 4) in vec4 a_ground; // its normal, and the rotation
layout(location = 5) in vec3 a_tint;
uniform vec3 u_origin; // the chunk's, from the eye
uniform vec3 u_east, u_north;
uniform float u_sight; // metres at which plants have shrunk away
uniform float u_spread; // how much wider they are drawn, to stand for those left out
uniform float u_sway, u_crown, u_leaning;
out vec3 v_place, v_normal, v_colour;

void main() {
    vec3 foot = u_origin + a_foot.xyz, up = cross(u_east, u_north);
    float size = a_foot.w * falling(0.75, 1.0, length(foot) / u_sight);
#ifdef SHADOWS
    // An ellipse on the ground, where the sun would throw a ball half way up.
    vec3 normal = a_ground.xyz;
    float high = max(dot(u_sun, normal), 0.5);
    size *= smoothstep(0.75, 0.9, dot(normal, up)); // on steep ground it would hang in the air
    vec3 away = normal * dot(u_sun, normal) - u_sun + 1e-4 * u_east;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    float reach = 0.5 * length(away) / high;
    away = normalize(away);
    v_place = foot + size * (away * (reach + corner.x * (0.8 * reach + u_crown)) +
                             cross(normal, away) * corner.y * u_crown * 1.2);
    v_normal = vec3(corner, 0.0);
    v_colour = vec3(falling(0.5, 1.0, length(foot) / u_sight) * smoothstep(0.0, 0.2, dot(u_sun, up)));
    gl_Position = project_decal(v_place);
#else
    // Walls and fences follow the slope, and all else stands upright.
    vec3 ahead = u_east * cos(a_ground.w) + u_north * sin(a_ground.w);
    mat3 turn = mat3(ahead - up * u_leaning * dot(ahead, a_ground.xyz) / dot(up, a_ground.xyz),
                     cross(up, ahead), up);
    vec3 model = vec3(a_position.xy * u_spread, a_position.z);
    float gust = sin(1.7 * u_time + a_ground.w * 3.0) + 0.5 * sin(3.1 * u_time + a_ground.w * 7.0);
    v_place = foot + size * (turn * model + u_east * u_sway * gust * model.z * model.z);
    v_normal = turn * a_normal;
    v_colour = 0.85 * to_linear(a_colour * a_tint);
    gl_Position = project(v_place);
#endif
    pass_air(v_place);
}

#else
in vec3 v_place, v_normal, v_colour;
uniform float u_leafy; // metres across its clusters of leaves; 0 for none
out vec4 colour;

void main() {
#ifdef SHADOWS
    colour = vec4(0.01, 0.02, 0.03, 0.4 * v_colour.x * falling(0.45, 1.0, length(v_normal.xy)));
#else
    vec3 up = up_at(v_place), normal = normalize(v_normal), albedo = v_colour;
    float near = u_leafy > 0.0 ? falling(0.3, 1.0, length(v_place) / u_focal / u_leafy) : 0.0;
    if (near > 0.0) {
        int octave = int(0.5 * log2(u_leafy * 256.0) + 0.5);
        float range = length(v_place) / u_leafy;
        vec4 leaves = noise_at(v_place, octave) * near;
        leaves += noise_at(v_place, octave - 1) * 0.7 * falling(0.08, 0.25, range / u_focal);
        // Ragged at the outline, as leaves are; and they part round an eye that is among them.
        float edge = abs(dot(normal, normalize(v_place))) - 2.5 * falling(8.0, 22.0, range);
        if (albedo.g > 1.15 * albedo.r && leaves.w > 0.9 * edge - 0.05 && near > 0.3) discard;
        normal = normalize(normal + 0.9 * leaves.xyz);
        albedo *= 1.0 - 0.9 * leaves.w;
    }
    // Light passes through leaves, so their shaded side is not black.
    float wrap = u_leafy > 0.0 ? 0.35 : 0.05;
    float facing = max(dot(normal, u_sun) + wrap, 0.0) / (1.0 + wrap);
    vec3 sun = sunlight_at(up, u_shore) * sunlit(v_place, up);
    vec3 sky = skylight_at(up) * (0.75 + 0.35 * dot(normal, up));
    colour = finish(albedo * (sun * (facing + 0.06) + sky), v_place);
#endif
}
#endif
