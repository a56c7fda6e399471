/* Making and releasing surfaces. */
#include "core/surface/atlas.h"
#include <assert.h>
#include <gully/mesh.h>
#include <stdio.h>
#include <string.h>

const char *const gully_shape_names[] = {"plane", "octa",       "icosa", "cube",
                                         "tin",   "tin-sphere", NULL};
const char *const gully_border_names[] = {"open", "walled", "wrap", NULL};

static const int32_t chart_counts[] = {
    [GULLY_PLANE] = 1, [GULLY_OCTA] = 4, [GULLY_ICOSA] = 10, [GULLY_CUBE] = 6};

uint64_t gully_shape_vertices(GullyShape shape, int32_t level) {
    if ((uint32_t)shape > GULLY_CUBE || level < 0 || level > 30) return 0;
    const uint64_t side = (uint64_t)1 << level;
    return shape == GULLY_PLANE ? (side + 1) * (side + 1)
                                : (uint64_t)chart_counts[shape] * side * side + 2;
}

/* Wide enough for any map, and narrow enough that areas and volumes fit a float. */
static bool check_length(double metres, const char *what, GullyError *error) {
    return (metres >= 1e-6 && metres <= 1e10) ||
           GULLY_FAIL(error, GULLY_INVALID, "%s must be from 1e-06 to 1e+10 m, not %g", what,
                      metres);
}

static GullySurface *copy_of(GullySurface model, GullyError *error) {
    GullySurface *surface = gully_allocate(1, sizeof *surface, error);
    if (!surface) return NULL;
    *surface = model;
    surface->spacing = sqrt(surface->area / surface->vertex_count);
    return surface;
}

GullySurface *gully_surface_plane(int32_t columns, int32_t rows, double cell_x, double cell_y,
                                  GullyError *error) {
    const int64_t count = (int64_t)columns * rows;
    if (columns < 1 || rows < 1 || columns > GULLY_MAX_SIDE || rows > GULLY_MAX_SIDE ||
        count > INT32_MAX) {
        gully_set_error(error, GULLY_INVALID,
                        "a plane of %d x %d is past the limit: 1 to %d a side, and %d vertices",
                        columns, rows, GULLY_MAX_SIDE, INT32_MAX);
        return NULL;
    }
    if (!check_length(cell_x, "the cell size", error) ||
        !check_length(cell_y, "the cell size", error))
        return NULL;
    int32_t level = -1;
    for (int32_t k = 0; k <= GULLY_MAX_LEVEL; k++)
        if (columns == rows && columns == (1 << k) + 1) level = k;
    return copy_of(
        (GullySurface){.shape = GULLY_PLANE,
                       .level = level,
                       .vertex_count = (uint32_t)count,
                       .triangle_count = 2 * (uint64_t)(columns - 1) * (uint64_t)(rows - 1),
                       .width = (columns - 1) * cell_x,
                       .height = (rows - 1) * cell_y,
                       .cell_x = cell_x,
                       .cell_y = cell_y,
                       .area = (double)count * cell_x * cell_y,
                       .chart_count = 1,
                       .columns = columns,
                       .rows = rows},
        error);
}

bool gully_surface_set_row_widths(GullySurface *plane, const double *widths, GullyError *error) {
    assert(plane && plane->shape == GULLY_PLANE);
    const size_t rows = (size_t)plane->rows;
    double *copy = NULL, area = (double)plane->vertex_count * plane->cell_x * plane->cell_y;
    if (widths) {
        area = 0;
        for (size_t j = 0; j < rows; j++) {
            if (!check_length(widths[j], "a row's cell width", error)) return false;
            area += widths[j] * plane->cell_y * plane->columns;
        }
        if (!(copy = gully_allocate(rows, sizeof *copy, error))) return false;
        memcpy(copy, widths, rows * sizeof *copy);
    }
    gully_free(plane->row_widths);
    plane->row_widths = copy;
    plane->area = area;
    plane->spacing = sqrt(area / plane->vertex_count);
    return true;
}

static size_t chart_size(const GullySurface *surface) {
    return (size_t)surface->columns * (size_t)surface->rows;
}

static bool allocate_sphere_tables(GullySurface *surface, GullyError *error) {
    surface->atlas = gully_allocate(1, sizeof *surface->atlas, error);
    surface->chart_areas = gully_allocate(chart_size(surface), sizeof(float), error);
    return surface->atlas && surface->chart_areas;
}

