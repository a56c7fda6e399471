#include "io/terrain/reshape.h"
#include "io/terrain/globe.h"
#include "io/terrain/reproject.h"
#include "io/terrain/terraces.h"
#include <gully/tin.h>

/* How far from 2:1 a picture can be and still be meant as a whole world. */
#define WORLD_TOLERANCE 0.1
/* A whole planet at a small region's detail would not fit in memory, so it gets about this many. */
#define REGION_VERTICES 2e6
/* For each vertex, while points are scattered and triangulated. */
#define MESH_BYTES 140.0

static bool is_mesh(int32_t shape) { return shape == GULLY_TIN || shape == GULLY_TIN_SPHERE; }

static GullyShape target_shape(const GullyImport *import, const GullySurface *from) {
    return import->shape == GULLY_KEEP_SHAPE ? from->shape : (GullyShape)import->shape;
}

static bool changes_surface(const GullyImport *import, const GullySurface *from) {
    if (target_shape(import, from) != from->shape) return true;
    if (!is_mesh((int32_t)from->shape)) return import->level >= 0 && import->level != from->level;
    return import->points > 0 || (from->radius > 0 && !isnan(import->planet_radius) &&
                                  import->planet_radius != from->radius);
}

/* The vertices that hold a terrain's detail. */
static double detail(const GullyTerrain *terrain, GullyShape shape) {
    const GullySurface *from = terrain->surface;
    if (from->radius > 0 || !gully_is_sphere((int32_t)shape)) return from->vertex_count;
    /* A map's rows crowd towards the poles, so fewer vertices hold the detail at its equator. */
    const double own = from->vertex_count * (2 / GULLY_PI);
    if (from->shape != GULLY_PLANE || !gully_needs_reprojecting(terrain)) return own;
    const double rows = gully_planet_rows(terrain);
    return fmin(2 * rows * rows * (2 / GULLY_PI), fmax(own, REGION_VERTICES));
}

static int32_t matching_level(const GullyTerrain *terrain, GullyShape shape) {
    const double vertices = detail(terrain, shape);
    int32_t level = 0;
    while (level < GULLY_MAX_LEVEL && 1.5 * (double)gully_shape_vertices(shape, level) < vertices)
        level++;
    return level;
}

static GullySurface *flat_surface(const GullyInput *input, const GullySurface *from,
                                  uint32_t points, GullyError *error) {
    const GullyImport *import = input->import;
    const double width = from->radius > 0 ? 2 * GULLY_PI * from->radius : from->width;
    const double height = from->radius > 0 ? width / 2 : from->height;
    if (target_shape(import, from) == GULLY_TIN)
        return gully_surface_tin(width, height, points, 1, input->run, error);
    GullyView view = gully_view(from, GULLY_PROJECTION_MAP, 0);
    if (import->level >= 0) view.width = view.height = (1 << import->level) + 1;
    double cells[2];
    gully_view_cells(from, &view, cells);
    return gully_surface_plane(view.width, view.height, cells[0], cells[1], error);
}

static GullySurface *target_surface(const GullyInput *input, const GullyTerrain *terrain,
                                    GullyError *error) {
    const GullyImport *import = input->import;
    const GullySurface *from = terrain->surface;
    const GullyShape shape = target_shape(import, from);
    const uint32_t points =
        import->points
            ? (uint32_t)import->points
            : (uint32_t)gully_clamp(detail(terrain, shape), GULLY_MIN_POINTS, GULLY_MAX_POINTS);
    const int32_t level = import->level >= 0 ? import->level : matching_level(terrain, shape);
    /* The input is held until the result is made. */
    const double vertices =
        is_mesh((int32_t)shape) ? points : (double)gully_shape_vertices(shape, level);
    const double layers = (double)terrain->layer_count * sizeof(float);
    if (!gully_require_memory((from->vertex_count + vertices) * layers +
                                  (is_mesh((int32_t)shape) ? vertices * MESH_BYTES : 0),
                              "giving it that shape", error))
        return NULL;

    if (!gully_is_sphere((int32_t)shape)) {
        GullySurface *flat = flat_surface(input, from, points, error);
        if (flat && (shape == GULLY_PLANE || from->border != GULLY_BORDER_WRAP))
            flat->border = from->border;
        return flat;
    }
    const double radius =
        from->radius > 0 && isnan(import->planet_radius)
            ? from->radius
            : gully_import_radius(import, terrain->origin ? &terrain->origin->source : NULL);
    if (shape == GULLY_TIN_SPHERE)
        return gully_surface_tin_sphere(radius, points, 1, input->run, error);
    return gully_surface_create(shape, level, radius, error);
}

static bool is_roughly_world(const GullySurface *plane) {
    return fabs(plane->columns / (2.0 * plane->rows) - 1) <= WORLD_TOLERANCE;
}

static bool is_regional(const GullyTerrain *plane) {
    const GullyLabel *source = plane->origin ? &plane->origin->source : NULL;
    return source && source->place.known && (source->place.degrees || !source->place.invented) &&
           !gully_place_is_globe(&source->place, source->columns, source->rows);
}

