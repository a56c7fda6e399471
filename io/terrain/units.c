#include "io/terrain/units.h"
#include "io/raster/crs.h"
#include "io/terrain/terraces.h"
#include <gully/erosion.h>

/* Without units, ground is this many times wider than it is high. */
#define WIDTH_OVER_RELIEF 10.0
#define USUAL_RELIEF 1000.0
#define MOST_RELIEF 8000.0
#define EVEREST 8900.0
/* The share by which a projection's scale may vary over a map without a note. */
#define NOTABLE_SPREAD 0.02
#define UNUSED_RANGE                                                                               \
    "%s is in metres, so --height-range is not used; --height-scale multiplies them"

typedef struct Scale {
    double low, step; /* metres = low + step * sample */
    bool is_picture;  /* samples run from black to white */
} Scale;

static double or_else(double value, double otherwise) { return isnan(value) ? otherwise : value; }

static double longer_side(const GullyLabel *label) {
    return gully_maxi(label->columns, label->rows);
}

/* To two figures, without libm's logarithms. */
static double rounded(double value) {
    double up = 1, down = 1;
    while (value * up < 10) up *= 10;
    while (value / down >= 100) down *= 10;
    return round(value * up / down) * down / up;
}

static void cells_from_place(const GullyInput *input, GullyLabel *label) {
    GullyPlace *place = &label->place;
    const bool unstated = !place->degrees && place->unit == 0;
    const bool shown = isnan(input->import->cell_size) && !gully_import_wraps(input->import);
    if (unstated)
        place->degrees = gully_place_looks_like_degrees(place, label->columns, label->rows);
    double cells[2];
    const double spread = gully_ground_cells(place, label->columns, label->rows, cells);
    if (!(fmin(cells[0], cells[1]) >= GULLY_LEAST_LENGTH &&
          fmax(cells[0], cells[1]) <= GULLY_MOST_LENGTH)) {
        gully_note(input->notes,
                   "%s: its georeferencing gives cells of no real size, and is set aside",
                   input->path);
        *place = (GullyPlace){0};
        return;
    }
    label->cell_x = cells[0];
    label->cell_y = cells[1];
    double on_map[2];
    gully_place_cells(place, label->columns, label->rows, on_map);
    if (shown && isnan(spread))
        gully_note(input->notes,
                   "%s: its projection has no scale at its centre, so cells are taken at face "
                   "value; --cell-size changes that",
                   input->path);
    else if (shown && (cells[0] != on_map[0] || cells[1] != on_map[1] || spread > NOTABLE_SPREAD))
        gully_note(input->notes,
                   "%s: its cells cover %.5g x %.5g m of ground at its centre, and up to %.2g%% "
                   "more or less at its corners",
                   input->path, cells[0], cells[1], 100 * spread);
    else if (shown && place->degrees)
        gully_note(input->notes, "%s: cells %s in degrees, and %.5g x %.5g m at its centre%s",
                   input->path, unstated ? "seem to be" : "are", cells[0], cells[1],
                   unstated ? "; --cell-size changes that" : "");
    else if (shown && unstated && cells[0] < 1)
        gully_note(input->notes, "%s: cells of %g are taken as metres; --cell-size changes that",
                   input->path, cells[0]);
}

static void find_cells(const GullyInput *input, GullyLabel *label) {
    const GullyImport *import = input->import;
    if (isnan(label->cell_x) && label->place.known) cells_from_place(input, label);
    label->even_rows |= !isnan(import->cell_size) || !isnan(import->cell_size_y);
    label->cell_x = or_else(import->cell_size, or_else(label->cell_x, import->cell_size_y));
    label->cell_y = or_else(import->cell_size_y, or_else(import->cell_size, label->cell_y));
}

/* NaN if nothing gives the ground a size. */
static double relief_for_size(const GullyImport *import, const GullyLabel *label) {
    const double size = gully_import_wraps(import) ? gully_import_radius(import, label)
                                                   : label->cell_x * longer_side(label);
    return isnan(size) ? size : fmin(rounded(size / WIDTH_OVER_RELIEF), MOST_RELIEF);
}

static Scale picture_scale(const GullyInput *input, const GullyLabel *label, double white) {
    const GullyImport *import = input->import;
    const double low = or_else(import->height_range[0], label->low),
                 high = or_else(import->height_range[1], label->high);
    if (!isnan(low)) return (Scale){low, (high - low) / white, true};
    const double relief = or_else(relief_for_size(import, label), USUAL_RELIEF);
    const double shore = isfinite(import->sea_level) ? import->sea_level : 0;
    const double black =
        isnan(import->sea_grey) ? 0 : shore - relief * import->sea_grey / UINT8_MAX;
    gully_note(input->notes,
               "%s has no units: black is taken as %.6g m and white as %.6g m; --height-range "
               "LOW,HIGH changes that",
               input->path, black, black + relief);
    if (!gully_import_gives_sea(import))
        gully_note(input->notes,
                   "%s: only black is sea; if its dark greys are a sea bed, give --sea-grey with "
                   "the shore's grey",
                   input->path);
    return (Scale){black, relief / white, true};
}

