#include "core/surface/graph.h"
#include "core/base/share.h"
#include "core/surface/atlas.h"
#include <gully/mesh.h>

/* A sweep of fewer takes under a millisecond. Threads would save little of that, and on a busy
 * machine each barrier can cost a whole time slice. */
enum { THREADED_VERTICES = 400000 };

static bool is_interior(const GullyGraph *graph, uint32_t vertex) {
    const GullySurface *surface = graph->surface;
    if (graph->regular_count == 0) return false;
    const uint32_t columns = (uint32_t)surface->columns, rows = (uint32_t)surface->rows;
    const uint32_t i = surface->atlas ? vertex & (columns - 1) : vertex % columns;
    const uint32_t j = surface->atlas ? vertex >> surface->level & (rows - 1) : vertex / columns;
    return i - 1 < columns - 2 && j - 1 < rows - 2;
}

static float closeness_of(const GullySurface *surface, GullyVec3 offset) {
    /* Two points of a mesh may all but coincide. */
    const double length = gully_length(offset), least = 1e-6 * surface->spacing;
    return (float)(surface->spacing / (length > least ? length : least));
}

static float portion_of(const GullyGraph *graph, uint32_t vertex) {
    const GullySurface *surface = graph->surface;
    uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
    const int32_t portions =
        surface->mesh ? gully_surface_neighbours(surface, vertex, neighbours) : graph->degree;
    return (float)(gully_surface_area(surface, vertex) /
                   (surface->spacing * surface->spacing * portions));
}

/* ---- Charts' interiors ---- */

static bool steps_touch(const int32_t (*steps)[2], int32_t degree, int32_t a, int32_t b) {
    for (int32_t k = 0; k < degree; k++)
        if (steps[a][0] + steps[k][0] == steps[b][0] && steps[a][1] + steps[k][1] == steps[b][1])
            return true;
    return false;
}

static void find_saddles(GullyGraph *graph, const int32_t (*steps)[2]) {
    uint32_t touching[GULLY_GRID_DEGREE] = {0};
    for (int32_t a = 0; a < graph->degree; a++)
        for (int32_t b = 0; b < graph->degree; b++)
            touching[a] |= (uint32_t)steps_touch(steps, graph->degree, a, b) << b;
    for (uint32_t set = 1; set < 1U << graph->degree; set++) {
        uint32_t reached = set & -set, before = 0;
        while (reached != before) {
            before = reached;
            for (int32_t k = 0; k < graph->degree; k++)
                if (reached >> k & 1) reached |= touching[k] & set;
        }
        graph->saddles[set] = reached != set;
    }
}

/* Table k holds the links of step k; those of the opposite step are read from their other end.
 * `x` has room for the positions of three rows. */
static void fill_sphere_rows(GullyGraph *graph, const int32_t (*steps)[2], int32_t top, int32_t end,
                             double *x) {
    const GullySurface *surface = graph->surface;
    const int32_t side = surface->columns;
    for (uint32_t v = (uint32_t)(top * side); v < (uint32_t)(end * side); v++)
        graph->portion_table[v] = portion_of(graph, v);
    double *y = x + 3 * side, *z = y + 3 * side;
    for (int32_t j = top - 1; j < end; j++) {
        const int32_t ahead = (j + 1) % 3 * side;
        if (j + 1 < side)
            gully_surface_positions(surface, (uint32_t)((j + 1) * side), (uint32_t)side, x + ahead,
                                    y + ahead, z + ahead);
        for (int32_t k = 0; j >= top && k < graph->degree / 2; k++) {
            const int32_t across = steps[k][0], row = j + steps[k][1];
            if (row >= side) continue;
            for (int32_t i = across < 0; i < side - (across > 0); i++) {
                const int32_t from = j % 3 * side + i, to = row % 3 * side + i + across;
                graph->closeness_tables[k][j * side + i] = closeness_of(
                    surface, gully_vec3(x[to] - x[from], y[to] - y[from], z[to] - z[from]));
            }
        }
    }
}

static bool fill_sphere_tables(GullyGraph *graph, const int32_t (*steps)[2], GullyError *error) {
    const int32_t side = graph->surface->columns, parts = gully_mini(graph->threads, side);
    const size_t room = (size_t)9 * (size_t)side;
    double *positions = gully_allocate((size_t)parts * room, sizeof *positions, error);
    if (!positions) return false;
#pragma omp parallel for num_threads(graph->threads)
    for (int32_t part = 0; part < parts; part++)
        fill_sphere_rows(graph, steps, side * part / parts, side * (part + 1) / parts,
                         positions + (size_t)part * room);
    gully_free(positions);
    return true;
}