/* Makes the plane an equirectangular map from -180 degrees, and returns the sphere for it. */
static GullySurface *prepare_map(const GullyInput *input, GullyTerrain **terrain,
                                 GullyError *error) {
    const GullySurface *plane = (*terrain)->surface;
    if (!gully_needs_reprojecting(*terrain)) {
        const bool nowhere =
            is_regional(*terrain) && !gully_place_is_located(&(*terrain)->origin->source.place);
        if (nowhere)
            gully_note(input->notes,
                       "%s names no coordinate system, and is stretched over the whole planet",
                       input->path);
        else if (!is_roughly_world(plane))
            gully_note(input->notes,
                       "%s is %d x %d, not 2:1, and is stretched over the whole planet",
                       input->path, plane->columns, plane->rows);
        if (nowhere) (*terrain)->origin->source.place = (GullyPlace){0};
        return gully_align_globe(terrain, error) ? target_surface(input, *terrain, error) : NULL;
    }
    GullySurface *sphere = target_surface(input, *terrain, error);
    if (sphere && gully_reproject(terrain, GULLY_FILTER_SMOOTH, sphere, input->run, error)) {
        const GullyExtremes range =
            gully_extremes((*terrain)->heights, (*terrain)->surface->vertex_count, input->run);
        if (range.voids)
            gully_note(input->notes,
                       "%s is laid at its own place, and the rest of the planet is void",
                       input->path);
        if (!isnan(range.low)) return sphere;
        gully_set_error(error, GULLY_INVALID,
                        "%s covers less than one cell of that planet; leave it flat, or raise %s",
                        input->path, sphere->level < 0 ? "--points" : "--level");
    }
    gully_surface_destroy(sphere);
    return NULL;
}

static bool wrap(const GullyInput *input, GullyTerrain **terrain, GullyError *error) {
    /* The edges of a reprojected map were never edges on the ground. */
    const bool join = !gully_needs_reprojecting(*terrain);
    GullySurface *target = prepare_map(input, terrain, error);
    GullyTerrain *planet = target ? gully_wrap_map(input, *terrain, target, join, error) : NULL;
    if (!planet) return false;
    const GullySurface *sphere = planet->surface;
    if (isnan(input->import->planet_radius) || (input->import->level < 0 && sphere->level >= 0))
        gully_note(input->notes,
                   "%s is wrapped round %u vertices at a radius of %.7g m; %s and --planet-radius "
                   "change that",
                   input->path, sphere->vertex_count, sphere->radius,
                   sphere->level < 0 ? "--points" : "--level");
    gully_terrain_destroy(*terrain);
    *terrain = planet;
    return true;
}

/* The source's coast carries over if it had not moved. */
static bool resample(const GullyInput *input, GullyTerrain **terrain, GullyError *error) {
    GullyTerrain *old = *terrain;
    GullyTerrain *moved =
        gully_terrain_resample(old, target_surface(input, old, error), input->run, error);
    if (!moved) return false;
    if (gully_origin_coast_words(old) &&
        old->origin->coast_hash == gully_coast_hash(old, input->run))
        moved->origin->coast_hash = gully_coast_hash(moved, input->run);
    gully_terrain_destroy(old);
    *terrain = moved;
    return true;
}

static bool smooth_terraces(const GullyInput *input, GullyTerrain *terrain, bool resampling,
                            GullyError *error) {
    const GullyTerraces choice = input->import->terraces;
    GullyOrigin *origin = terrain->origin;
    if (!origin || !(origin->terrace_step > 0) || terrain->surface->shape != GULLY_PLANE)
        return true;
    const double step = origin->terrace_step;
    if (resampling || choice != GULLY_TERRACES_AUTO) origin->terrace_step = 0;
    if (choice == GULLY_TERRACES_KEEP || (choice == GULLY_TERRACES_AUTO && !resampling))
        return true;
    gully_note(input->notes,
               "%s: its steps of %.3g m are smoothed into slopes; --terraces keep leaves them",
               input->path, step);
    return gully_smooth_terraces(terrain, step, input->run, error);
}

static bool check_request(const GullyImport *import, const GullySurface *from, GullyError *error) {
    const GullyShape shape = target_shape(import, from);
    if (is_mesh((int32_t)shape) ? import->level >= 0 : import->points > 0)
        return GULLY_FAIL(
            error, GULLY_INVALID, "the shape %s is sized by %s", gully_shape_names[shape],
            is_mesh((int32_t)shape) ? "--points, not --level" : "--level, not --points");
    if (!isnan(import->planet_radius) && from->radius == 0 && !gully_is_sphere((int32_t)shape))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--planet-radius needs a planet: add --shape cube, icosa or octa");
    return true;
}

bool gully_reshape(const GullyInput *input, GullyTerrain **terrain, GullyError *error) {
    const GullySurface *from = (*terrain)->surface;
    const bool changes = changes_surface(input->import, from), plane = from->shape == GULLY_PLANE;
    if (!check_request(input->import, from, error) ||
        !smooth_terraces(input, *terrain, changes, error))
        return false;
    if (plane && gully_import_wraps(input->import)) return wrap(input, terrain, error);
    if (plane && input->import->shape == GULLY_KEEP_SHAPE && (*terrain)->origin && !input->part &&
        is_roughly_world(from) && !is_regional(*terrain))
        gully_note(input->notes,
                   "%s is about 2:1 and is read as a flat plane; if it is a whole world, wrap it "
                   "with --shape cube --level %d",
                   input->path, matching_level(*terrain, GULLY_CUBE));
    return !changes || resample(input, terrain, error);
}
