/* Progressive blue noise on a torus: every prefix of the points is a Poisson-disk set, so one
 * pattern serves species of any spacing (McCool and Fiume 1992). */
#ifndef WORLD_PATTERN_H
#define WORLD_PATTERN_H

#include <gully/base.h>

typedef struct GullyPatternPoint {
    float x, y;  /* from 0 up to the side */
    float apart; /* no earlier point is closer; it never grows, and is at least 1 */
} GullyPatternPoint;

typedef struct GullyPattern {
    int32_t side, count;       /* there are about 0.6 side² points */
    GullyPatternPoint *points; /* to release with gully_free */
} GullyPattern;

bool gully_pattern_make(GullyPattern *pattern, int32_t side, uint64_t seed, GullyError *error);

#endif
