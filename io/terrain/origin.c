#include "io/terrain/origin.h"
#include "io/json.h"
#include "io/raster/crs.h"
#include <string.h>

/* A degree of latitude varies in length by less than this share. */
#define MERIDIAN_SPREAD 0.02

enum { HASH_BLOCK = 1 << 14 };

static bool resize(GullyTerrain *terrain, size_t size, GullyError *error) {
    GullyOrigin *origin = gully_allocate(1, size, error);
    if (!origin) return false;
    if (terrain->origin) *origin = *terrain->origin;
    gully_free(terrain->origin);
    terrain->origin = origin;
    terrain->origin_size = size;
    return true;
}

GullyOrigin *gully_origin_require(GullyTerrain *plane, GullyError *error) {
    if (plane->origin) return plane->origin;
    if (!resize(plane, sizeof(GullyOrigin), error)) return NULL;
    GullyLabel *source = &plane->origin->source;
    *source = gully_label_blank();
    source->columns = plane->surface->columns;
    source->rows = plane->surface->rows;
    source->cell_x = plane->surface->cell_x;
    source->cell_y = plane->surface->cell_y;
    return plane->origin;
}

bool gully_origin_keep_coast(GullyTerrain *terrain, bool keep, GullyError *error) {
    const GullyLabel *source = &terrain->origin->source;
    const size_t words = (size_t)source->columns * (size_t)source->rows / GULLY_PIXELS_PER_WORD + 1;
    return resize(terrain, sizeof(GullyOrigin) + (keep ? words : 0) * sizeof(uint32_t), error);
}

size_t gully_origin_coast_words(const GullyTerrain *terrain) {
    return terrain->origin ? (terrain->origin_size - sizeof(GullyOrigin)) / sizeof(uint32_t) : 0;
}

/* The sum of a random number for each vertex at which land and sea take turns. */
uint64_t gully_coast_hash(const GullyTerrain *terrain, const GullyRun *run) {
    const GullySea sea = gully_terrain_sea(terrain);
    const uint32_t count = terrain->surface->vertex_count;
    uint64_t hash = gully_random(count, gully_is_sea(&sea, 0));
#pragma omp parallel for num_threads(gully_run_threads(run)) reduction(+ : hash) if (count > HASH_BLOCK)
    for (uint32_t v = 1; v < count; v++)
        if (gully_is_sea(&sea, v) != gully_is_sea(&sea, v - 1)) hash += gully_random(0, v);
    return hash;
}

/* ---- Georeferencing ---- */

void gully_view_cells(const GullySurface *surface, const GullyView *view, double cells[2]) {
    const bool plane = surface->shape == GULLY_PLANE;
    const int32_t wraps = surface->border == GULLY_BORDER_WRAP;
    if (surface->radius > 0) {
        cells[0] = 2 * GULLY_PI * surface->radius / view->width;
        cells[1] = GULLY_PI * surface->radius / view->height;
        return;
    }
    cells[0] =
        plane && (view->width == surface->columns || surface->columns == 1)
            ? surface->cell_x
            : (surface->width + wraps * surface->cell_x) / gully_maxi(view->width - 1 + wraps, 1);
    cells[1] =
        plane && (view->height == surface->rows || surface->rows == 1)
            ? surface->cell_y
            : (surface->height + wraps * surface->cell_y) / gully_maxi(view->height - 1 + wraps, 1);
}

/* NULL unless the terrain is flat and its source was on a map. */
static const GullyOrigin *placed_origin(const GullyTerrain *terrain) {
    const GullyOrigin *origin = terrain->origin;
    return origin && origin->source.place.known && !origin->wrapped && terrain->surface->radius == 0
               ? origin
               : NULL;
}

