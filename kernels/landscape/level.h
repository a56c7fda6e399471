/* One level of the landscape process. */
#ifndef KERNELS_LANDSCAPE_LEVEL_H
#define KERNELS_LANDSCAPE_LEVEL_H

#include "kernels/landscape/scales.h"

enum { GULLY_UPLIFT_LEVELS = 2 }; /* uplift is worked out this much coarser */

/* What a level does. It depends on how many levels lie under it, and not on how many above. */
typedef struct GullyLevelSettings {
    float steps;
    float power, exponent; /* a high exponent cuts deep valleys, and a low one sharp ridges */
    float floor_width;
    float swirl;      /* how far the valleys of the level below are bent, in its cells */
    float fan_radius; /* at most, in cells of the first rank */
    /* Over 0 on the levels that lay out the rivers. They breach depressions first, and stop early
     * when 1 - correlation with the input reaches this, times the strength. */
    double most_departure;
} GullyLevelSettings;

/* What a level leaves for the next. */
typedef struct GullyLevelOutput {
    float *heights, *loose; /* without voids */
    double change;          /* m³ more than its input */
    float effort;
} GullyLevelOutput;

typedef struct GullyLevel {
    const GullyScales *scales;
    int32_t index, base; /* its place in the pyramid, and that of the first rank */
    const GullyLevelSettings *rank;
    float effort; /* its share of the rank's steps */
    int32_t steps;
    float youth;  /* 1 - maturity */
    float relief; /* of the first level's land; 0 until that is measured */

    GullyGround ground;
    const float *input;
    float high; /* the input's highest land */
    /* For uplift, on coarser levels; NULL on a terrain too small to have them. */
    float *target, *land, *broad, *between;
} GullyLevel;

/* Takes over `coarser`, whose heights are NULL for the first level. Close it even if this fails. */
bool gully_level_open(GullyLevel *level, GullyLevelOutput *coarser, GullyLedger *ledger,
                      GullyError *error);
/* Sets `finished` if the level needs no more steps. */
bool gully_level_step(GullyLevel *level, int32_t step, bool *finished, GullyError *error);
/* For a preview: bends the valleys as the next level would, and lets the rivers find them again. */
bool gully_level_preview(GullyLevel *level, const GullyLevelSettings *next, GullyError *error);
GullyLevelOutput gully_level_output(GullyLevel *level);
void gully_level_close(GullyLevel *level);

/* Metres a cell, for a slope in units of the relief over a cell of the first rank. In these units a
 * planet, whose true slopes are slight, looks like an island. */
float gully_level_drop(const GullyLevel *level, float slope);
/* Keeps a height where the input's range, its coast, and protected or hard ground allow. */
float gully_level_restrain(const GullyLevel *level, uint32_t v, float height);

/* For the top level: gives the terrain its new heights. */
void gully_level_deliver(GullyLevel *level);

/* In metres: depressions are filled by up to `depth`, to fall by `grade` a cell towards their way
 * out. Only ground from `lowest` up is raised, and never past `highest`. */
typedef struct GullyPuddles {
    float depth, grade, lowest, highest;
} GullyPuddles;

GullyPuddles gully_level_puddles(const GullyLevel *level);
bool gully_fill_puddles(GullyWorkspace *workspace, GullySea sea, GullyPuddles puddles,
                        GullyError *error);

/* Remembers the ground's broad shape, which gully_uplift then restores. */
bool gully_uplift_start(GullyLevel *level, GullyError *error);
void gully_uplift(GullyLevel *level);

#endif
