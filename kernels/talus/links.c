#include "kernels/talus/links.h"

/* The closeness of neighbour k to the next, which is a link of the grid too. */
static const float *far_side(const GullyGraph *graph, const GullySpan *span, int32_t k) {
    const int32_t half = span->degree / 2;
    /* Round a hexagon, side k runs along step k + 2. Round a square, two sides share a step. */
    const int32_t step = (k + 2 + (span->degree == GULLY_GRID_DEGREE && k % 2)) % span->degree;
    const int32_t from = step < half ? k : (k + 1) % span->degree;
    const uint32_t own = (uint32_t)(span->portion - graph->portion_table);
    return graph->closeness_tables[step % half] + (uint32_t)(own + graph->table_offsets[from]);
}

static void find_regular_facets(const GullyGraph *graph, const GullySpan *span, int32_t count,
                                GullySpanLinks links) {
    for (int32_t k = 0; k < span->degree; k++) {
        const float *a = span->closeness[k], *b = span->closeness[(k + 1) % span->degree];
        const float *far = far_side(graph, span, k);
        float *cosines = links.cosines + (size_t)k * links.stride;
        for (int32_t i = 0; i < count; i++)
            cosines[i] = (a[i] / b[i] + b[i] / a[i] - a[i] * b[i] / (far[i] * far[i])) / 2;
    }
}

/* A link's successor is the nearest one anticlockwise. Ground between two that are all but in line
 * cannot be told from their slopes. */
static void find_irregular_facets(const GullySurface *surface, const GullySpan *span,
                                  GullySpanLinks links) {
    const double narrowest_sine = 0.01;
    const GullyVec3 up = gully_surface_up(surface, gully_surface_position(surface, span->first));
    GullyVec3 ways[GULLY_MAX_NEIGHBOURS];
    for (int32_t k = 0; k < span->degree; k++)
        ways[k] =
            gully_unit(gully_surface_offset(surface, span->first, span->first + span->offsets[k]));
    for (int32_t k = 0; k < span->degree; k++) {
        const GullyVec3 left = gully_cross(up, ways[k]);
        double nearest = GULLY_WIDEST_FACET;
        links.cosines[k] = GULLY_NO_FACET;
        links.successors[k] = (uint8_t)k;
        for (int32_t other = 0; other < span->degree; other++) {
            const double cosine = gully_dot(ways[k], ways[other]);
            if (!(cosine > nearest && gully_dot(left, ways[other]) > narrowest_sine)) continue;
            nearest = cosine;
            links.cosines[k] = (float)cosine;
            links.successors[k] = (uint8_t)other;
        }
    }
}

/* Whether no earlier span shares this one's place in the tables. */
static bool is_first_of_its_kind(const GullyGraph *graph, const GullySpan *span) {
    const GullySurface *surface = graph->surface;
    const uint32_t columns = (uint32_t)surface->columns;
    if (!span->regular) return true;
    if (surface->atlas) return span->first < columns * columns;
    return span->first % columns == 1 && (graph->row_widths || span->first / columns == 1);
}

static int32_t distinct_vertices(const GullySpan *span, GullySpanLinks links) {
    return links.stride > 1 ? span->count : 1;
}

/* Scree drifts straight down any plane if each link is weighted by the tangents of the facets
 * beside it, over its length squared. A right angle would leave the other links nothing, so it
 * counts as a little less. A mesh has many such angles, and does better without the tangents; there
 * a very short link would leave the others nothing. */
static float facet_weight(const GullySurface *surface, float area, float cosine, float closeness) {
    const float least_cosine = 0.05F, bounded = gully_maxf(cosine, least_cosine);
    if (surface->mesh) return gully_minf(closeness * closeness, 4 / area);
    const float tangent = cosine == GULLY_NO_FACET ? 1 : sqrtf(1 - bounded * bounded) / bounded;
    return tangent * closeness * closeness;
}