/* Metres in one unit of the file's values; negative for depths. */
static double choose_unit(const GullyInput *input, const GullyRaster *raster,
                          const GullyLabel *label) {
    const GullyImport *import = input->import;
    const double way = raster->depths ? -1 : 1;
    if (raster->depths && !raster->ours)
        gully_note(input->notes, "%s holds depths, which are read as heights below 0", input->path);
    if (*import->height_unit) return way * gully_length_unit(import->height_unit);
    if (raster->unit > 0) return way * raster->unit;
    /* --height-scale 0.3048 is how a user says that the values are feet. */
    if (raster->ours || import->height_scale != 1 || import->channel >= GULLY_CHANNEL_TERRARIUM)
        return way;
    /* Planetary archives give radii in kilometres, with the body's own as the offset. */
    if (fabs(raster->offset * 1000 / label->place.radius - 1) < 0.01) return way * 1000;
    const double unit = gully_place_height_unit(&label->place);
    if (unit != 1)
        gully_note(
            input->notes,
            "%s: its map is in feet, so its heights are taken to be; --height-unit m changes that",
            input->path);
    return way * unit;
}

/* It records in the label how the file holds heights, so that they can go back out the same way. */
static Scale measured_scale(const GullyInput *input, const GullyRaster *raster, GullyLabel *label,
                            GullyExtremes range) {
    const double unit = choose_unit(input, raster, label);
    Scale scale = {raster->offset * unit, raster->scale * unit, false};
    if (!raster->ours || unit != 1 || raster->unit > 0 || *input->import->height_unit)
        label->height_unit = unit;
    const double ends[] = {scale.low + scale.step * (double)range.low,
                           scale.low + scale.step * (double)range.high};
    const double radius = gully_place_radius(&label->place);
    /* No ground lies half a radius up. */
    const bool radii = *label->place.crs && (!raster->ours || label->height_datum > 0) &&
                       fabs(ends[0] / radius - 1) < 0.5 && fabs(ends[1] / radius - 1) < 0.5;
    if (radii) scale.low -= label->height_datum = radius;
    if (radii && !raster->ours)
        gully_note(input->notes, "%s holds radii, which are read as heights above %.9g m",
                   input->path, radius);
    else if (!raster->ours && gully_place_is_located(&label->place) && label->place.radius == 0 &&
             unit == 1 && input->import->height_scale == 1 && fmax(ends[0], ends[1]) > EVEREST)
        gully_note(input->notes,
                   "%s is higher than Everest in metres; if it is in feet, give --height-unit ft",
                   input->path);
    return scale;
}

static Scale choose_scale(const GullyInput *input, const GullyRaster *raster, GullyLabel *label,
                          GullyExtremes range) {
    const GullyImport *import = input->import;
    const bool ranged = !isnan(import->height_range[0]);
    const bool has_scale = raster->scale != 1 || raster->offset != 0;
    const bool is_shades = label->sample == GULLY_UINT8 || label->sample == GULLY_UINT16;
    const bool encoded = import->channel >= GULLY_CHANNEL_TERRARIUM;
    if (is_shades && !encoded && (ranged || !raster->measured || (raster->ours && !has_scale)))
        return picture_scale(input, label, raster->white);
    /* Floats from 0 to 1 are shades, but they need no scale unless the ground has a size. */
    const bool is_fraction =
        label->sample == GULLY_FLOAT32 && range.low >= 0 && range.high <= 1 && !has_scale;
    const bool unitless = is_fraction && !raster->ours && !label->place.known &&
                          raster->unit == 0 && !*import->height_unit;
    if ((is_fraction && (ranged || !isnan(import->sea_grey))) ||
        (unitless && (import->real_heights || !isnan(relief_for_size(import, label)))))
        return picture_scale(input, label, 1);
    if (unitless)
        gully_note(input->notes,
                   "%s has no units: its values from 0 to 1 are kept as metres; --height-range "
                   "LOW,HIGH changes that",
                   input->path);
    if (ranged) gully_note(input->notes, UNUSED_RANGE, input->path);
    Scale scale = measured_scale(input, raster, label, range);
    scale.is_picture = is_shades && has_scale && !encoded;
    return scale;
}

/* Other bodies have no sea, unless the user or Gully's label gives one. */
static bool is_dry_world(const GullyInput *input, const GullyRaster *raster) {
    const bool dry = raster->label.place.radius > 0 && raster->measured &&
                     isnan(raster->label.sea_level) && !gully_import_gives_sea(input->import);
    if (dry)
        gully_note(input->notes, "%s is not of the Earth, and has no sea; --sea-level gives it one",
                   input->path);
    return dry;
}

