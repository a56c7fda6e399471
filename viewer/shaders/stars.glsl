// A triangle round each star. The first is the sun.
#include "air.glsl"

#ifdef VERTEX
out vec2 v_offset; // in radii
flat out vec4 v_light; // and whether it is the sun

// pcg3d (Jarzynski and Olano 2020), from 0 to 1.
vec3 scramble(uvec3 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    v ^= v >> 16u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    return vec3(v >> 8u) / 16777216.0;
}

void main() {
    int star = gl_VertexID / 3, corner = gl_VertexID % 3;
    bool sun = star == 0;
    vec3 seat = scramble(uvec3(star, 1, 2)), kind = scramble(uvec3(star, 3, 4));
    // Half of them crowd towards the galaxy's plane.
    float rise = seat.x * 2.0 - 1.0, bearing = 6.2831853 * seat.y;
    rise *= seat.z < 0.5 ? 1.0 : 0.1 + 0.4 * rise * rise;
    vec3 east = normalize(cross(GALACTIC_POLE, vec3(0, 0, 1)));
    vec3 level = east * cos(bearing) + cross(GALACTIC_POLE, east) * sin(bearing);
    vec3 ray = sun ? u_sun : level * sqrt(1.0 - rise * rise) + GALACTIC_POLE * rise;

    Haze air = haze(ray, 1e30, 2);
    vec3 tint = mix(vec3(1.0, 0.85, 0.7), vec3(0.75, 0.85, 1.0), kind.y);
    float brightness = (0.14 + 0.86 * pow(kind.x, 9.0)) * falling(0.0, 0.04, air.glow.b);
    v_light = vec4((sun ? SUNLIGHT : tint * brightness) * air.clarity * u_outdoors, sun);

    v_offset = corner == 0 ? vec2(0.0, 2.0) : vec2(corner == 1 ? -1.74 : 1.74, -1.0);
    vec3 across = normalize(cross(ray, u_up + 1e-3 * u_right));
    float size = sun ? 0.25 : 1.7 * max(u_axis.y / 400.0, 1.0) / u_focal;
    gl_Position = project_far(ray + (across * v_offset.x + cross(across, ray) * v_offset.y) * size);
}
#else
in vec2 v_offset;
flat in vec4 v_light;
out vec4 colour;

void main() {
    float away = length(v_offset), fade = max(1.0 - away, 0.0);
    float glare = falling(0.04, 0.05, away) * 4.0 + 0.07 / (0.03 + away) * fade * fade;
    colour = vec4(min(v_light.rgb * mix(fade * 1.3, glare, v_light.a), 1.0), 1.0);
}
#endif