static void fill_plane_tables(GullyGraph *graph, const int32_t (*steps)[2], int32_t rows) {
    const GullySurface *surface = graph->surface;
    for (int32_t j = 0; j < rows; j++) {
        const size_t first = (size_t)j * graph->span_length, end = first + graph->span_length;
        const float portion = portion_of(graph, (uint32_t)(j * surface->columns));
        for (size_t i = first; i < end; i++) graph->portion_table[i] = portion;
        for (int32_t k = 0; k < graph->degree / 2; k++) {
            const uint32_t other = (uint32_t)gully_clampi(j + steps[k][1], 0, rows - 1);
            const double width =
                (gully_row_width(surface, (uint32_t)j) + gully_row_width(surface, other)) / 2;
            const float closeness = closeness_of(
                surface, gully_vec3(steps[k][0] * width, steps[k][1] * surface->cell_y, 0));
            for (size_t i = first; i < end; i++) graph->closeness_tables[k][i] = closeness;
        }
    }
}

static bool build_tables(GullyGraph *graph, GullyError *error) {
    enum { SHORT_SPAN = 128 };
    const GullySurface *surface = graph->surface;
    const int32_t(*steps)[2], columns = surface->columns, rows = surface->rows;
    graph->degree = gully_grid_steps(surface->shape, &steps);
    if (columns < 3 || rows < 3) return true;
    const int32_t length = surface->row_widths ? gully_mini(columns - 2, SHORT_SPAN) : columns - 2;
    graph->span_length = (uint32_t)length;
    graph->spans_per_row = (uint32_t)((columns - 2 + length - 1) / length);
    graph->regular_count = (uint32_t)(surface->chart_count * (rows - 2)) * graph->spans_per_row;
    for (int32_t k = 0; k < graph->degree; k++) {
        graph->offsets[k] = (uint32_t)(steps[k][1] * columns + steps[k][0]);
        if (surface->atlas) graph->table_offsets[k] = graph->offsets[k];
        if (surface->row_widths) graph->table_offsets[k] = (uint32_t)(steps[k][1] * length);
    }
    find_saddles(graph, steps);

    const int32_t table_rows = surface->atlas || surface->row_widths ? rows : 1;
    const uint32_t size = (uint32_t)(table_rows * (surface->atlas ? columns : length));
    if (!(graph->portion_table = gully_allocate(size, sizeof(float), error))) return false;
    for (int32_t k = 0; k < graph->degree / 2; k++)
        if (!(graph->closeness_tables[k] = gully_allocate(size, sizeof(float), error)))
            return false;
    if (surface->atlas) return fill_sphere_tables(graph, steps, error);
    fill_plane_tables(graph, steps, table_rows);
    return true;
}

static void interior_span(const GullyGraph *graph, uint32_t first, int32_t count, GullySpan *span) {
    const uint32_t own = graph->row_widths
                             ? first / (uint32_t)graph->surface->columns * graph->span_length
                             : first & graph->table_mask;
    const int32_t half = graph->degree / 2;
    span->first = first;
    span->count = count;
    span->degree = graph->degree;
    span->vertex_count = graph->vertex_count;
    span->regular = true;
    span->offsets = graph->offsets;
    span->portions = (float)graph->degree;
    span->portion = graph->portion_table + own;
    for (int32_t k = 0; k < graph->degree; k++) {
        const uint32_t place = own + graph->table_offsets[k];
        span->closeness[k] =
            k < half ? graph->closeness_tables[k] + own : graph->closeness_tables[k - half] + place;
    }
}

/* ---- Seams, rims and meshes ---- */