/* Shares out each vertex's area among its links. */
static void propose_weights(const GullySurface *surface, const GullySpan *span,
                            GullySpanLinks links) {
    for (int32_t i = 0; i < distinct_vertices(span, links); i++) {
        const float area = span->portion[i] * span->portions;
        float weights[GULLY_MAX_NEIGHBOURS], sum = 0;
        for (int32_t k = 0; k < span->degree; k++) weights[k] = 0;
        for (int32_t k = 0; k < span->degree; k++) {
            const float cosine = links.cosines[(size_t)k * links.stride + (size_t)i];
            const int32_t next = span->regular ? (k + 1) % span->degree : links.successors[k];
            weights[k] += facet_weight(surface, area, cosine, span->closeness[k][i]);
            weights[next] += facet_weight(surface, area, cosine, span->closeness[next][i]);
        }
        for (int32_t k = 0; k < span->degree; k++) sum += weights[k];
        const float scale = area / sum;
        for (int32_t k = 0; k < span->degree; k++)
            links.weights[(size_t)k * links.stride + (size_t)i] = weights[k] * scale;
    }
}

static void measure_span(const GullySpan *span, const void *job) {
    const GullyLinks *proposals = job;
    const GullyGraph *graph = proposals->graph;
    if (!is_first_of_its_kind(graph, span)) return;
    const GullySpanLinks links = gully_span_links(proposals, span);
    if (span->regular)
        find_regular_facets(graph, span, distinct_vertices(span, links), links);
    else
        find_irregular_facets(graph->surface, span, links);
    propose_weights(graph->surface, span, links);
}

/* What the far end of link k proposes for it, at vertex i of the span and maybe the next ones. */
static const float *far_proposals(const GullyLinks *proposals, const GullySpan *span, int32_t k,
                                  int32_t i, int32_t *count) {
    const uint32_t columns = (uint32_t)proposals->graph->surface->columns;
    GullySpan far;
    gully_graph_vertex(proposals->graph, span->first + (uint32_t)i + span->offsets[k], &far);
    const GullySpanLinks links = gully_span_links(proposals, &far);
    int32_t back = 0;
    while (far.offsets[back] != -span->offsets[k]) back++;
    *count = far.regular ? (int32_t)(columns - 1 - far.first % columns) : 1;
    return links.weights + (size_t)back * links.stride;
}

typedef struct Agreement {
    const GullyLinks *proposals, *agreed;
} Agreement;

/* A link takes the smaller of its ends' proposals. */
static void agree_on_span(const GullySpan *span, const void *job) {
    const Agreement *agreement = job;
    if (!is_first_of_its_kind(agreement->agreed->graph, span)) return;
    const GullySpanLinks own = gully_span_links(agreement->proposals, span);
    float *agreed = gully_span_links(agreement->agreed, span).weights;
    const int32_t count = distinct_vertices(span, own);
    for (int32_t k = 0; k < span->degree; k++)
        for (int32_t i = 0, run; i < count;) {
            const float *far = far_proposals(agreement->proposals, span, k, i, &run);
            for (const int32_t end = gully_mini(i + run, count); i < end; i++) {
                const size_t place = (size_t)k * own.stride + (size_t)i;
                agreed[place] = gully_minf(own.weights[place], *far++);
            }
        }
}

bool gully_links_init(GullyLinks *links, const GullyGraph *graph, GullyError *error) {
    const GullySurface *surface = graph->surface;
    const uint32_t width = surface->atlas ? (uint32_t)surface->columns : 1;
    const size_t irregular = graph->link_starts[graph->irregular_count];
    const size_t count = irregular + (size_t)surface->rows * width * (size_t)graph->degree;
    *links = (GullyLinks){.graph = graph, .width = width};
    if (!(links->cosines = gully_allocate(count, sizeof(float), error)) ||
        !(links->weights = gully_allocate(count, sizeof(float), error)) ||
        !(links->successors = gully_allocate(irregular, 1, error)))
        return false;
    GullyLinks proposals = *links;
    if (!(proposals.weights = gully_allocate(count, sizeof(float), error))) return false;
    gully_graph_sweep(graph, measure_span, &proposals);
    gully_graph_sweep(graph, agree_on_span, &(Agreement){&proposals, links});
    gully_free(proposals.weights);
    return true;
}

void gully_links_release(GullyLinks *links) {
    gully_free(links->cosines);
    gully_free(links->weights);
    gully_free(links->successors);
}
