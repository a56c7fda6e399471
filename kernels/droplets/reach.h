/* Beyer's droplets in true lengths, so that every level of one terrain poses the same problem. */
#ifndef KERNELS_DROPLETS_REACH_H
#define KERNELS_DROPLETS_REACH_H

#include <gully/rule.h>

/* The rule's own settings. */
typedef struct GullyReach {
    double metres;
} GullyReach;

extern const GullyRule gully_rule_beyer;
extern const GullySchema gully_reach_schema;
extern const GullyReach gully_reach_defaults;

/* If a reach is set, restates the settings for steps of `cell` metres. */
bool gully_apply_reach(GullyPhysics *physics, double cell, GullyError *error);

#endif
