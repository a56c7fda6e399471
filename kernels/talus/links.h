/* What talus needs to know of the links round each vertex, beyond their lengths. */
#ifndef KERNELS_TALUS_LINKS_H
#define KERNELS_TALUS_LINKS_H

#include "core/surface/graph.h"

/* A link and the next one round its vertex span a facet. The cosine is that of the angle between
 * them, or this where they span none, as at a rim. */
#define GULLY_NO_FACET 2.0F
/* The cosine of 120 degrees. No facet is then more than twice as steep as its steeper link. */
#define GULLY_WIDEST_FACET (-0.5)

/* A link's weight is the volume that a metre of drop sends along it. It is the same at both ends,
 * and a vertex's weights add up to no more than its area. */
typedef struct GullyLinks {
    const GullyGraph *graph;
    /* First the graph's irregular links. Then, for charts' interiors, `width` values for each link
     * of each row of the graph's tables. */
    float *cosines, *weights;
    uint32_t width;
    uint8_t *successors; /* of the irregular links */
} GullyLinks;

/* The links of a span's first vertex. Link k is at k * stride, and on a sphere the next vertices'
 * follow it; along a plane's row all are alike. */
typedef struct GullySpanLinks {
    float *cosines, *weights;
    size_t stride;
    uint8_t *successors; /* NULL if the links are in order */
} GullySpanLinks;

/* Release them even if this fails. */
bool gully_links_init(GullyLinks *links, const GullyGraph *graph, GullyError *error);
void gully_links_release(GullyLinks *links);

static inline GullySpanLinks gully_span_links(const GullyLinks *links, const GullySpan *span) {
    const GullyGraph *graph = links->graph;
    if (!span->regular) {
        const ptrdiff_t first = span->offsets - graph->link_offsets;
        return (GullySpanLinks){links->cosines + first, links->weights + first, 1,
                                links->successors + first};
    }
    const uint32_t place = (uint32_t)(span->portion - graph->portion_table), width = links->width;
    const size_t row = place / (width > 1 ? width : graph->span_length);
    const size_t first = graph->link_starts[graph->irregular_count] +
                         row * width * (size_t)span->degree + place % width;
    return (GullySpanLinks){links->cosines + first, links->weights + first, width, NULL};
}

#endif
