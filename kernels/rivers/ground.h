/* The state that rivers work on, on one surface. */
#ifndef KERNELS_RIVERS_GROUND_H
#define KERNELS_RIVERS_GROUND_H

#include "core/hydrology/router.h"
#include "kernels/controls.h"
#include "kernels/ledger.h"

typedef struct GullyGround {
    const GullyGraph *graph;
    GullyRouter *router;
    float *heights; /* the sea is level */
    float *flow, *water, *spare;
    float *const *controls; /* by GullyControl; borrowed, like `loose` */
    float *loose;
    float shore; /* the lowest height that is above the sea */
    GullyLedger *ledger;
} GullyGround;

/* Release it even if this fails. */
bool gully_ground_init(GullyGround *ground, const GullyGraph *graph, GullyError *error);
/* Takes the heights in `sea`, and finds what is land. */
bool gully_ground_survey(GullyGround *ground, const GullySea *sea, GullyVoids voids,
                         GullyError *error);
void gully_ground_release(GullyGround *ground);

/* Adopts `after` as the ground's heights, and books it as transport or as reshaping. */
void gully_ground_transport(GullyGround *ground, const float *after);
void gully_ground_reshape(GullyGround *ground, const float *after);

#endif
