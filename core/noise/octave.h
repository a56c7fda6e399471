/* Adds one octave to a block of points. For *.lanes.c files. */
#ifndef CORE_NOISE_OCTAVE_H
#define CORE_NOISE_OCTAVE_H

#include "core/noise/program.h"

enum { MAX_BLOCK = 256, WIDEST_LANES = 16 };

typedef struct OctaveJob {
    const Pattern *pattern;
    const double *const *axes;
    int32_t count;   /* whole vectors, up to MAX_BLOCK points */
    double row_step; /* as in NoiseJob */
    double *span;    /* metres from the first point to any other, along an axis; NaN at first */
    float *sums, *weights; /* in the order of vd_words */
} OctaveJob;

void GULLY_LANES_NAME(gully_noise_add_octave)(const Octave *octave, const OctaveJob *job);

#endif