/* Whether its longitudes go all the way round. */
static bool is_whole_world(const GullyLabel *label) {
    const GullyPlace *place = &label->place;
    const double span = place->degrees ? fabs(place->transform[1]) * gully_place_angle(place) / 360
                                       : label->cell_x / (2 * GULLY_PI * gully_place_radius(place));
    return span * label->columns > 0.95;
}

static GullyHollows choose_hollows(const GullyImport *import, const GullyRaster *raster,
                                   const GullyLabel *label) {
    if (import->hollows != GULLY_HOLLOWS_AUTO) return import->hollows;
    if (gully_import_gives_sea(import)) return GULLY_HOLLOWS_SEA;
    if (raster->ours) return label->hollows;
    const GullyPlace *place = &label->place;
    const bool region = gully_place_is_located(place)
                            ? !is_whole_world(label)
                            : place->known && !gully_place_is_at_origin(place, label->rows) &&
                                  !gully_import_wraps(import);
    return raster->measured && region ? GULLY_HOLLOWS_AUTO : GULLY_HOLLOWS_SEA;
}

static bool choose_sea_level(const GullyInput *input, const GullyRaster *raster, const Scale *scale,
                             GullyTerrain *plane, GullyError *error) {
    const GullyImport *import = input->import;
    /* Painted sea has no depth, and lies at black. */
    const bool painted =
        gully_terrain_layer(plane, GULLY_LAYER_SEA) && scale->is_picture && scale->low > 0;
    plane->sea_level =
        or_else(import->sea_level,
                or_else(raster->label.sea_level * import->height_scale, painted ? scale->low : 0));
    if (is_dry_world(input, raster)) plane->sea_level = -HUGE_VAL;
    if (isnan(import->sea_grey)) return true;
    if (!scale->is_picture)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "it holds metres, not greys; give --sea-level in place of --sea-grey");
    const double level = (double)gully_shade_value(import->sea_grey * raster->white / UINT8_MAX,
                                                   scale->low, scale->step, plane->sea_level);
    if (!isnan(import->sea_level) && (float)level != (float)import->sea_level)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--sea-grey %g lies at %g m, not at --sea-level; give one of them",
                          import->sea_grey, level);
    plane->sea_level = level;
    return true;
}

static void apply_scale(GullyTerrain *plane, const Scale *scale, const GullyRun *run) {
    const size_t count = plane->surface->vertex_count;
    const double low = scale->low, step = scale->step, level = plane->sea_level;
    const double snap = scale->is_picture && step < 1e30 ? level : (double)NAN;
    float *heights = plane->heights;
    if (low != 0 || step != 1) {
#pragma omp parallel for num_threads(gully_run_threads(run)) if (count > GULLY_WORTH_THREADS)
        for (size_t k = 0; k < count; k++)
            heights[k] = gully_shade_value((double)heights[k], low, step, snap);
    }
    const float *sea = gully_terrain_layer(plane, GULLY_LAYER_SEA);
    /* Black land stays above painted sea, so that heights alone can tell them apart. */
    const float land = gully_lowest_land((float)level);
    for (size_t k = 0; sea && isfinite(level) && k < count; k++)
        heights[k] = sea[k] > 0 ? (float)level : heights[k] == (float)level ? land : heights[k];
}

static bool replace_surface(GullyTerrain *terrain, GullySurface *surface) {
    if (!surface) return false;
    surface->border = terrain->surface->border;
    gully_surface_destroy(terrain->surface);
    terrain->surface = surface;
    return true;
}

static void assume_cells(const GullyInput *input, GullyLabel *label, double relief) {
    const double width = WIDTH_OVER_RELIEF * (relief > 0 ? relief : USUAL_RELIEF);
    label->cell_x = label->cell_y =
        rounded(gully_clamp(width / longer_side(label), GULLY_LEAST_LENGTH, GULLY_MOST_LENGTH));
    if (!gully_import_wraps(input->import))
        gully_note(input->notes,
                   "%s has no cell size: it is taken as %g m, so the map is %g m wide; --cell-size "
                   "changes that",
                   input->path, label->cell_x, label->cell_x * label->columns);
}

