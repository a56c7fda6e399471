/* A surface's neighbours in a form that is quick to sweep.
 *
 * A span is a run of vertices whose neighbours lie at the same index offsets: all or part of a row
 * of a chart's interior, or one vertex of a seam, rim or mesh. A loop over spans therefore serves
 * every surface, and fills SIMD lanes wherever the grid is regular. Lengths are in units of the
 * surface's spacing, and areas in its square. */
#ifndef CORE_SURFACE_GRAPH_H
#define CORE_SURFACE_GRAPH_H

#include <gully/dispatch.h>
#include <gully/surface.h>

enum { GULLY_GRID_DEGREE = 8 };

typedef struct GullySpan {
    uint32_t first, vertex_count; /* the second is the whole surface's */
    int32_t count, degree;
    bool regular;            /* inside a chart, with the neighbours in order round each vertex */
    const uint32_t *offsets; /* neighbour k of v is v + offsets[k], modulo 2^32 */
    /* A vertex's area is `portions` times its `portion`. */
    float portions;
    /* These point to `count` values each. */
    const float *portion;
    const float *closeness[GULLY_MAX_NEIGHBOURS]; /* 1 / distance */
} GullySpan;

typedef struct GullyGraph {
    const GullySurface *surface;
    uint32_t vertex_count;
    int32_t threads;
    GullyIsa isa;

    /* The surface's own table of areas, or of row widths, and how to read it. */
    const float *areas;
    const double *row_widths;
    float area_scale;
    uint32_t table_mask, table_end;

    /* Charts' interiors. The tables cover one chart of a sphere, or one span of a plane. If rows
     * differ in width, they cover one span of each row, and spans are short to keep them small. */
    int32_t degree;
    uint32_t offsets[GULLY_GRID_DEGREE];
    uint32_t table_offsets[GULLY_GRID_DEGREE]; /* from a vertex's entry to its neighbours' */
    uint32_t regular_count, spans_per_row, span_length;
    float *portion_table, *closeness_tables[GULLY_GRID_DEGREE / 2];
    /* By set of lower neighbours: whether they form separate groups. */
    bool saddles[1 << GULLY_GRID_DEGREE];

    /* Every other vertex, in rising order, with its links from link_starts[n] on. */
    uint32_t irregular_count;
    uint32_t *irregular;
    size_t *link_starts;
    uint32_t *link_offsets;
    float *irregular_portions, *link_closeness;
} GullyGraph;

/* The surface must outlive the graph. */
GullyGraph *gully_graph_create(const GullySurface *surface, const GullyRun *run, GullyError *error);
void gully_graph_destroy(GullyGraph *graph);

static inline uint32_t gully_graph_span_count(const GullyGraph *graph) {
    return graph->regular_count + graph->irregular_count;
}
void gully_graph_span(const GullyGraph *graph, uint32_t index, GullySpan *span);
/* The span of this vertex alone. */
void gully_graph_vertex(const GullyGraph *graph, uint32_t vertex, GullySpan *span);
/* Just its offsets, which is quicker. Returns how many. */
int32_t gully_graph_offsets(const GullyGraph *graph, uint32_t vertex, const uint32_t **offsets);
/* A vertex's area. */
static inline float gully_graph_area(const GullyGraph *graph, uint32_t vertex) {
    if (graph->row_widths)
        return (float)graph->row_widths[vertex / (uint32_t)graph->surface->columns] *
               graph->area_scale;
    const uint32_t place = vertex < graph->table_end ? vertex & graph->table_mask : 0;
    return graph->areas[place] * graph->area_scale;
}
/* 1 / distance between two vertices; 0 from a vertex to itself. */
float gully_graph_closeness(const GullyGraph *graph, uint32_t from, uint32_t to);

/* Visits every span once, on several threads, so a visit may write only to its own vertices. */
typedef void GullySpanVisit(const GullySpan *span, const void *job);
void gully_graph_sweep(const GullyGraph *graph, GullySpanVisit *visit, const void *job);

/* Averages each vertex with its neighbours, as a blur of variance GULLY_BLUR_VARIANCE along each
 * axis. Voids stay, and do not spread. `values` must be from gully_allocate. */
#define GULLY_BLUR_VARIANCE 0.5
void gully_graph_blur(const GullyGraph *graph, const float *values, float *out);
/* An even number of those blurs, in place. */
void gully_graph_smooth(const GullyGraph *graph, float *values, int32_t passes, float *scratch);

typedef struct GullyBlurJob {
    const float *values;
    float *out;
} GullyBlurJob;

GULLY_LANES_DECLARE(GullySpanVisit, gully_blur_span);

#endif
