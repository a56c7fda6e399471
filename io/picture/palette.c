/* Colours by height and slope, and how a terrain is fitted to them. */
#include "io/picture/colour.h"
#include <gully/picture.h>
#include <stdlib.h>

static GullyVec3 sea_colour(const GullyPalette *palette, double depth) {
    /* Most of the change comes over the shelf, as light fades in water. */
    const double shelf = 0.22, held = depth < 1 ? depth : 1;
    return gully_colour_mix(gully_colour(palette->shallow), gully_colour(palette->deep),
                            (1 + shelf) * held / (held + shelf));
}

GullyVec3 gully_palette_colour(const GullyPalette *palette, double level, double slope) {
    if (level < 0) return sea_colour(palette, -level);
    const GullyVec3 rock = gully_colour(palette->rock);
    const double cliff =
        gully_colour_ease(slope, 0.4 * palette->cliff_slope, 1.6 * palette->cliff_slope);
    GullyVec3 colour =
        gully_colour_mix(gully_colour(palette->grass), gully_colour(palette->upland),
                         gully_colour_ramp(level, palette->sand_line, palette->grass_line));
    colour = gully_colour_mix(gully_colour(palette->sand), colour,
                              gully_colour_ease(level, 0, 2 * palette->sand_line));
    colour = gully_colour_mix(colour, rock,
                              gully_colour_ease(level, palette->grass_line, palette->rock_line));
    colour = gully_colour_mix(colour, rock, cliff);
    if (isnan(palette->snow_line)) return colour;
    /* Snow slides off steep ground, so it starts higher there. */
    const double snow = gully_colour_ease(level - 0.16 * cliff - palette->snow_line, -0.14, 0.08);
    return gully_colour_mix(colour, gully_colour(palette->snow), snow);
}

GullyPicture *gully_palette_table(const GullyPalette *palette, GullyError *error) {
    enum { LEVELS = 1024, SLOPES = 32 };
    GullyPicture *table = gully_picture_create(LEVELS, SLOPES, error);
    for (int32_t row = 0; table && row < SLOPES; row++)
        for (int32_t column = 0; column < LEVELS; column++)
            gully_picture_set(table, column, row,
                              gully_palette_colour(palette, 2.0 * column / (LEVELS - 1) - 1,
                                                   GULLY_PALETTE_STEEPEST * row / (SLOPES - 1)));
    return table;
}

enum { SAMPLES = 8192, SLOPE_EVERY = 4 };

/* Land heights grow from the front of the array and sea heights from the back. */
typedef struct Survey {
    float heights[SAMPLES];
    size_t land, sea;
    float slopes[2][SAMPLES / SLOPE_EVERY]; /* on land, then under the sea */
    size_t slope_counts[2];
} Survey;

static int ascending(const void *a, const void *b) {
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

static void survey_terrain(const GullyTerrain *terrain, Survey *survey) {
    const GullySea sea = gully_terrain_sea(terrain);
    const uint64_t vertices = terrain->surface->vertex_count;
    const uint64_t count = vertices < SAMPLES ? vertices : SAMPLES;
    for (uint64_t k = 0; k < count; k++) {
        const uint32_t v =
            (uint32_t)(k * vertices / count + gully_random(0, k) % (vertices / count));
        if (!isfinite(terrain->heights[v])) continue;
        const bool wet = gully_is_sea(&sea, v);
        survey->heights[wet ? SAMPLES - ++survey->sea : survey->land++] = terrain->heights[v];
        if (k % SLOPE_EVERY) continue;
        const double slope =
            gully_length(gully_surface_gradient(terrain->surface, terrain->heights, v));
        if (slope > 0) survey->slopes[wet][survey->slope_counts[wet]++] = (float)slope;
    }
    qsort(survey->heights, survey->land, sizeof(float), ascending);
    qsort(survey->heights + SAMPLES - survey->sea, survey->sea, sizeof(float), ascending);
}

/* Makes the steepest tenth of the land as steep as real mountains. */
static double exaggeration(Survey *survey) {
    const double mountain_slope = 0.66, most = 1e4;
    const bool wet = survey->slope_counts[0] == 0;
    const size_t count = survey->slope_counts[wet];
    qsort(survey->slopes[wet], count, sizeof(float), ascending);
    return count ? fmin(mountain_slope / (double)survey->slopes[wet][count * 9 / 10], most) : 1;
}

GullyTinting gully_tinting(const GullyTerrain *terrain) {
    /* Percentiles, so that one peak or trench does not flatten the rest. */
    const double peak_share = 0.996, trench_share = 0.05;
    Survey survey = {.land = 0};
    survey_terrain(terrain, &survey);
    const float *land = survey.heights, *sea = survey.heights + SAMPLES - survey.sea;
    GullyTinting tinting = {terrain->sea_level, 1, 1, 1};
    const double top = survey.land ? (double)land[(size_t)(peak_share * (double)survey.land)] : 0;
    if (survey.sea == 0 && survey.land > 0) {
        /* Dry land starts above the beach. */
        const double range = top > (double)land[0] ? top - (double)land[0] : 1;
        tinting.shore = (double)land[0] - 0.04 * range;
    } else if (!isfinite(tinting.shore)) {
        tinting.shore = survey.sea ? (double)sea[survey.sea - 1] : 0;
    }
    if (survey.land && top > tinting.shore) tinting.relief = top - tinting.shore;
    const double bottom =
        survey.sea ? (double)sea[(size_t)(trench_share * (double)survey.sea)] : tinting.shore;
    tinting.depth = fmax(tinting.shore - bottom, 0.1 * tinting.relief);
    tinting.exaggeration = exaggeration(&survey);
    return tinting;
}

double gully_tinting_level(const GullyTinting *tinting, double height, bool sea) {
    const double above = height - tinting->shore, awash = -1e-6;
    return sea ? gully_clamp(above / tinting->depth, -1, awash)
               : gully_clamp(above / tinting->relief, 0, 1);
}