static bool list_irregular(GullyGraph *graph, GullyError *error) {
    const GullySurface *surface = graph->surface;
    const uint32_t inner = graph->regular_count ? (uint32_t)surface->columns - 2 : 0;
    const uint32_t rows = (uint32_t)(surface->chart_count * (surface->rows - 2));
    const uint32_t count = graph->irregular_count = graph->vertex_count - rows * inner;
    if (!(graph->irregular = gully_allocate(count, sizeof *graph->irregular, error)) ||
        !(graph->link_starts = gully_allocate((size_t)count + 1, sizeof(size_t), error)) ||
        !(graph->irregular_portions = gully_allocate(count, sizeof(float), error)))
        return false;
    for (uint32_t n = 0, v = 0; n < count; n++, v++) {
        if (is_interior(graph, v)) v += inner;
        graph->irregular[n] = v;
    }
#pragma omp parallel for num_threads(graph->threads)
    for (uint32_t n = 0; n < count; n++) {
        uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
        const uint32_t v = graph->irregular[n];
        graph->irregular_portions[n] = portion_of(graph, v);
        graph->link_starts[n + 1] = (size_t)gully_surface_neighbours(surface, v, neighbours);
    }
    for (uint32_t n = 0; n < count; n++) graph->link_starts[n + 1] += graph->link_starts[n];
    return true;
}

static bool link_irregular(GullyGraph *graph, GullyError *error) {
    const GullySurface *surface = graph->surface;
    const size_t links = graph->link_starts[graph->irregular_count];
    if (!(graph->link_offsets = gully_allocate(links, sizeof(uint32_t), error)) ||
        !(graph->link_closeness = gully_allocate(links, sizeof(float), error)))
        return false;
#pragma omp parallel for num_threads(graph->threads)
    for (uint32_t n = 0; n < graph->irregular_count; n++) {
        uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
        const uint32_t v = graph->irregular[n];
        const int32_t degree = gully_surface_neighbours(surface, v, neighbours);
        for (int32_t k = 0; k < degree; k++) {
            const size_t link = graph->link_starts[n] + (size_t)k;
            const uint32_t other = neighbours[k];
            graph->link_offsets[link] = other - v;
            graph->link_closeness[link] =
                closeness_of(surface, gully_surface_offset(surface, v, other));
        }
    }
    return true;
}

static uint32_t irregular_index(const GullyGraph *graph, uint32_t vertex) {
    if (graph->regular_count == 0) return vertex;
    uint32_t low = 0;
    for (uint32_t count = graph->irregular_count; count > 1; count -= count / 2)
        if (graph->irregular[low + count / 2] <= vertex) low += count / 2;
    return low;
}

static void irregular_span(const GullyGraph *graph, uint32_t index, GullySpan *span) {
    const size_t start = graph->link_starts[index];
    span->first = graph->irregular[index];
    span->count = 1;
    span->degree = (int32_t)(graph->link_starts[index + 1] - start);
    span->vertex_count = graph->vertex_count;
    span->regular = false;
    span->offsets = graph->link_offsets + start;
    span->portions = (float)(graph->surface->mesh ? span->degree : graph->degree);
    span->portion = graph->irregular_portions + index;
    for (int32_t k = 0; k < span->degree; k++) {
        span->closeness[k] = graph->link_closeness + start + k;
    }
}

/* ---- The graph ---- */

static void find_areas(GullyGraph *graph) {
    static const float whole_cell = 1;
    const GullySurface *surface = graph->surface;
    graph->areas = &whole_cell;
    graph->area_scale = 1;
    graph->row_widths = surface->row_widths;
    if (surface->row_widths)
        graph->area_scale = (float)(surface->cell_y / (surface->spacing * surface->spacing));
    if (surface->shape == GULLY_PLANE) return;
    graph->areas = surface->mesh ? surface->mesh->areas : surface->chart_areas;
    graph->area_scale = (float)(1 / (surface->spacing * surface->spacing));
    graph->table_mask = surface->mesh ? UINT32_MAX : (1U << 2 * surface->level) - 1;
    graph->table_end = surface->vertex_count - (surface->mesh ? 0 : 2);
}

GullyGraph *gully_graph_create(const GullySurface *surface, const GullyRun *run,
                               GullyError *error) {
    GullyGraph *graph = gully_allocate(1, sizeof *graph, error);
    if (!graph) return NULL;
    graph->surface = surface;
    graph->vertex_count = surface->vertex_count;
    graph->threads = surface->vertex_count < THREADED_VERTICES ? 1 : gully_run_threads(run);
    graph->isa = gully_run_isa(run);
    graph->spans_per_row = 1;
    find_areas(graph);
    if ((surface->mesh || build_tables(graph, error)) && list_irregular(graph, error) &&
        link_irregular(graph, error))
        return graph;
    gully_graph_destroy(graph);
    return NULL;
}

