// The air's glow and the galaxy, on a dome whose rings crowd round the horizon; with HALO, the air
// alone. They vary slowly, so each vertex is coloured and the pixels only blend.
#include "air.glsl"

#ifdef VERTEX
// As in viewer/gfx/sky.c: rings below the horizon, through the thick of the air, and beyond.
const int SPOKES = 96, RINGS_BELOW = 32, RINGS_THROUGH = 32, RINGS_BEYOND = 48;
const float PI = 3.14159265;

uniform sampler3D u_noise;
out vec3 v_colour;

// Radians from straight down.
float ring_angle(int ring, float eye, float horizon) {
    float top = 1.0 + AIR_TOP * u_air_height / u_air_radius;
    float thick = min(eye > top ? asin(top / eye) - horizon : PI, 0.6);
    if (ring < RINGS_BELOW) return horizon * float(ring) / float(RINGS_BELOW);
    float through = float(ring - RINGS_BELOW) / float(RINGS_THROUGH);
    if (through < 1.0) return horizon + thick * pow(through, 1.5);
    return mix(horizon + thick, PI, float(ring - RINGS_BELOW - RINGS_THROUGH) / float(RINGS_BEYOND));
}

vec3 galaxy(vec3 ray) {
    float across = dot(ray, GALACTIC_POLE), dust = textureLod(u_noise, ray * 0.16, 0.0).a;
    return vec3(0.0002, 0.0003, 0.0009) + exp(-across * across * 14.0) * dust * dust *
                                              mix(vec3(0.001, 0.003, 0.010), vec3(0.007, 0.007, 0.014), dust);
}

void main() {
    int ring = gl_VertexID / SPOKES;
    float eye = 1.0 + max(u_altitude, 0.0) / u_air_radius, horizon = asin(1.0 / eye);
    float angle = ring_angle(ring, eye, horizon), bearing = 2.0 * PI * float(gl_VertexID % SPOKES) / float(SPOKES);
    vec3 east = normalize(cross(u_zenith, abs(u_zenith.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
    vec3 level = east * cos(bearing) + cross(u_zenith, east) * sin(bearing);
    vec3 ray = level * sin(angle) - u_zenith * cos(angle);
    gl_Position = project_far(ray);

    // Past a flat terrain's edge, the horizon's haze carries on down.
    bool under = ring < RINGS_BELOW;
    Haze air = under && u_radius <= 0.0 ? haze(level * sin(horizon) - u_zenith * cos(horizon), 1e30, 10)
               : haze(ray, under ? sqrt(eye * eye - 1.0) * u_air_radius : 1e30, 10);
#ifdef HALO
    v_colour = to_screen(air.glow);
#else
    vec3 radiance = air.glow + (under ? vec3(0.0) : galaxy(ray) * air.clarity);
    vec3 backdrop = mix(vec3(0.040, 0.052, 0.075), vec3(0.006, 0.008, 0.014),
                        smoothstep(0.0, 0.75, distance(ray, u_forward)));
    v_colour = to_screen(mix(backdrop, radiance, u_outdoors));
#endif
}
#else
in vec3 v_colour;
out vec4 colour;

void main() { colour = vec4(v_colour + dither(), 1.0); }
#endif