static void place_globe(const GullyTerrain *terrain, GullyLabel *label) {
    const GullyPlace *source = terrain->origin ? &terrain->origin->source.place : NULL;
    const double radius = terrain->surface->radius;
    GullyPlace *place = &label->place;
    const bool same_body =
        source && (gully_is_earth(radius) ? source->radius == 0 : source->radius == radius);
    if (same_body && source->degrees && *source->crs && gully_place_angle(source) == 1 &&
        source->meridian == 0) {
        *place = *source;
    } else {
        gully_place_set_body(place, radius);
        place->invented = true;
    }
    gully_place_globe(place, label->columns, label->rows);
}

void gully_origin_place(const GullyTerrain *terrain, GullyLabel *label) {
    const GullyOrigin *origin = placed_origin(terrain);
    if (terrain->surface->radius > 0) {
        place_globe(terrain, label);
        return;
    }
    if (!origin || (origin->source.place.invented && !origin->source.place.degrees)) {
        label->place =
            (GullyPlace){.known = true,
                         .invented = true,
                         .unit = 1,
                         .transform = {-label->cell_x / 2, label->cell_x, 0,
                                       (label->rows - 0.5) * label->cell_y, 0, -label->cell_y}};
        return;
    }
    /* Written so that a terrain of the source's own size gets its transform bit for bit. */
    const GullyLabel *source = &origin->source;
    const double across = label->cell_x / source->cell_x, down = label->cell_y / source->cell_y;
    label->place = source->place;
    double *t = label->place.transform;
    gully_place_point(&source->place, origin->shift_x + (1 - across) / 2,
                      source->rows - 0.5 - origin->shift_y - (label->rows - 0.5) * down, &t[0],
                      &t[3]);
    t[1] *= across, t[4] *= across;
    t[2] *= down, t[5] *= down;
}

GullyLabel gully_plane_label(const GullyTerrain *plane) {
    const GullySurface *surface = plane->surface;
    GullyLabel label = {.columns = surface->columns,
                        .rows = surface->rows,
                        .cell_x = surface->cell_x,
                        .cell_y = surface->cell_y};
    gully_origin_place(plane, &label);
    return label;
}

bool gully_origin_taper_rows(GullyTerrain *terrain, GullyError *error) {
    GullySurface *plane = terrain->surface;
    const GullyOrigin *origin = placed_origin(terrain);
    if (!origin || plane->shape != GULLY_PLANE || plane->border == GULLY_BORDER_WRAP ||
        origin->source.even_rows)
        return true;
    const GullyPlace place = gully_plane_label(terrain).place;
    if (!place.degrees || place.invented || place.transform[2] != 0 || place.transform[4] != 0)
        return true;
    /* Older files do not record that their cells were given a size, but the size shows it. */
    double cells[2];
    gully_place_cells(&place, plane->columns, plane->rows, cells);
    if (!(fabs(cells[1] / plane->cell_y - 1) < MERIDIAN_SPREAD)) return true;
    double *widths = gully_allocate((size_t)plane->rows, sizeof *widths, error);
    for (int32_t row = 0; widths && row < plane->rows; row++)
        widths[row] = gully_clamp(gully_place_cell_area(&place, row) / plane->cell_y,
                                  GULLY_LEAST_LENGTH, 1e10);
    const bool ok = widths && gully_surface_set_row_widths(plane, widths, error);
    gully_free(widths);
    return ok;
}

bool gully_terrain_to_map(const GullyTerrain *terrain, double *x, double *y, size_t count) {
    const GullyOrigin *origin = placed_origin(terrain);
    if (!origin || (origin->source.place.invented && !origin->source.place.degrees)) return false;
    const GullyLabel *source = &origin->source;
    for (size_t k = 0; k < count; k++)
        gully_place_point(&source->place, origin->shift_x + x[k] / source->cell_x + 0.5,
                          source->rows - 0.5 - origin->shift_y - y[k] / source->cell_y, &x[k],
                          &y[k]);
    return true;
}

