#include "io/terrain/reproject.h"
#include "io/raster/crs.h"
#include <string.h>

/* A map this many times finer than the result is averaged first. */
#define FINER 1.5

enum { SHIFTS = 3, POINTS = 1024, ROWS_PER_REPORT = 256 };

typedef struct Job {
    const GullyTerrain *from;
    GullyTerrain *to;
    GullyFilter filter;
    GullyPlace place; /* of `from` */
} Job;

bool gully_needs_reprojecting(const GullyTerrain *plane) {
    const GullyLabel label = gully_plane_label(plane);
    return gully_place_is_located(&label.place) &&
           !gully_place_is_globe(&label.place, label.columns, label.rows);
}

/* The sides of a cell, as degrees of a great circle. */
static void cell_arcs(const GullyLabel *label, double arcs[2]) {
    const GullyPlace *place = &label->place;
    const double *t = place->transform;
    if (!place->degrees) gully_ground_cells(place, label->columns, label->rows, arcs);
    for (int32_t k = 0; k < 2; k++)
        arcs[k] = place->degrees ? hypot(t[1 + k], t[4 + k]) * gully_place_angle(place)
                                 : arcs[k] / gully_place_radius(place) * 180 / GULLY_PI;
}

double gully_planet_rows(const GullyTerrain *plane) {
    const GullyLabel label = gully_plane_label(plane);
    double arcs[2];
    cell_arcs(&label, arcs);
    return 180 / arcs[1];
}

/* A map's x may run past the date line, as from 0 to 360 degrees. Then a point is found on it only
 * after a shift of one turn, which its west or east edge shows. */
static void find_shifts(const Job *job, const GullyProjector *projector, double shifts[SHIFTS]) {
    const GullySurface *map = job->from->surface;
    shifts[0] = 0;
    for (int32_t k = 1; k < SHIFTS; k++) {
        double edge, x, y;
        gully_place_point(&job->place, k == 1 ? 0.5 : map->columns - 0.5, map->rows / 2.0, &edge,
                          &y);
        x = edge;
        gully_projector_to_degrees(projector, &x, &y, 1);
        x = remainder(x, 360);
        gully_projector_to_map(projector, &x, &y, 1);
        shifts[k] = edge - x;
    }
}

/* From the map's coordinates to its terrain's metres; false off the map. */
static bool locate(const Job *job, double x, double y, GullyVec3 *point) {
    const GullySurface *map = job->from->surface;
    const double *t = job->place.transform, area = t[1] * t[5] - t[2] * t[4];
    const double column = ((x - t[0]) * t[5] - (y - t[3]) * t[2]) / area;
    const double row = ((y - t[3]) * t[1] - (x - t[0]) * t[4]) / area;
    *point = gully_vec3((column - 0.5) * map->cell_x, (map->rows - 0.5 - row) * map->cell_y, 0);
    return column >= 0 && column <= map->columns && row >= 0 && row <= map->rows;
}

static void copy_pixel(const Job *job, GullyVec3 point, size_t pixel) {
    const GullySurface *map = job->from->surface;
    for (int32_t k = 0; k < job->from->layer_count; k++) {
        const GullyLayer *layer = &job->from->layers[k];
        const GullyFilter filter = k ? gully_layer_filter(layer->name) : job->filter;
        const float value = filter == GULLY_FILTER_NEAREST
                                ? layer->values[gully_surface_nearest(map, point)]
                                : gully_surface_sample(map, layer->values, point);
        job->to->layers[k].values[pixel] = filter == GULLY_FILTER_MASK ? roundf(value) : value;
    }
}

static void fill_row(const Job *job, const GullyProjector *projector, const double shifts[SHIFTS],
                     int32_t row) {
    const GullySurface *world = job->to->surface;
    for (int32_t first = 0; first < world->columns; first += POINTS) {
        const int32_t count = gully_mini(POINTS, world->columns - first);
        double x[POINTS], y[POINTS];
        for (int32_t k = 0; k < count; k++) {
            x[k] = (first + k + 0.5) * 360 / world->columns - 180;
            y[k] = 90 - (row + 0.5) * 180 / world->rows;
        }
        gully_projector_to_map(projector, x, y, (size_t)count);
        for (int32_t k = 0; k < count; k++) {
            const size_t pixel = (size_t)row * (size_t)world->columns + (size_t)(first + k);
            GullyVec3 point;
            int32_t shift = 0;
            while (shift < SHIFTS && !locate(job, x[k] + shifts[shift], y[k], &point)) shift++;
            if (shift < SHIFTS)
                copy_pixel(job, point, pixel);
            else
                job->to->heights[pixel] = NAN;
        }
    }
}

