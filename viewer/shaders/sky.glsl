// Stars, sun and air behind everything else; with HALO, the air alone.
#include "backdrop.glsl"
#ifdef FRAGMENT

uniform sampler3D u_grain;
out vec4 colour;

// pcg3d (Jarzynski and Olano 2020), from 0 to 1.
vec3 scramble(uvec3 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    v ^= v >> 16u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    return vec3(v >> 8u) / 16777216.0;
}

// One star in each cell of a grid round the sky, most of them too faint to see.
vec3 stars(vec3 ray, float crowding) {
    const float CELLS = 70.0;
    vec3 cell = floor(ray * CELLS), chance = scramble(uvec3(cell + 1000.0));
    vec3 star = normalize(cell + 0.25 + 0.5 * fract(chance * 97.0));
    float pixels = length(star - ray) * u_focal;
    float inside = float(all(equal(floor(star * CELLS), cell)));
    float brightness = max(0.004 / (1.004 - pow(chance.x, 3.0 / crowding)) - 0.0055, 0.0);
    vec3 tint = mix(vec3(1.0, 0.8, 0.62), vec3(0.68, 0.8, 1.0), chance.y);
    return tint * brightness * inside * exp(-pixels * pixels * 1.7) * 2.0;
}

vec3 space(vec3 ray) {
    float across = dot(ray, vec3(0.28, 0.62, 0.73));
    float band = exp(-across * across * 14.0);
    float dust = textureLod(u_grain, ray * 0.55, 0.0).a;
    vec3 galaxy = mix(vec3(0.001, 0.003, 0.010), vec3(0.008, 0.007, 0.014), dust) * band * dust * dust;
    return vec3(0.0002, 0.0003, 0.0009) + galaxy + stars(ray, 1.0 + 2.0 * band);
}

vec3 sun(vec3 ray) {
    float away = length(ray - u_sun);
    return SUNLIGHT * (20.0 * falling(0.009, 0.012, away) + 0.0004 / (0.0002 + away * away) * exp(-4.0 * away));
}

// A deck of fair-weather cloud, for an eye beneath it: its light, and how much it hides.
vec4 clouds(vec3 ray) {
    float deck = 2.5 * u_air_height, below = falling(0.5, 0.9, u_altitude / deck) * smoothstep(0.4, 1.0, u_air);
    if (below <= 0.0) return vec4(0.0);
    float eye = 1.0 + u_altitude / u_air_radius, top = 1.0 + deck / u_air_radius;
    float rise = dot(ray, u_zenith) * eye;
    float range = (sqrt(rise * rise + top * top - eye * eye) - rise) * u_air_radius;
    vec3 at = (u_eye + ray * range) / (deck * 14.0) + u_time * 0.0006;
    vec4 billows = textureLod(u_grain, at * 0.4, 0.0) + 0.5 * textureLod(u_grain, at * 1.3, 0.0) +
                   0.2 * textureLod(u_grain, at * 4.1, 0.0) - 0.85;
    float cover = smoothstep(0.03, 0.3, billows.a) * below * falling(3.0, 14.0, range / deck);
    float lit = 0.85 - 0.9 * dot(billows.xyz, u_sun) * 0.5 - 0.5 * smoothstep(0.2, 0.6, billows.a);
    return vec4(SUNLIGHT * daylight(deck, dot(u_zenith, u_sun)) * lit * 0.75, 0.9 * cover);
}

void main() {
    vec3 ray = pixel_ray();
    // Rays that go under the horizon pass through the ground, or off a flat terrain's edge.
    float eye = 1.0 + max(u_altitude, 0.0) / u_air_radius, rise = dot(ray, u_zenith);
    float half_chord = 1.0 - eye * eye * (1.0 - rise * rise);
    bool under = rise < 0.0 && half_chord > 0.0;
    Haze air = haze(ray, under && u_radius > 0.0 ? (-eye * rise - sqrt(half_chord)) * u_air_radius : 1e30, 8);
#ifdef HALO
    colour = vec4(to_screen(air.glow), 1.0);
#else
    if (under && u_radius <= 0.0)
        air = haze(normalize(ray - u_zenith * (rise + sqrt(1.0 - 1.0 / (eye * eye)))), 1e30, 8);
    float night = falling(0.0, 0.06, air.glow.b);
    vec3 beyond = under ? vec3(0.0) : sun(ray);
    if (!under && night > 0.0) beyond += space(ray) * night;
    vec3 radiance = beyond * air.clarity + air.glow;

    vec4 cloud = under ? vec4(0.0) : clouds(ray);
    radiance = mix(radiance, cloud.rgb, cloud.a);

    float from_middle = distance(gl_FragCoord.xy, u_axis) / u_axis.y;
    vec3 backdrop = mix(vec3(0.040, 0.052, 0.075), vec3(0.006, 0.008, 0.014), smoothstep(0.0, 2.0, from_middle));
    colour = vec4(to_screen(mix(backdrop, radiance, u_outdoors)) + dither(), 1.0);
#endif
}
#endif