bool gully_terrain_to_degrees(const GullyTerrain *terrain, double *x, double *y, size_t count) {
    const GullyOrigin *origin = placed_origin(terrain);
    GullyProjector projector;
    if (!origin || !gully_projector_open(&projector, &origin->source.place, true, NULL))
        return false;
    const bool known = gully_terrain_to_map(terrain, x, y, count);
    if (known) gully_projector_to_degrees(&projector, x, y, count);
    gully_projector_close(&projector);
    return known;
}

int32_t gully_terrain_epsg(const GullyTerrain *terrain) {
    return placed_origin(terrain) ? gully_place_epsg(&terrain->origin->source.place) : 0;
}

void gully_terrain_move_origin(GullyTerrain *terrain, double x, double y) {
    GullyOrigin *origin = terrain->origin;
    if (!origin) return;
    origin->shift_x += x / origin->source.cell_x;
    origin->shift_y += y / origin->source.cell_y;
}

void gully_terrain_scale_origin(GullyTerrain *terrain, double x, double y) {
    if (!terrain->origin) return;
    terrain->origin->source.cell_x *= x;
    terrain->origin->source.cell_y *= y;
    terrain->origin->source.even_rows = true;
}

/* ---- In a .gully file ---- */

static const GullyField origin_fields[] = {
    GULLY_RANGE(GullyOrigin, shift_x, "shift_x", REAL, -1e39, 1e39, ""),
    GULLY_RANGE(GullyOrigin, shift_y, "shift_y", REAL, -1e39, 1e39, ""),
    GULLY_RANGE(GullyOrigin, grey_step, "grey_step", REAL, 0, 1e39, ""),
    GULLY_RANGE(GullyOrigin, terrace_step, "terrace_step", REAL, 0, 1e39, ""),
    GULLY_FIELD(GullyOrigin, wrapped, "wrapped", BOOL, ""),
};
static const GullySchema origin_schema = {"origin", origin_fields, GULLY_COUNT(origin_fields)};

static const GullyField coast_field = GULLY_FIELD(GullyOrigin, coast_hash, "coast_hash", SEED, "");
static const GullySchema coast_schema = {"origin", &coast_field, 1};

cJSON *gully_origin_to_json(const GullyTerrain *terrain) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "source", gully_label_to_json(&terrain->origin->source));
    gully_json_add_fields(object, &origin_schema, terrain->origin);
    if (gully_origin_coast_words(terrain))
        gully_json_add_fields(object, &coast_schema, terrain->origin);
    return object;
}

bool gully_origin_from_json(const cJSON *object, GullyTerrain *terrain, GullyError *error) {
    if (!resize(terrain, sizeof(GullyOrigin), error)) return false;
    GullyOrigin *origin = terrain->origin;
    if (!gully_json_read_fields(object, &origin_schema, origin, error) ||
        !gully_json_read_fields(object, &coast_schema, origin, error) ||
        !gully_label_from_json(cJSON_GetObjectItem(object, "source"), &origin->source, error))
        return false;
    /* A crop may come from a map of any size, but a map that was wrapped was held whole. */
    const bool has_coast = cJSON_GetObjectItem(object, coast_field.name) != NULL;
    if (isnan(origin->source.cell_x) ||
        ((origin->wrapped || has_coast) &&
         (int64_t)origin->source.columns * origin->source.rows > INT32_MAX))
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "the size of its origin is missing or past the limit");
    return !has_coast || gully_origin_keep_coast(terrain, true, error);
}

void gully_terrain_latitudes(const GullyTerrain *terrain, double latitudes[2]) {
    const GullySurface *surface = terrain->surface;
    double x[] = {surface->width / 2, surface->width / 2}, y[] = {0, surface->height};
    if (surface->radius > 0 || !isnan(latitudes[0] + latitudes[1]) ||
        !gully_terrain_to_degrees(terrain, x, y, 2))
        return;
    for (int32_t k = 0; k < 2; k++) latitudes[k] = gully_clamp(y[k], -90, 90);
}
