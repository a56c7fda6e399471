/* A noise's settings, and the set that names them. */
#include "core/noise/steps.h"
#include <stdio.h>
#include <string.h>

const char *const gully_noise_type_names[] = {"simplex",   "perlin", "cellular", "variant",
                                              "composite", "image",  "parcels",  "radial",
                                              "latitude",  NULL};
static const char *const form_names[] = {"simple", "ridged", "billow", NULL};
static const char *const feature_names[] = {"distance", "edge", "value", "craters", NULL};

#define FIELD(name, type, member, low, high, help)                                                 \
    { name, GULLY_FIELD_##type, offsetof(GullyNoiseSettings, member), low, high, help, NULL }
#define CHOICE(name, member, help, choices)                                                        \
    { name, GULLY_FIELD_CHOICE, offsetof(GullyNoiseSettings, member), 0, 0, help, choices }

// clang-format off
#define TYPE_FIELD CHOICE("type", type, "the kind of noise", gully_noise_type_names)
#define SEED_FIELD FIELD("seed", SEED, seed, 0, 0, "picks the pattern, with the terrain's seed")
#define OCTAVE_FIELDS \
    CHOICE("form", form, "the shape of each octave", form_names), \
    FIELD("frequency", REAL, frequency, 1e-3, 1e9, "cells per radius, or per half of the map"), \
    FIELD("scale", REAL, scale, 1e-6, 1e12, "metres per cell, in place of frequency"), \
    FIELD("octaves", INT, octaves, 1, GULLY_MAX_OCTAVES, "layers of ever finer detail"), \
    FIELD("persistence", REAL, persistence, 0, 2, "an octave's height over the one before"), \
    FIELD("lacunarity", REAL, lacunarity, 1, 8, "an octave's frequency over the one before"), \
    FIELD("feedback", REAL, feedback, 0, 8, "ridged: how far detail spreads from ridges; 0 is even"), \
    FIELD("dimensions", INT, dimensions, 2, 3, "2 is faster; a sphere always takes 3"), \
    SEED_FIELD
#define COMMON_FIELDS \
    FIELD("offset", TRIPLE, offset, -1e15, 1e15, "metres added to every point"), \
    FIELD("warp", NAME, warp, 0, 0, "a noise that pushes the points about"), \
    FIELD("warp-strength", REAL, warp_strength, 0, 10, "the push, in radii or halves of the map"), \
    FIELD("normalise", BOOL, normalise, 0, 0, "scale the known bounds to 0 and 1"), \
    FIELD("invert", BOOL, invert, 0, 0, "negate; if normalised, take from 1"), \
    FIELD("floor", REAL, floor, -1e6, 1e6, "keep only what rises above this"), \
    FIELD("ramp", PAIR, ramp, -1e6, 1e6, "rise smoothly from 0 to 1 between these two"), \
    FIELD("power", REAL, power, MIN_POWER, MAX_POWER, "raise to this power, keeping the sign"), \
    FIELD("terraces", INT, terraces, 0, 1000, "steps for each rise of 1"), \
    FIELD("add", REAL, add, -1e6, 1e6, "then add this"), \
    FIELD("multiply", REAL, multiply, -1e6, 1e6, "then multiply by this"), \
    FIELD("divide", REAL, divide, -1e6, 1e6, "then divide by this"), \
    FIELD("cut-off", REAL, cut_off, -1e6, 1e6, "values below this become 0"), \
    FIELD("mask", NAME, mask, 0, 0, "a noise that multiplies the result")
// clang-format on

static const GullyField gradient_fields[] = {TYPE_FIELD, OCTAVE_FIELDS, COMMON_FIELDS};
static const GullyField cellular_fields[] = {
    TYPE_FIELD,
    CHOICE("feature", feature, "what is measured", feature_names),
    FIELD("jitter", REAL, jitter, 0, 1, "how far points stray from a regular grid"),
    OCTAVE_FIELDS,
    COMMON_FIELDS,
};
static const GullyField variant_fields[] = {
    TYPE_FIELD,
    FIELD("source", NAME, source, 0, 0, "the noise to reuse"),
    SEED_FIELD,
    COMMON_FIELDS,
};
static const GullyField composite_fields[] = {
    TYPE_FIELD,
    FIELD("steps", TEXT, steps, 0, 0, "such as: set hills, multiply 0.5, add peaks"),
    COMMON_FIELDS,
};
static const GullyField image_fields[] = {
    TYPE_FIELD,
    FIELD("image", PATH, image, 0, 0, "a raster that covers the map or the sphere"),
    FIELD("range", PAIR, range, -1e9, 1e9, "the samples that become 0 and 1"),
    COMMON_FIELDS,
};
static const GullyField parcel_fields[] = {
    TYPE_FIELD,
    FIELD("owned", TEXT, owned, 0, 0, "owned parcels, such as: 0,0 3,-1 5..9,2..4"),
    FIELD("image", PATH, image, 0, 0, "a map of parcels, a pixel each, with white for owned"),
    FIELD("parcel-size", REAL, parcel_size, 1e-3, 1e7, "metres a side"),
    FIELD("padding", INT, padding, 0, 1000, "empty parcels round the outside"),
    FIELD("reach", INT, reach, 1, 4096, "the parcels over which the ground rises"),
    COMMON_FIELDS,
};
static const GullyField plain_fields[] = {TYPE_FIELD, COMMON_FIELDS};

const GullySchema *gully_noise_schema(GullyNoiseType type) {
#define SCHEMA(fields)                                                                             \
    { "noise", fields, GULLY_COUNT(fields) }
    static const GullySchema schemas[GULLY_NOISE_TYPE_COUNT] = {
        SCHEMA(gradient_fields), SCHEMA(gradient_fields),  SCHEMA(cellular_fields),
        SCHEMA(variant_fields),  SCHEMA(composite_fields), SCHEMA(image_fields),
        SCHEMA(parcel_fields),   SCHEMA(plain_fields),     SCHEMA(plain_fields),
    };
    return &schemas[(unsigned)type < GULLY_NOISE_TYPE_COUNT ? type : GULLY_NOISE_RADIAL];
}

GullyNoiseSettings gully_noise_defaults(const char *name, GullyNoiseType type) {
    GullyNoiseSettings settings = {
        .type = type,
        .dimensions = 3,
        .frequency = 2,
        .scale = (double)NAN,
        .octaves = 6,
        .persistence = 0.5,
        .lacunarity = 2,
        .feedback = 2,
        .jitter = 1,
        .range = {(double)NAN, (double)NAN},
        .parcel_size = 16,
        .padding = 4,
        .reach = 8,
        .warp_strength = 0.1,
        .floor = (double)NAN,
        .ramp = {(double)NAN, (double)NAN},
        .power = 1,
        .multiply = 1,
        .divide = 1,
        .cut_off = (double)NAN,
    };
    snprintf(settings.name, sizeof settings.name, "%s", name);
    return settings;
}

/* Names are matched as keys are. */
int32_t gully_noise_find(const GullyNoiseSet *set, const char *name) {
    for (int32_t k = 0; k < set->count; k++)
        if (gully_schema_find(&(GullySchema){"", &(GullyField){.name = set->items[k].name}, 1},
                              name))
            return k;
    return -1;
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (unsigned char)c >= 0x80;
}

/* A name must read as one word in a composite's steps, and never as a number. */
bool gully_noise_name_check(const char *name, GullyError *error) {
    bool fit = is_letter(*name) && memchr(name, '\0', GULLY_NAME_SIZE);
    for (const char *c = name; fit && *c; c++) fit = is_letter(*c) || strchr("0123456789-_", *c);
    return fit || GULLY_FAIL(error, GULLY_INVALID,
                             "a noise's name is a letter and up to %d more letters, digits or "
                             "hyphens, not '%.47s'",
                             GULLY_NAME_SIZE - 2, name);
}

GullyNoiseSettings *gully_noise_add(GullyNoiseSet *set, const char *name, GullyNoiseType type,
                                    GullyError *error) {
    char bounded[GULLY_NAME_SIZE + 1] = "";
    snprintf(bounded, sizeof bounded, "%s", name);
    if (!gully_noise_name_check(bounded, error)) return NULL;
    if (gully_noise_find(set, name) >= 0) {
        gully_set_error(error, GULLY_INVALID, "there are two noises named '%s'", name);
        return NULL;
    }
    if (set->count >= GULLY_MAX_NOISES) {
        gully_set_error(error, GULLY_INVALID, "a recipe holds at most %d noises", GULLY_MAX_NOISES);
        return NULL;
    }
    set->items[set->count] = gully_noise_defaults(name, type);
    return &set->items[set->count++];
}