void gully_graph_destroy(GullyGraph *graph) {
    if (!graph) return;
    for (size_t k = 0; k < GULLY_COUNT(graph->closeness_tables); k++)
        gully_free(graph->closeness_tables[k]);
    void *blocks[] = {graph->portion_table,
                      graph->irregular,
                      graph->link_starts,
                      graph->link_offsets,
                      graph->irregular_portions,
                      graph->link_closeness,
                      graph};
    for (size_t k = 0; k < GULLY_COUNT(blocks); k++) gully_free(blocks[k]);
}

void gully_graph_span(const GullyGraph *graph, uint32_t index, GullySpan *span) {
    if (index >= graph->regular_count) {
        irregular_span(graph, index - graph->regular_count, span);
        return;
    }
    const GullySurface *surface = graph->surface;
    const uint32_t inner_row = index / graph->spans_per_row;
    const uint32_t row = inner_row + 2 * (inner_row / (uint32_t)(surface->rows - 2)) + 1;
    const uint32_t column = index % graph->spans_per_row * graph->span_length + 1;
    const int32_t count =
        gully_mini((int32_t)graph->span_length, surface->columns - 1 - (int32_t)column);
    interior_span(graph, row * (uint32_t)surface->columns + column, count, span);
}

void gully_graph_vertex(const GullyGraph *graph, uint32_t vertex, GullySpan *span) {
    if (is_interior(graph, vertex))
        interior_span(graph, vertex, 1, span);
    else
        irregular_span(graph, irregular_index(graph, vertex), span);
}

int32_t gully_graph_offsets(const GullyGraph *graph, uint32_t vertex, const uint32_t **offsets) {
    if (is_interior(graph, vertex)) {
        *offsets = graph->offsets;
        return graph->degree;
    }
    const size_t *starts = graph->link_starts + irregular_index(graph, vertex);
    *offsets = graph->link_offsets + starts[0];
    return (int32_t)(starts[1] - starts[0]);
}

float gully_graph_closeness(const GullyGraph *graph, uint32_t from, uint32_t to) {
    GullySpan span;
    gully_graph_vertex(graph, from, &span);
    for (int32_t k = 0; k < span.degree; k++)
        if (from + span.offsets[k] == to) return span.closeness[k][0];
    return from == to
               ? 0
               : closeness_of(graph->surface, gully_surface_offset(graph->surface, from, to));
}

typedef struct Sweep {
    const GullyGraph *graph;
    GullySpanVisit *visit;
    const void *job;
    uint32_t pieces;
} Sweep;

/* A piece takes its share of both kinds of span, which then lie close together. */
static void sweep_piece(uint32_t piece, void *untyped) {
    const Sweep *sweep = untyped;
    const GullyGraph *graph = sweep->graph;
    for (int32_t irregular = 0; irregular < 2; irregular++) {
        const uint64_t count = irregular ? graph->irregular_count : graph->regular_count;
        const uint32_t first = irregular ? graph->regular_count : 0;
        const uint32_t end = (uint32_t)(count * (piece + 1) / sweep->pieces);
        for (uint32_t n = (uint32_t)(count * piece / sweep->pieces); n < end; n++) {
            GullySpan span;
            gully_graph_span(graph, first + n, &span);
            sweep->visit(&span, sweep->job);
        }
    }
}

void gully_graph_sweep(const GullyGraph *graph, GullySpanVisit *visit, const void *job) {
    enum { VERTICES_A_PIECE = 1 << 14 };
    Sweep sweep = {graph, visit, job, graph->vertex_count / VERTICES_A_PIECE + 1};
    gully_share_out(graph->threads, sweep.pieces, sweep_piece, &sweep);
}

void gully_graph_blur(const GullyGraph *graph, const float *values, float *out) {
    static GullySpanVisit *const blurs[] = GULLY_LANES_TABLE(gully_blur_span);
    gully_graph_sweep(graph, blurs[graph->isa], &(GullyBlurJob){values, out});
}

void gully_graph_smooth(const GullyGraph *graph, float *values, int32_t passes, float *scratch) {
    for (int32_t pass = 0; pass < passes; pass += 2) {
        gully_graph_blur(graph, values, scratch);
        gully_graph_blur(graph, scratch, values);
    }
}
