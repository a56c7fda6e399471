// A deck of cloud, for an eye beneath it.
#include "backdrop.glsl"
#ifdef FRAGMENT

uniform sampler3D u_noise;
uniform float u_deck; // metres above the shore
uniform float u_opacity, u_overcast;
out vec4 colour;

void main() {
    vec3 ray = pixel_ray();
    float eye = 1.0 + u_altitude / u_air_radius, top = 1.0 + u_deck / u_air_radius;
    float rise = dot(ray, u_zenith) * eye;
    float range = (sqrt(rise * rise + top * top - eye * eye) - rise) * u_air_radius;
    vec3 at = (u_eye + ray * range) / (u_deck * 14.0) + u_time * 0.0006;
    vec4 billows = textureLod(u_noise, at * 0.45, 0.0) + 0.45 * textureLod(u_noise, at * 1.7, 0.0) - 0.725;
    float thickness = billows.a + 0.4 * u_overcast;
    float cover = smoothstep(0.02, 0.26, thickness) * falling(3.0, 14.0, range / u_deck);
    float lit = 1.0 - 0.5 * dot(billows.xyz, u_sun) - 0.7 * smoothstep(0.15, 0.65, thickness);
    vec3 light = SUNLIGHT * daylight(u_deck, dot(u_zenith, u_sun)) * vec3(0.86, 0.95, 1.15);
    colour = vec4(to_screen(light * lit * (1.0 - 0.45 * u_overcast)), 0.92 * cover * u_opacity);
}
#endif