bool gully_give_units(const GullyInput *input, const GullyRaster *raster, GullyTerrain *plane,
                      GullyError *error) {
    GullyOrigin *origin = gully_origin_require(plane, error);
    if (!origin) return false;
    GullyLabel *label = &origin->source;
    *label = raster->label;
    find_cells(input, label);
    const GullyExtremes range = raster->range;
    Scale scale = choose_scale(input, raster, label, range);
    scale.low *= input->import->height_scale;
    scale.step *= input->import->height_scale;
    if (fabs(scale.low) + fabs(scale.step) * (double)fmaxf(fabsf(range.low), fabsf(range.high)) >
        1e38)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "its scale makes heights that are too large to hold");
    if (!choose_sea_level(input, raster, &scale, plane, error)) return false;
    label->hollows = choose_hollows(input->import, raster, label);
    const bool keeps_scale = scale.is_picture && scale.low < scale.low + scale.step * raster->white;
    label->low = keeps_scale ? scale.low : (double)NAN;
    label->high = label->low + scale.step * raster->white;
    if (keeps_scale && label->sample != GULLY_FLOAT32) {
        origin->terrace_step =
            scale.step *
            gully_terrace_step(plane->heights, plane->surface->vertex_count, raster->white);
        if (raster->white <= UINT8_MAX) origin->grey_step = scale.step;
    }
    apply_scale(plane, &scale, input->run);
    if (isnan(label->cell_x))
        assume_cells(input, label,
                     keeps_scale ? label->high - label->low
                                 : fabs(scale.step) * (double)(range.high - range.low));
    plane->surface->border = label->border;
    return replace_surface(plane, gully_surface_plane(plane->surface->columns, plane->surface->rows,
                                                      label->cell_x, label->cell_y, error));
}

/* ---- A terrain that has units ---- */

static void scale_heights(GullyTerrain *terrain, double factor) {
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        terrain->heights[v] = (float)((double)terrain->heights[v] * factor);
    /* The records of erosion are in metres of height too. */
    static const char *const records[] = {GULLY_LAYER_EROSION, GULLY_LAYER_DEPOSITION};
    for (size_t k = 0; k < GULLY_COUNT(records); k++) {
        float *values = gully_terrain_layer(terrain, records[k]);
        for (uint32_t v = 0; values && v < terrain->surface->vertex_count; v++)
            values[v] = (float)((double)values[v] * factor);
    }
    terrain->sea_level = (double)(float)terrain->sea_level * factor;
    GullyOrigin *origin = terrain->origin;
    if (!origin) return;
    origin->source.low *= factor;
    origin->source.high *= factor;
    origin->grey_step *= factor;
    origin->terrace_step *= factor;
}

static bool change_size(const GullyImport *import, GullyTerrain *terrain, GullyError *error) {
    const GullySurface *surface = terrain->surface;
    if (!isnan(import->cell_size) || !isnan(import->cell_size_y)) {
        if (surface->shape != GULLY_PLANE)
            return GULLY_FAIL(error, GULLY_INVALID, "--cell-size is for planes, and this is %s",
                              gully_shape_names[surface->shape]);
        const double x = or_else(import->cell_size, surface->cell_x),
                     y = or_else(import->cell_size_y, import->cell_size);
        gully_terrain_scale_origin(terrain, x / surface->cell_x, y / surface->cell_y);
        return replace_surface(terrain,
                               gully_surface_plane(surface->columns, surface->rows, x, y, error));
    }
    /* A Delaunay sphere gets its radius by resampling. */
    return isnan(import->planet_radius) || surface->radius == 0 ||
           surface->shape == GULLY_TIN_SPHERE ||
           replace_surface(terrain, gully_surface_create(surface->shape, surface->level,
                                                         import->planet_radius, error));
}

bool gully_change_units(const GullyInput *input, GullyTerrain *terrain, GullyError *error) {
    const GullyImport *import = input->import;
    if (!isnan(import->sea_grey) || *import->sea_colour)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "it is not a picture; give --sea-level or --sea-mask for its sea");
    if (*import->height_unit)
        return GULLY_FAIL(error, GULLY_INVALID, "it is in metres; --height-scale multiplies them");
    if (!isnan(import->height_range[0])) gully_note(input->notes, UNUSED_RANGE, input->path);
    if (import->height_scale != 1) scale_heights(terrain, import->height_scale);
    GullyLabel *source = terrain->origin ? &terrain->origin->source : NULL;
    const bool new_level = !isnan(import->sea_level) && import->sea_level != terrain->sea_level;
    const bool found_sea = source && source->hollows == GULLY_HOLLOWS_AUTO;
    if (new_level && !found_sea && gully_terrain_layer(terrain, GULLY_LAYER_SEA))
        gully_note(input->notes, "%s: --sea-level takes the place of its painted sea", input->path);
    if (new_level) terrain->sea_level = import->sea_level;
    if (new_level || (found_sea && import->hollows == GULLY_HOLLOWS_SEA)) {
        gully_terrain_remove_layer(terrain, GULLY_LAYER_SEA);
        if (source) source->hollows = GULLY_HOLLOWS_SEA;
    }
    if (source && import->hollows == GULLY_HOLLOWS_LAND) source->hollows = GULLY_HOLLOWS_LAND;
    return change_size(import, terrain, error);
}
