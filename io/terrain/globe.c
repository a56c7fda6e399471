#include "io/terrain/globe.h"
#include "io/terrain/edges.h"
#include "io/terrain/sea.h"
#include <string.h>

#define FLAT_OCEAN_SHARE 0.02
/* Across a cell of the planet; more add nothing to its average. */
#define PIXELS_PER_CELL 3

/* ---- Georeferenced maps that are laid out otherwise ---- */

static void reverse(float *values, int32_t count) {
    for (int32_t i = 0, j = count - 1; i < j; i++, j--) {
        const float kept = values[i];
        values[i] = values[j];
        values[j] = kept;
    }
}

static void roll(const GullyGrid *map, int32_t by) {
    for (int32_t row = 0; row < map->rows; row++) {
        float *values = gully_grid_row(map, row);
        reverse(values, map->columns);
        reverse(values, by);
        reverse(values + by, map->columns - by);
    }
}

/* From samples on the poles and the date line to samples between them. */
static bool centre_cells(GullyTerrain **plane, GullyError *error) {
    const GullyTerrain *nodes = *plane;
    GullyTerrain *cells = gully_terrain_crop(nodes, 0, 0, nodes->surface->columns - 1,
                                             nodes->surface->rows - 1, error);
    if (!cells) return false;
    for (int32_t k = 0; k < cells->layer_count; k++) {
        if (gully_layer_filter(cells->layers[k].name) != GULLY_FILTER_SMOOTH) continue;
        const GullyGrid from = gully_grid(nodes, nodes->layers[k].values),
                        to = gully_grid(cells, cells->layers[k].values);
        for (int32_t row = 0; row < to.rows; row++) {
            const float *above = gully_grid_row(&from, row),
                        *below = gully_grid_row(&from, row + 1);
            for (int32_t i = 0; i < to.columns; i++)
                gully_grid_row(&to, row)[i] =
                    (above[i] + above[i + 1] + (below[i] + below[i + 1])) / 4;
        }
    }
    gully_terrain_destroy(*plane);
    *plane = cells;
    return true;
}

bool gully_align_globe(GullyTerrain **plane, GullyError *error) {
    const GullyLabel label = gully_plane_label(*plane);
    if (!gully_place_is_globe(&label.place, label.columns, label.rows) || label.rows < 2 ||
        label.columns < 2)
        return true;
    const double *t = label.place.transform;
    const bool on_nodes = t[1] * (label.columns - 0.5) > 360;
    if (on_nodes && !centre_cells(plane, error)) return false;
    const int32_t columns = (*plane)->surface->columns;
    const double turns = (t[0] + (on_nodes ? t[1] / 2 : 0) + 180) / 360;
    const int32_t by = (int32_t)round((turns - floor(turns)) * columns) % columns;
    for (int32_t k = 0; by && k < (*plane)->layer_count; k++) {
        const GullyGrid map = gully_grid(*plane, (*plane)->layers[k].values);
        roll(&map, by);
    }
    return true;
}

/* ---- The coast ---- */

/* Counts of pixels. */
typedef struct Coast {
    size_t at_level, high_sea, low_land;
} Coast;

static Coast record_coast(const GullyTerrain *plane, uint32_t *words, const GullyRun *run) {
    const GullySea sea = gully_terrain_sea(plane);
    const uint32_t count = plane->surface->vertex_count;
    size_t at_level = 0, high_sea = 0, low_land = 0;
#pragma omp parallel for num_threads(gully_run_threads(run)) reduction(+ : at_level, high_sea, low_land) if (count > GULLY_WORTH_THREADS)
    for (uint32_t first = 0; first < count; first += GULLY_PIXELS_PER_WORD) {
        uint32_t word = 0;
        for (uint32_t k = 0; k < GULLY_PIXELS_PER_WORD && first + k < count; k++) {
            const float height = sea.heights[first + k];
            const uint32_t bits = (gully_is_sea(&sea, first + k) ? GULLY_PIXEL_SEA : 0U) |
                                  (height <= sea.level ? GULLY_PIXEL_LOW : 0U);
            word |= bits << 2 * k;
            at_level += height == sea.level;
            high_sea += bits == GULLY_PIXEL_SEA && !isnan(height);
            low_land += bits == GULLY_PIXEL_LOW;
        }
        words[first / GULLY_PIXELS_PER_WORD] = word;
    }
    return (Coast){at_level, high_sea, low_land};
}

/* Blending must not raise sea above its level, or sink land below it, where the map had none. */
static void obey_mask(GullyTerrain *terrain, const Coast *coast, const GullyRun *run) {
    const GullySea sea = gully_terrain_sea(terrain);
    if (!sea.mask || !isfinite(sea.level)) return;
    const float highest_sea = coast->high_sea ? HUGE_VALF : sea.level;
    const float lowest_land = coast->low_land ? -HUGE_VALF : gully_lowest_land(sea.level);
    const uint32_t count = terrain->surface->vertex_count;
#pragma omp parallel for num_threads(gully_run_threads(run)) if (count > GULLY_WORTH_THREADS)
    for (uint32_t v = 0; v < count; v++) {
        const bool wet = sea.mask[v] > 0.5F;
        terrain->heights[v] = gully_clampf(sea.heights[v], wet ? -HUGE_VALF : lowest_land,
                                           wet ? highest_sea : HUGE_VALF);
    }
}

