/* A kernel is a way to execute a rule. A registry lists both. */
#ifndef GULLY_KERNEL_H
#define GULLY_KERNEL_H

#include <gully/rule.h>

GULLY_BEGIN_C

/* An erosion whose settings have been checked and resolved. */
typedef struct GullyJob {
    GullyTerrain *terrain;
    GullyPhysics physics; /* its settings hold the brush really used */
    const GullyRule *rule;
    GullyRuleStep *step;   /* the rule, built for run.isa */
    uint64_t droplets;     /* how many must fall */
    float lowest, highest; /* of the land, as gully_terrain_land gives them */
    bool voids;            /* some heights are NaN */
    GullyRun run;          /* with the threads and instruction set to use */
} GullyJob;

typedef struct GullyKernel {
    const char *name, *summary;
    bool exact;       /* claims the same bits as `scalar` */
    bool charts_only; /* cannot run on a Delaunay mesh */
    bool vectorised;  /* otherwise its job's instruction set is scalar */
    bool threaded;    /* otherwise its job has one thread */
    /* The batch schedule. Adds to `ledger`, also when cancelled. */
    bool (*erode)(const GullyJob *job, GullyLedger *ledger, GullyError *error);
    /* How the live schedule walks the surface; NULL takes the default kernel's way. */
    const struct GullyWalk *ground;
} GullyKernel;

/* Starts with the built-in rules and kernels. */
GullyRegistry *gully_registry_create(GullyError *error);
void gully_registry_destroy(GullyRegistry *registry);
/* The entry is not copied. A name that is taken is an error. */
bool gully_registry_add_rule(GullyRegistry *registry, const GullyRule *rule, GullyError *error);
bool gully_registry_add_kernel(GullyRegistry *registry, const GullyKernel *kernel,
                               GullyError *error);

/* NULL past the last. Here and below, a NULL registry means the built-in entries. */
const GullyRule *gully_rule_at(const GullyRegistry *registry, size_t index);
const GullyKernel *gully_kernel_at(const GullyRegistry *registry, size_t index);
/* An unknown name gives an error that lists the known ones. */
const GullyRule *gully_rule_find(const GullyRegistry *registry, const char *name,
                                 GullyError *error);
const GullyKernel *gully_kernel_find(const GullyRegistry *registry, const char *name,
                                     GullyError *error);

GULLY_END_C
#endif