static bool fill_rows(const Job *job, int32_t first, int32_t end, const GullyRun *run,
                      GullyError *error) {
    bool ok = true;
#pragma omp parallel num_threads(gully_run_threads(run)) reduction(&& : ok)
    {
        GullyProjector projector;
        GullyError own;
        double shifts[SHIFTS];
        ok = gully_projector_open(&projector, &job->place, false, &own);
        if (ok) find_shifts(job, &projector, shifts);
#pragma omp for schedule(dynamic)
        for (int32_t row = first; row < end; row++)
            if (ok) fill_row(job, &projector, shifts, row);
        if (ok) gully_projector_close(&projector);
#pragma omp critical(gully_reproject_error)
        if (!ok && error) *error = own;
    }
    return ok;
}

/* Averages the map down to about `rows` for the whole planet. Labels are only ever picked. */
static bool coarsen(GullyTerrain **plane, int32_t rows, const GullyRun *run, GullyError *error) {
    const GullyLabel label = gully_plane_label(*plane);
    double arcs[2], cells[2];
    cell_arcs(&label, arcs);
    int32_t sizes[2] = {label.columns, label.rows};
    /* Its outer samples stay where they are, so a few between them keep its outline. */
    enum { FEWEST = 8 };
    for (int32_t k = 0; k < 2; k++)
        if (arcs[k] * rows / 180 < 1 / FINER)
            sizes[k] = gully_mini(sizes[k],
                                  gully_maxi((int32_t)(sizes[k] * arcs[k] * rows / 180), FEWEST));
    if (sizes[0] == label.columns && sizes[1] == label.rows) return true;
    gully_view_cells((*plane)->surface, &(GullyView){.width = sizes[0], .height = sizes[1]}, cells);
    GullyTerrain *coarse = gully_terrain_resample(
        *plane, gully_surface_plane(sizes[0], sizes[1], cells[0], cells[1], error), run, error);
    if (!coarse) return false;
    gully_terrain_destroy(*plane);
    *plane = coarse;
    return true;
}

static GullyTerrain *blank_world(const GullyTerrain *plane, int32_t rows, GullyError *error) {
    const GullyPlace *place = &plane->origin->source.place;
    const double cell = GULLY_PI * gully_place_radius(place) / rows;
    GullyTerrain *world =
        gully_terrain_like(plane, gully_surface_plane(2 * rows, rows, cell, cell, error), error);
    if (!world) return NULL;
    world->origin->shift_x = world->origin->shift_y = 0;
    GullyLabel *label = &world->origin->source;
    label->columns = 2 * rows;
    label->rows = rows;
    label->cell_x = label->cell_y = cell;
    gully_place_set_body(&label->place, gully_place_radius(place));
    gully_place_globe(&label->place, label->columns, label->rows);
    label->place.invented = place->invented;
    return world;
}

bool gully_reproject(GullyTerrain **plane, GullyFilter filter, const GullySurface *sphere,
                     const GullyRun *run, GullyError *error) {
    const double useful = GULLY_PI * sphere->radius / sphere->spacing;
    const int32_t rows = (int32_t)fmax(round(fmin(gully_planet_rows(*plane), useful)), 2);
    /* It is the planet that closes on itself. */
    (*plane)->surface->border = GULLY_BORDER_OPEN;
    if (filter != GULLY_FILTER_NEAREST && !coarsen(plane, rows, run, error)) return false;
    const Job job = {*plane, blank_world(*plane, rows, error), filter,
                     gully_plane_label(*plane).place};
    bool ok = job.to != NULL;
    for (int32_t row = 0; ok && row < rows; row += ROWS_PER_REPORT)
        ok = gully_run_report(run, "reprojecting", (double)row / rows, error) &&
             fill_rows(&job, row, gully_mini(row + ROWS_PER_REPORT, rows), run, error);
    gully_terrain_destroy(ok ? *plane : job.to);
    if (ok) *plane = job.to;
    return ok;
}
