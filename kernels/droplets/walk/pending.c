#include "kernels/droplets/shared/change.h"
#include "kernels/droplets/walk/walkers.h"

bool gully_pending_init(GullyPending *pending, uint32_t vertex_count, GullyError *error) {
    *pending = (GullyPending){
        .volumes = gully_allocate(vertex_count, sizeof *pending->volumes, error),
        .listed = gully_allocate(vertex_count, sizeof *pending->listed, error),
        .vertices = gully_allocate((size_t)vertex_count + 1, sizeof *pending->vertices, error),
    };
    return pending->volumes && pending->listed && pending->vertices;
}

enum { ROW = 64 };

typedef struct Gathered {
    float heights[ROW], volumes[ROW], areas[ROW], floors[ROW], protect[ROW];
    float of_cuts[ROW], of_deposits[ROW];
} Gathered;

static void gather(GullyPending *pending, const GullyGuard *guard, const uint32_t *vertices,
                   int32_t count, Gathered *row, GullyLedger *ledger) {
    for (int32_t k = 0; k < count; k++) {
        const uint32_t vertex = vertices[k];
        row->heights[k] = guard->heights[vertex];
        row->volumes[k] = pending->volumes[vertex];
        pending->volumes[vertex] = 0, pending->listed[vertex] = 0;
        row->areas[k] = (float)gully_surface_area(guard->surface, vertex);
        if (guard->protect) row->protect[k] = guard->protect[vertex];
        if (!guard->floors) continue;
        if (isnan(row->heights[k])) gully_book_shortfall(ledger, (double)-row->volumes[k], 0);
        if (gully_guard_holds(guard, vertex)) gully_guard_loosen(guard, vertex);
        row->floors[k] = guard->floors[vertex];
    }
}

void gully_pending_apply(GullyPending *pending, const GullyGuard *guard, GullyIsa isa,
                         GullyPending *changed, GullyLedger *ledger) {
    static GullyChangeRow *const change_row[] = GULLY_LANES_TABLE(gully_change_row);
    static const float nothing[ROW];
    if (pending->count == 0) return;
    Gathered gathered = {0};
    const GullyRow row = {gathered.heights,
                          gathered.volumes,
                          nothing,
                          gathered.areas,
                          guard->floors ? gathered.floors : NULL,
                          guard->protect ? gathered.protect : NULL,
                          NULL};
    for (uint32_t first = 0; first < pending->count; first += ROW) {
        const uint32_t *vertices = pending->vertices + first;
        const int32_t count =
            pending->count - first < ROW ? (int32_t)(pending->count - first) : ROW;
        gather(pending, guard, vertices, count, &gathered, ledger);
        change_row[isa](guard, &row, count,
                        (GullyShortfall){gathered.of_cuts, gathered.of_deposits});
        for (int32_t k = 0; k < count; k++) {
            float *height = &guard->heights[vertices[k]];
            if (changed && islessgreater(*height, gathered.heights[k]))
                gully_pending_list(changed, vertices[k]);
            *height = gathered.heights[k];
        }
    }
    for (uint32_t k = 0; k < ROW && k < pending->count; k++)
        gully_book_shortfall(ledger, (double)gathered.of_cuts[k], (double)gathered.of_deposits[k]);
    pending->count = 0;
}

void gully_pending_clear(GullyPending *pending) {
    for (uint32_t k = 0; k < pending->count; k++) pending->listed[pending->vertices[k]] = false;
    pending->count = 0;
}

void gully_pending_release(GullyPending *pending) {
    gully_free(pending->volumes);
    gully_free(pending->listed);
    gully_free(pending->vertices);
}