static GullySurface *create_sphere(GullyShape shape, int32_t level, double radius,
                                   GullyError *error) {
    const uint64_t count = gully_shape_vertices(shape, level);
    GullySurface *surface = copy_of((GullySurface){.shape = shape,
                                                   .level = level,
                                                   .vertex_count = (uint32_t)count,
                                                   .triangle_count = 2 * (count - 2),
                                                   .radius = radius,
                                                   .area = 4 * GULLY_PI * radius * radius,
                                                   .chart_count = chart_counts[shape],
                                                   .columns = 1 << level,
                                                   .rows = 1 << level},
                                    error);
    if (surface && allocate_sphere_tables(surface, error)) {
        gully_atlas_init(surface->atlas, shape, surface->columns);
        if (gully_atlas_areas(surface->atlas, surface->area, surface->chart_areas, error))
            return surface;
    }
    gully_surface_destroy(surface);
    return NULL;
}

static bool check_level(GullyShape shape, int32_t level, GullyError *error) {
    if ((uint32_t)shape > GULLY_CUBE)
        return GULLY_FAIL(error, GULLY_INVALID, "only plane, octa, icosa and cube have levels");
    if (level < 0 || level > GULLY_MAX_LEVEL)
        return GULLY_FAIL(error, GULLY_INVALID, "level %d is past the limit: levels are 0 to %d",
                          level, GULLY_MAX_LEVEL);
    /* A surface is of no use without heights, and a sphere keeps one chart's areas. */
    const double vertices = (double)gully_shape_vertices(shape, level);
    const double layers = shape == GULLY_PLANE ? 1 : 1 + 1.0 / chart_counts[shape];
    char what[64];
    snprintf(what, sizeof what, "%s at level %d", gully_shape_names[shape], level);
    return gully_require_memory(vertices * layers * sizeof(float), what, error);
}

GullySurface *gully_surface_create(GullyShape shape, int32_t level, double size,
                                   GullyError *error) {
    if (!check_level(shape, level, error) ||
        !check_length(size, shape == GULLY_PLANE ? "the extent" : "the radius", error))
        return NULL;
    if (shape != GULLY_PLANE) return create_sphere(shape, level, size, error);
    const int32_t cells = 1 << level;
    return gully_surface_plane(cells + 1, cells + 1, size / cells, size / cells, error);
}

GullySurface *gully_surface_from_mesh(GullyMesh *mesh, double radius, GullyError *error) {
    GullySurface *surface = NULL;
    if (mesh && (radius == 0 || check_length(radius, "the radius", error)) &&
        gully_mesh_connect(mesh, radius, error)) {
        GullySurface model = {.shape = radius > 0 ? GULLY_TIN_SPHERE : GULLY_TIN,
                              .level = -1,
                              .vertex_count = mesh->vertex_count,
                              .triangle_count = mesh->triangle_count,
                              .radius = radius,
                              .mesh = mesh};
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            model.area += (double)mesh->areas[v];
            if (radius > 0) continue;
            if ((double)mesh->x[v] > model.width) model.width = (double)mesh->x[v];
            if ((double)mesh->y[v] > model.height) model.height = (double)mesh->y[v];
        }
        surface = copy_of(model, error);
    }
    if (!surface) gully_mesh_destroy(mesh);
    return surface;
}

GullySurface *gully_surface_clone(const GullySurface *surface, GullyError *error) {
    assert(surface);
    GullySurface *clone = copy_of(*surface, error);
    if (!clone) return NULL;
    if (surface->mesh) {
        clone->mesh = gully_mesh_clone(surface->mesh, error);
        if (clone->mesh) return clone;
    } else if (!surface->atlas) {
        clone->row_widths = NULL;
        if (gully_surface_set_row_widths(clone, surface->row_widths, error)) return clone;
    } else if (allocate_sphere_tables(clone, error)) {
        *clone->atlas = *surface->atlas;
        memcpy(clone->chart_areas, surface->chart_areas, chart_size(surface) * sizeof(float));
        return clone;
    }
    gully_surface_destroy(clone);
    return NULL;
}

void gully_surface_destroy(GullySurface *surface) {
    if (!surface) return;
    if (surface->mesh) gully_mesh_destroy(surface->mesh);
    gully_free(surface->row_widths);
    gully_free(surface->chart_areas);
    gully_free(surface->atlas);
    gully_free(surface);
}
