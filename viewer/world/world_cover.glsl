// The ground's textures, mixed by a world's splat weights; see viewer/world/cover.c.

uniform sampler2DArray u_world_splat_low, u_world_splat_high, u_world_turf, u_world_canopy;
uniform sampler2DArray u_world_biome;
uniform vec3 u_world_grounds[8]; // sRGB, by GullySplat
uniform int u_world_mode;
uniform float u_world_scale; // of plants
uniform float u_world_trees; // metres at which trees give way to their canopy's colour

const int COVER_BIOMES = 1, COVER_SPLAT = 2;

// Noise whose features are about `metres` across, and which fades to 0 as they near a pixel.
vec4 world_noise(vec3 place, float metres, float pixel) {
    float size = metres * u_world_scale;
    return noise_at(place, int(0.5 * log2(size * 256.0) + 0.5)) * falling(0.4, 1.4, pixel / size);
}

// Close to, the grounds do not blend: whichever stands highest shows (height blending).
void world_interlock(inout vec4 low, inout vec4 high, vec4 coarse, vec4 fine, float closeness) {
    vec4 bumps = 0.5 * coarse + 0.3 * fine;
    vec4 a = low * (1.0 + 1.3 * vec4(bumps.w, -bumps.w, bumps.x, bumps.y));
    vec4 b = high * (1.0 + 1.3 * vec4(bumps.z, bumps.z, -bumps.x, 0.0));
    a = max(a, 0.0);
    b = max(b, 0.0);
    a *= a * a;
    b *= b * b;
    float sum = dot(a + b, vec4(1.0)) + 1e-9;
    low = mix(low, a / sum, closeness);
    high = mix(high, b / sum, closeness);
}

vec3 world_mix(vec4 low, vec4 high, vec3 grass, vec4 low_shades, vec4 high_shades) {
    low *= low_shades;
    high *= high_shades;
    return low.x * grass + low.y * u_world_grounds[1] + low.z * u_world_grounds[2] +
           low.w * u_world_grounds[3] + high.x * u_world_grounds[4] + high.y * u_world_grounds[5] +
           high.z * u_world_grounds[6] + high.w * u_world_grounds[7];
}

vec4 world_turf; // the grass's colour, and the share under a lake
float world_lake_change, world_height_change; // over a pixel

void world_derivatives(float height) {
    world_turf = field_at(u_world_turf);
    world_lake_change = fwidth(world_turf.a);
    world_height_change = fwidth(height);
}

void world_cover(inout Ground ground) {
    vec4 low = field_at(u_world_splat_low), high = field_at(u_world_splat_high);
    float range = length(ground.place), pixel = range / u_focal;
    if (u_world_mode == COVER_BIOMES) {
        ground.albedo = 0.6 * to_linear(field_at(u_world_biome).rgb);
    } else if (u_world_mode == COVER_SPLAT) {
        ground.albedo = to_linear(world_mix(low, high, u_world_grounds[0], vec4(1.0), vec4(1.0)));
    } else {
        vec4 fine = world_noise(ground.place, 0.06, pixel), middling = world_noise(ground.place, 1.0, pixel);
        vec4 coarse = world_noise(ground.place, 4.0, pixel) * 0.6 + world_noise(ground.place, 16.0, pixel);
        vec4 broad = world_noise(ground.place, 64.0, pixel);
        // A road's own ribbon is truer than its share of a cell.
        float near = falling(0.03, 0.3, pixel / u_cell);
        high.w *= 1.0 - 0.9 * near;
        float sum = dot(low + high, vec4(1.0)) + 1e-6;
        low /= sum;
        high /= sum;
        world_interlock(low, high, coarse + 0.7 * broad, middling, 0.8 * falling(6.0, 40.0, pixel / u_world_scale));

        float along = dot(ground.place, vec3(0.8, 0.5, 0.33)) + dot(mod(u_eye, 4096.0), vec3(0.8, 0.5, 0.33));
        float ripples = sin(along * 14.0 / u_world_scale + 9.0 * middling.w) * falling(0.03, 0.12, pixel / u_world_scale);
        float bed = ground.height * 0.5 / u_world_scale + 1.5 * coarse.w + 3.0 * broad.w;
        float beds = sin(bed) * sin(0.37 * bed) * falling(0.4, 1.2, world_height_change * 0.5 / u_world_scale);
        vec3 grass = world_turf.rgb * (1.0 + (coarse.x + broad.x) * vec3(0.17, 0.08, 0.03) + middling.y * vec3(0.14, 0.08, 0.04));
        vec4 low_shades = 1.0 + fine.w * vec4(0.3, 0.25, 0.06, 0.6) + middling.w * vec4(0.08, 0.16, 0.04, 0.12);
        vec4 high_shades = 1.0 + fine.w * vec4(0.15, 0.1, 0.01, 0.12) + middling.w * vec4(0.25, 0.12, 0.02, 0.08);
        low_shades.z += 0.035 * ripples;
        high_shades.xy += 0.16 * coarse.y + beds * vec2(0.04, 0.13);
        vec3 colour = world_mix(low, high, grass, low_shades, high_shades);

        // Near by, woods are a shaded floor under real trees. Further off they are their crowns.
        vec4 canopy = field_at(u_world_canopy);
        float afar = smoothstep(0.12, 0.7, range / u_world_trees);
        float crowns = mix(canopy.a, smoothstep(0.1, 0.8, canopy.a + 0.9 * coarse.w * canopy.a), 0.6);
        colour = mix(colour, canopy.rgb * (0.92 + 0.5 * coarse.z), crowns * mix(0.3, 1.0, afar));
        vec3 crags = (coarse.xyz + broad.xyz + 0.5 * middling.xyz) * (high.x + high.y);
        ground.normal = normalize(ground.normal + 0.45 * crags + 0.8 * coarse.xyz * crowns * afar);
        ground.occlusion *= 1.0 - 0.4 * canopy.a;
        ground.albedo = 0.85 * to_linear(colour);
        ground.gloss = 0.5 * high.z;
    }
    float lake = clamp(0.5 + (world_turf.a - 0.6) / max(world_lake_change, 1e-3), 0.0, 1.0);
    ground.albedo = mix(ground.albedo, palette(-0.12, 0.0), lake);
    ground.normal = normalize(mix(ground.normal, ground.up, lake));
    ground.gloss = mix(ground.gloss, 1.0, lake);
    ground.occlusion = mix(ground.occlusion, 1.0, lake);
}
