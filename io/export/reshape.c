/* The steps that change a terrain on its way out. */
#include "io/export/job.h"
#include "io/terrain/import.h"
#include "io/terrain/write.h"
#include <gully/refine.h>
#include <stdlib.h>

static bool replace(GullyExportJob *job, GullyTerrain *terrain) {
    if (!terrain) return false;
    gully_terrain_destroy(job->owned);
    job->terrain = job->owned = terrain;
    return true;
}

/* When planning, stands for a new terrain on this plane, with room to work on one layer. */
static bool outline(GullyExportJob *job, GullySurface *plane) {
    GullyTerrain *terrain = plane ? gully_allocate(1, sizeof *terrain, job->error) : NULL;
    if (!terrain) {
        gully_surface_destroy(plane);
        return false;
    }
    terrain->surface = plane;
    const double layer_bytes = (double)plane->vertex_count * sizeof(float);
    gully_export_count_memory(job, layer_bytes * (job->source->layer_count + 1));
    job->owned_bytes = layer_bytes * job->source->layer_count;
    return replace(job, terrain);
}

/* A plane with the cells and border of the job's. */
static GullySurface *like(const GullyExportJob *job, int32_t columns, int32_t rows) {
    const GullySurface *from = job->terrain->surface;
    GullySurface *plane =
        gully_surface_plane(columns, rows, from->cell_x, from->cell_y, job->error);
    if (plane) plane->border = from->border;
    return plane;
}

static bool own(GullyExportJob *job) {
    const GullySurface *plane = job->terrain->surface;
    return job->owned ||
           (job->planning ? outline(job, like(job, plane->columns, plane->rows))
                          : replace(job, gully_terrain_clone(job->terrain, job->error)));
}

bool gully_export_resize(GullyExportJob *job, int32_t columns, int32_t rows) {
    const GullySurface *from = job->terrain->surface;
    if (from->shape == GULLY_PLANE && from->columns == columns && from->rows == rows) return true;
    double cells[2];
    gully_view_cells(from, &(GullyView){.width = columns, .height = rows}, cells);
    GullySurface *plane = gully_surface_plane(columns, rows, cells[0], cells[1], job->error);
    if (plane) plane->border = from->border;
    if (job->planning) return outline(job, plane);
    return replace(job, gully_terrain_resample(job->terrain, plane, job->run, job->error));
}

/* The map's origin takes the planet's place, so that pieces of it know where they lie. */
static bool unwrap_planet(GullyExportJob *job, const GullyView *view) {
    if (job->planning) return gully_export_resize(job, view->width, view->height);
    GullyLabel placed = {.columns = view->width, .rows = view->height};
    gully_origin_place(job->terrain, &placed);
    if (!gully_export_resize(job, view->width, view->height)) return false;
    gully_note(job->notes, "the planet was unwrapped to a %dx%d equirectangular map", view->width,
               view->height);
    gully_free(job->owned->origin);
    job->owned->origin = NULL;
    job->owned->origin_size = 0;
    GullyOrigin *origin = gully_origin_require(job->owned, job->error);
    if (origin) origin->source.place = placed.place;
    return origin != NULL;
}

bool gully_export_flatten(GullyExportJob *job, int32_t width) {
    if (job->terrain->surface->shape == GULLY_PLANE) return true;
    const GullyView view = gully_output_view(job->terrain, &(GullyOutput){.width = width});
    return job->terrain->surface->radius > 0 ? unwrap_planet(job, &view)
                                             : gully_export_resize(job, view.width, view.height);
}

bool gully_parse_crop(const char *text, GullyWindow *window, GullyError *error) {
    int32_t *const parts[] = {&window->column, &window->row, &window->columns, &window->rows};
    const char *cursor = text;
    for (size_t k = 0; k < GULLY_COUNT(parts); k++) {
        char *end;
        const long value = strtol(cursor, &end, 10);
        /* A refined map is far larger than any part of it that can be held. */
        if (end == cursor || value < 0 ||
            value > (k < 2 ? GULLY_MAX_REFINED_SIDE : GULLY_MAX_SIDE) ||
            *end != (k + 1 < GULLY_COUNT(parts) ? ',' : '\0'))
            return GULLY_FAIL(
                error, GULLY_INVALID,
                "--crop takes COLUMN,ROW,WIDTH,HEIGHT in pixels from the top left, not '%s'", text);
        *parts[k] = (int32_t)value;
        cursor = end + 1;
    }
    return true;
}

