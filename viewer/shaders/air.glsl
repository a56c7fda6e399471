// Sunlight through the planet's air, by single scattering, and the way from light to pixels.
#include "view.glsl"

const vec3 SUNLIGHT = vec3(1.62, 1.55, 1.45);
const vec3 AIR_DEPTH = vec3(0.030, 0.072, 0.175); // optical depth, straight up from the shore
const vec3 GALACTIC_POLE = vec3(0.28, 0.62, 0.733);
const float FLAT_AIR_RADIUS = 40.0; // as in viewer/gfx/view.c
const float AIR_TOP = 7.0; // scale heights

// The air towards the sun from `height` scale heights, as a multiple of AIR_DEPTH: Chapman's
// function, as approximated by Schüler (2012, GPU Pro 3).
float air_towards_sun(float height, float cosine) {
    float foot = u_air_radius / u_air_height, radius = foot + height, c = sqrt(radius);
    float above = c / (c * abs(cosine) + 1.0) * exp(-height);
    if (cosine >= 0.0) return above;
    float lowest = sqrt(max(1.0 - cosine * cosine, 0.0)) * radius;
    return 2.0 * sqrt(lowest) * exp(min(foot - lowest, 20.0)) - above;
}

// The share of sunlight that reaches a point.
vec3 daylight(float altitude, float cosine) {
    float height = max(altitude, 0.0) / u_air_height;
    return exp(-AIR_DEPTH * u_air * air_towards_sun(height, cosine));
}

struct Haze {
    vec3 glow, clarity;
};

// What the air adds and lets through, along a unit ray from the eye.
Haze haze(vec3 ray, float range, int steps) {
    // Lengths are in units of the air's radius.
    float scale = u_air_height / u_air_radius, top = 1.0 + AIR_TOP * scale;
    vec3 eye = u_zenith * (1.0 + u_altitude / u_air_radius);
    float nearest = -dot(eye, ray);
    vec3 closest = eye + nearest * ray;
    float half_chord = sqrt(max(top * top - dot(closest, closest), 0.0));
    float enter = max(nearest - half_chord, 0.0);
    float stride = (min(nearest + half_chord, range / u_air_radius) - enter) / float(steps);
    if (stride <= 0.0 || u_air <= 0.0) return Haze(vec3(0.0), vec3(1.0));

    // The light of the whole ray is taken at its centre of mass, as the eye sees it.
    float mass = 0.0, weight = 1e-12, centre = 0.0;
    for (int k = 0; k < steps; k++) {
        float along = enter + (float(k) + 0.5) * stride;
        float height = max(length(eye + along * ray) - 1.0, 0.0) / scale;
        float air = max(exp(-height) - exp(-AIR_TOP), 0.0) * stride / scale;
        float seen = air / (1.0 + 0.1 * mass);
        mass += air;
        weight += seen;
        centre += seen * along;
    }
    vec3 point = eye + centre / weight * ray;
    float radius = length(point), cosine = dot(point, u_sun) / radius;
    // Light scattered more than once whitens the haze, and lingers past the terminator.
    vec3 light = mix(daylight((radius - 1.0) * u_air_radius + u_air_height, cosine),
                     vec3(0.75, 0.9, 1.0) * smoothstep(-0.35, 0.4, cosine), 0.55);
    float towards = dot(ray, u_sun);
    // From inside, the sky is as bright as an eye that is used to the ground finds it.
    float inside = falling(1.0, 6.0, u_altitude / u_air_height);
    float phase = 0.50 + 0.35 * inside + 0.16 * towards * towards + 0.012 / (1.03 - towards);
    vec3 clarity = exp(-AIR_DEPTH * u_air * mass);
    return Haze((1.0 - clarity) * light * SUNLIGHT * phase, clarity);
}

vec3 to_linear(vec3 srgb) { return srgb * (srgb * (srgb * 0.305 + 0.682) + 0.013); }

vec3 to_screen(vec3 radiance) {
    radiance = max(radiance, 0.0);
    vec3 shouldered = radiance * inversesqrt(1.0 + radiance * radiance * 0.9);
    return pow(shouldered, vec3(1.0 / 2.2));
}

#ifdef FRAGMENT
// Hides the bands in slow gradients; interleaved gradient noise (Jimenez 2014).
float dither() {
    return (fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))) - 0.5) /
           255.0;
}
#endif
