/* An erosion, and what it did, for the kernels' tests. */
#ifndef TESTS_KERNELS_TRIAL_H
#define TESTS_KERNELS_TRIAL_H

#include "tests/support/support.h"
#include <gully/kernel.h>

typedef struct Trial {
    GullyTerrain *terrain; /* a copy, eroded */
    float *change;
    GullyLedger ledger;
    uint64_t hash;
} Trial;

GullyDropletSettings droplets_of(const char *rule, const char *kernel, double rain);
/* Erodes a copy, and asserts that the books close and match the ground. Destroy its terrain. */
Trial try_droplets(const GullyTerrain *terrain, GullyDropletSettings settings, GullyRun run);
/* The same, for a copy that was eroded in some other way. */
Trial judge_trial(const GullyTerrain *before, GullyTerrain *after, GullyLedger ledger);
/* Asserts that the smoothed changes correlate 0.9 or more, and are within 15% in size. */
void assert_alike(const Trial *a, const Trial *b, const char *what);

/* A seeded surface of any regular shape, size and border, with some of a sea, voids and control
 * layers, and settings to go with it. */
GullyTerrain *awkward_scene(uint64_t seed, const char *kernel, GullyDropletSettings *settings);

#endif