GullyTerrain *gully_export_cut(const GullyTerrain *terrain, GullyWindow window, GullyError *error) {
    const GullySurface *plane = terrain->surface;
    GullyTerrain *part =
        gully_terrain_crop(terrain, window.column, window.row, window.columns, window.rows, error);
    if (part)
        gully_terrain_move_origin(part, window.column * plane->cell_x,
                                  (plane->rows - window.row - window.rows) * plane->cell_y);
    return part;
}

bool gully_export_set_cells(GullyExportJob *job, double cell_x, double cell_y) {
    const GullySurface *from = job->terrain->surface;
    if (from->cell_x == cell_x && from->cell_y == cell_y) return true;
    if (!own(job)) return false;
    from = job->terrain->surface;
    GullySurface *plane =
        gully_surface_plane(from->columns, from->rows, cell_x, cell_y, job->error);
    if (!plane) return false;
    plane->border = from->border;
    gully_terrain_scale_origin(job->owned, cell_x / from->cell_x, cell_y / from->cell_y);
    gully_surface_destroy(job->owned->surface);
    job->owned->surface = plane;
    return true;
}

static bool cut_job(GullyExportJob *job, GullyWindow window) {
    const GullySurface *from = job->terrain->surface;
    const bool inside = window.columns > 1 && window.column + window.columns <= from->columns &&
                        window.rows > 1 && window.row + window.rows <= from->rows;
    /* A window that does not fit is refused by the crop itself, before it reads any value. */
    if (!job->planning || !inside)
        return replace(job, gully_export_cut(job->terrain, window, job->error));
    GullySurface *plane = like(job, window.columns, window.rows);
    if (plane && plane->border == GULLY_BORDER_WRAP) plane->border = GULLY_BORDER_OPEN;
    return outline(job, plane);
}

bool gully_export_crop(GullyExportJob *job) {
    const bool round = job->terrain->surface->radius > 0;
    GullyWindow window;
    if (!gully_parse_crop(job->settings.crop, &window, job->error) || !gully_export_flatten(job, 0))
        return false;
    const double latitude =
        90 - 180 * (window.row + 0.5 * window.rows) / job->terrain->surface->rows;
    const double cell = job->terrain->surface->cell_y;
    /* A piece of a planet gets its cells' true width at its middle latitude. */
    return cut_job(job, window) &&
           (!round || gully_export_set_cells(job, cell * gully_direction(latitude, 0).x, cell));
}

bool gully_export_extend(GullyExportJob *job, int32_t columns, int32_t rows) {
    const GullySurface *from = job->terrain->surface;
    if (from->columns == columns && from->rows == rows) return true;
    if (job->planning) return outline(job, like(job, columns, rows));
    const double south = (from->rows - rows) * from->cell_y;
    if (!replace(job, gully_terrain_extend(job->terrain, columns, rows, job->error))) return false;
    gully_terrain_move_origin(job->owned, 0, south);
    return true;
}

bool gully_export_fill_voids(GullyExportJob *job) {
    if (job->planning) return true;
    const uint32_t voids = gully_summarise(job->terrain->surface, job->terrain->heights).voids;
    if (voids == 0) return true;
    if (!own(job)) return false;
    gully_note(job->notes,
               "%u voids were filled from the ground round them, as a heightmap has no holes",
               voids);
    for (int32_t k = 0; k < job->owned->layer_count; k++) {
        const GullyLayer *layer = &job->owned->layers[k];
        if ((k == 0 || gully_is_mask(layer->name)) &&
            !gully_fill_voids(job->owned->surface, layer->values, job->error))
            return false;
    }
    return true;
}
