/* Ground for workloads, beyond what bench/workload.h offers. */
#ifndef BENCH_HARNESS_GROUND_H
#define BENCH_HARNESS_GROUND_H

#include "bench/workload.h"
#include <gully/recipe.h>

/* A ground's shape and level alone. */
extern const GullySchema bench_size_schema;

bool bench_is_mesh(GullyShape shape);
double bench_ground_vertices(const BenchGround *ground);
void bench_shape_recipe(const BenchGround *ground, GullyTerrainSettings *terrain);
/* The ground's recipe, at its shape and size. Release it with gully_free. */
GullyRecipe *bench_ground_recipe(const BenchGround *ground, const BenchTrial *trial,
                                 GullyError *error);
/* The bare surface, for a ground without an input. */
GullySurface *bench_surface(const BenchGround *ground, const GullyRun *run, GullyError *error);

#endif
