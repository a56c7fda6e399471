/* The keys of a [picture] section. */
#ifndef BENCH_HARNESS_SCENE_H
#define BENCH_HARNESS_SCENE_H

#include "bench/workload.h"

typedef struct BenchScene {
    BenchGround ground;
    GullyDropletSettings droplets;
    bool before;
    int32_t pixels;
    double zoom, centre[2];
} BenchScene;

/* Its state is a BenchScene. It is never timed. */
extern const BenchWorkload bench_picture_workload;

#endif
