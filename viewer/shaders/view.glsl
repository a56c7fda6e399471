// What viewer/gfx/view.c hands to every program. A "place" is in metres from the eye, along the
// planet's own axes.

const int NOISE_OCTAVES = 20;

layout(std140) uniform ViewBlock {
    mat4 u_projection; // from a place to clip space
    mat4 u_shadow_projection; // the same for the sun's view
    vec3 u_eye; // rounded to float: subtract the eye on the CPU where precision matters
    float u_radius; // 0 if flat
    vec3 u_sun;
    float u_time;
    vec3 u_zenith; // straight up from the eye
    float u_altitude; // the eye's height above the shore
    vec3 u_forward;
    float u_focal; // pixels that a metre spans, a metre away
    vec3 u_right;
    float u_z_scale; // how much heights are exaggerated
    vec3 u_up;
    float u_slope_gain; // from true slopes to the palette's
    vec2 u_axis; // the pixel that u_forward points at
    float u_near, u_far;
    float u_shore, u_relief, u_depth; // see GullyTinting
    float u_outdoors;
    float u_air, u_air_height, u_air_radius; // density, scale height and the radius at its foot
    float u_shadow_texel; // metres; 0 without shadows
    float u_cell; // metres between heights
    float u_closeness; // see view_closeness
    vec2 u_latitude; // these are a GullySnowLine, with a spread of 0 if the palette has its own
    vec3 u_snow_line;
    float u_snow_spread;
    vec3 u_snow_colour;
    float u_snow_gain;
    vec4 u_noise_origin[NOISE_OCTAVES];
};

vec4 project(vec3 place) { return u_projection * vec4(place, 1.0); }

// For what lies infinitely far along a ray. Depth clamping must be on.
vec4 project_far(vec3 ray) {
    vec4 clip = u_projection * vec4(ray, 0.0);
    return vec4(clip.xy, 2.0 * clip.w, clip.w);
}

vec4 project_for_shadow(vec3 place) { return u_shadow_projection * vec4(place, 1.0); }

vec3 up_at(vec3 place) { return u_radius > 0.0 ? normalize(u_eye + place) : vec3(0.0, 0.0, 1.0); }

// The height at which a terrain's height is drawn.
float scaled_height(float height) { return u_shore + (height - u_shore) * u_z_scale; }

// From 1 down to 0; smoothstep is undefined with its edges swapped.
float falling(float low, float high, float value) { return 1.0 - smoothstep(low, high, value); }