static bool prepare_origin(GullyTerrain *plane, GullyError *error) {
    GullyOrigin *origin = gully_origin_require(plane, error);
    if (!origin) return false;
    origin->wrapped = true;
    origin->source.columns = plane->surface->columns;
    origin->source.rows = plane->surface->rows;
    return gully_origin_keep_coast(plane, true, error);
}

/* A vertex's cell lies aslant the map, so averaging it costs the square of the pixels along its
 * finer axis. A long thin map is therefore first averaged along its length. */
static GullyTerrain *resample_map(const GullyTerrain *plane, GullySurface *sphere,
                                  const GullyRun *run, GullyError *error) {
    const GullySurface *map = plane->surface;
    /* Counted in rows, each of which stands for two columns. */
    const double useful = fmax(PIXELS_PER_CELL * GULLY_PI * sphere->radius / sphere->spacing,
                               fmin(map->rows, map->columns / 2.0));
    const int32_t columns = map->columns > 4 * useful ? (int32_t)(2 * useful) : map->columns;
    const int32_t rows = map->rows > 2 * useful ? (int32_t)useful : map->rows;
    if (columns == map->columns && rows == map->rows)
        return gully_terrain_resample(plane, sphere, run, error);
    GullyTerrain *shorter =
        gully_terrain_resample(plane, gully_surface_plane(columns, rows, 1, 1, error), run, error);
    GullyTerrain *planet = shorter ? gully_terrain_resample(shorter, sphere, run, error) : NULL;
    if (!shorter) gully_surface_destroy(sphere);
    gully_terrain_destroy(shorter);
    return planet;
}

GullyTerrain *gully_wrap_map(const GullyInput *input, GullyTerrain *plane, GullySurface *sphere,
                             bool join, GullyError *error) {
    bool ok = sphere && prepare_origin(plane, error);
    const Coast coast = ok ? record_coast(plane, plane->origin->coast, input->run) : (Coast){0};
    /* Any blend of land with an ocean that lies at the sea's level is land, so a mask must hold the
     * coast in its place. */
    const bool borrows_mask =
        (double)coast.at_level > FLAT_OCEAN_SHARE * plane->surface->vertex_count &&
        !gully_terrain_layer(plane, GULLY_LAYER_SEA);
    ok = ok && (!borrows_mask || gully_terrain_mark_sea(plane, input->run, error)) &&
         (!join || gully_join_globe(input, plane, error));
    if (!ok) {
        gully_surface_destroy(sphere);
        return NULL;
    }
    GullyTerrain *planet = resample_map(plane, sphere, input->run, error);
    if (!planet) return NULL;
    obey_mask(planet, &coast, input->run);
    if (borrows_mask) gully_terrain_remove_layer(planet, GULLY_LAYER_SEA);
    planet->origin->coast_hash = gully_coast_hash(planet, input->run);
    return planet;
}

/* Where land and sea must lie for the picture's own shades to tell them apart. */
typedef struct Shore {
    float sea, land, first_shade;
} Shore;

static Shore shore_of(const GullyTerrain *terrain) {
    const GullyOrigin *origin = terrain->origin;
    const double level = (double)(float)terrain->sea_level, step = origin->grey_step,
                 low = origin->source.low;
    Shore shore = {(float)level, gully_lowest_land((float)level), gully_lowest_land((float)level)};
    if (!(step > 0 && level >= low && level < origin->source.high)) return shore;
    const double shade = floor((level - low) / step + 1e-4);
    shore.sea = fminf(shore.sea, gully_shade_value(shade, low, step, level));
    shore.land = fmaxf(shore.land, (float)(low + (shade + 0.51) * step));
    shore.first_shade = fmaxf(shore.land, (float)(low + (shade + 1) * step));
    return shore;
}

/* Land below the first shade is squeezed rather than cut off, so that it still drains. */
static float raise_land(const Shore *shore, float height) {
    if (!(height < shore->first_shade)) return height;
    return shore->land + (shore->first_shade - shore->land) * fmaxf(height - shore->sea, 0) /
                             (shore->first_shade - shore->sea);
}

void gully_restore_coast(const GullyTerrain *terrain, const char *layer, float *pixels,
                         const GullyRun *run) {
    const GullyOrigin *origin = terrain->origin;
    const bool is_mask = strcmp(layer, GULLY_LAYER_SEA) == 0;
    if ((!is_mask && (strcmp(layer, GULLY_LAYER_HEIGHT) != 0 || !isfinite(terrain->sea_level))) ||
        !gully_origin_coast_words(terrain) || origin->coast_hash != gully_coast_hash(terrain, run))
        return;
    const Shore shore = shore_of(terrain);
    const size_t count = (size_t)origin->source.columns * (size_t)origin->source.rows;
#pragma omp parallel for num_threads(gully_run_threads(run)) if (count > GULLY_WORTH_THREADS)
    for (size_t k = 0; k < count; k++) {
        const uint32_t bits =
            origin->coast[k / GULLY_PIXELS_PER_WORD] >> 2 * (k % GULLY_PIXELS_PER_WORD) & 3;
        if (is_mask)
            pixels[k] = (float)(bits & GULLY_PIXEL_SEA);
        else if (bits == (GULLY_PIXEL_SEA | GULLY_PIXEL_LOW) && pixels[k] > shore.sea)
            pixels[k] = shore.sea;
        else if (bits == 0)
            pixels[k] = raise_land(&shore, pixels[k]);
    }
}
