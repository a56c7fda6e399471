/* Rock that weathers, and the scree that slides from it. */
#ifndef KERNELS_TALUS_SCREE_H
#define KERNELS_TALUS_SCREE_H

#include "kernels/talus/links.h"

enum { GULLY_SCREE_BLOCK = 64, GULLY_STAGES_AT_ONCE = 12 };

typedef struct GullyScree {
    const GullyLinks *links;
    float repose;          /* metres a cell */
    const float *softness; /* scales the retreat, and divides the slope at which rock stands */
    float *freedom;        /* scales the drops to and from a vertex; both may be NULL */

    float *rock, *scree; /* the height of the first, and the thickness of the second */
    /* The surface that slopes are measured on, in this pass and in the next. */
    float *surface, *next_surface;
    /* In this pass, a vertex sends down each link its mobility times the link's weight and drop. */
    float *mobility;
    /* By block of vertices: the last stage at which anything happened there. */
    int32_t *stamps;
} GullyScree;

/* A pass has two stages. In the even one each vertex weathers and sheds scree, and in the odd one
 * it takes in what its neighbours shed. Each reads what the one before left at the neighbours.
 *
 * Ground at rest is passed over. For that to change no bit, neither the retreat nor the later share
 * may grow from pass to pass. */
typedef struct GullyScreeStage {
    GullyScree ground;
    int32_t index;
    float retreat; /* cells */
    float most_mobility;
    /* The surface takes the first share of a change in the scree at once, and the second share of
     * what is left in each later pass. */
    float prompt_share, later_share;
} GullyScreeStage;

/* Only the scalar build takes irregular spans. */
typedef void GullyScreeVisit(const GullySpan *span, const GullyScreeStage *stage);
GULLY_LANES_DECLARE(GullyScreeVisit, gully_scree_span);

/* Runs up to GULLY_STAGES_AT_ONCE stages, one after another, on the whole surface. */
void gully_scree_run(const GullyScreeStage *stages, int32_t count);

#endif
