/* The vertices and triangles of any surface. */
#include "core/surface/atlas.h"
#include <assert.h>
#include <gully/mesh.h>
#include <string.h>

GullyVec3 gully_surface_position(const GullySurface *surface, uint32_t vertex) {
    const GullyMesh *mesh = surface->mesh;
    if (!mesh) return gully_chart_position(surface, gully_chart_point(surface, vertex));
    assert(vertex < surface->vertex_count);
    return gully_mesh_position(mesh, vertex);
}

/* Fills positions up to the end of the vertex's row, and returns how many. */
static uint32_t row_positions(const GullySurface *surface, uint32_t first, uint32_t count,
                              double *x, double *y, double *z) {
    const GullyChartPoint point = gully_chart_point(surface, first);
    const bool unowned = surface->atlas && first >= surface->vertex_count - 2;
    const uint32_t left = unowned ? 1 : (uint32_t)(surface->columns - (int32_t)point.i);
    const int32_t length = (int32_t)(count < left ? count : left);
    if (surface->atlas) {
        gully_atlas_row(surface->atlas, point, length, surface->radius, x, y, z);
    } else {
        const double north = gully_chart_position(surface, point).y, cell = surface->cell_x;
        for (int32_t k = 0; k < length; k++) {
            x[k] = (point.i + k) * cell;
            y[k] = north;
            z[k] = 0;
        }
    }
    return (uint32_t)length;
}

void gully_surface_positions(const GullySurface *surface, uint32_t first, uint32_t count, double *x,
                             double *y, double *z) {
    assert((uint64_t)first + count <= surface->vertex_count);
    if (surface->mesh) {
        for (uint32_t k = 0; k < count; k++) {
            const GullyVec3 position = gully_surface_position(surface, first + k);
            x[k] = position.x;
            y[k] = position.y;
            z[k] = position.z;
        }
        return;
    }
    for (uint32_t k = 0; k < count;)
        k += row_positions(surface, first + k, count - k, x + k, y + k, z + k);
}

GullyVec3 gully_surface_up(const GullySurface *surface, GullyVec3 point) {
    return surface->radius > 0 ? gully_unit(point) : gully_vec3(0, 0, 1);
}

double gully_surface_area(const GullySurface *surface, uint32_t vertex) {
    assert(vertex < surface->vertex_count);
    if (surface->mesh) return (double)surface->mesh->areas[vertex];
    if (surface->row_widths)
        return surface->row_widths[vertex / (uint32_t)surface->columns] * surface->cell_y;
    if (!surface->atlas) return surface->cell_x * surface->cell_y;
    /* The last two vertices are corners, like each chart's first. */
    const uint32_t place = vertex & ((1U << 2 * surface->level) - 1);
    return (double)surface->chart_areas[vertex >= surface->vertex_count - 2 ? 0 : place];
}

GullyVec3 gully_surface_offset(const GullySurface *surface, uint32_t from, uint32_t to) {
    GullyVec3 offset =
        gully_sub(gully_surface_position(surface, to), gully_surface_position(surface, from));
    if (surface->shape == GULLY_PLANE && surface->border == GULLY_BORDER_WRAP) {
        offset.x = remainder(offset.x, surface->columns * surface->cell_x);
        offset.y = remainder(offset.y, surface->rows * surface->cell_y);
    }
    if (surface->row_widths) {
        const uint32_t columns = (uint32_t)surface->columns;
        offset.x *= (surface->row_widths[from / columns] + surface->row_widths[to / columns]) /
                    (2 * surface->cell_x);
    }
    return offset;
}

static int32_t add_neighbour(uint32_t *neighbours, int32_t count, uint32_t vertex, uint32_t other) {
    if (other == GULLY_NO_VERTEX || other == vertex) return count;
    for (int32_t k = 0; k < count; k++)
        if (neighbours[k] == other) return count;
    neighbours[count] = other;
    return count + 1;
}

/* The grid does not lie flat round a sphere's corner, so each chart there gives its own part. */
static int32_t corner_neighbours(const GullySurface *surface, uint32_t vertex,
                                 uint32_t *neighbours) {
    const int32_t(*steps)[2], step_count = gully_grid_steps(surface->shape, &steps);
    const int32_t side = surface->columns;
    int32_t count = 0;
    for (int32_t chart = 0; chart < surface->chart_count; chart++)
        for (int32_t corner = 0; corner < GULLY_EDGES; corner++) {
            const GullyOwner owner = surface->atlas->corner_owners[chart][corner];
            if (gully_atlas_vertex(surface->atlas, owner.chart, owner.i, owner.j) != vertex)
                continue;
            for (int32_t k = 0; k < step_count; k++) {
                const int32_t i = (corner == 1 || corner == 2 ? side : 0) + steps[k][0];
                const int32_t j = (corner >= 2 ? side : 0) + steps[k][1];
                if (i >= 0 && j >= 0 && i <= side && j <= side)
                    count = add_neighbour(neighbours, count, vertex,
                                          gully_chart_vertex(surface, chart, i, j));
            }
        }
    return count;
}

int32_t gully_surface_neighbours(const GullySurface *surface, uint32_t vertex,
                                 uint32_t neighbours[GULLY_MAX_NEIGHBOURS]) {
    if (surface->mesh) return gully_mesh_neighbours(surface->mesh, vertex, neighbours);
    const GullyChartPoint point = gully_chart_point(surface, vertex);
    const int32_t i = (int32_t)point.i, j = (int32_t)point.j;
    const int32_t(*steps)[2], step_count = gully_grid_steps(surface->shape, &steps);
    if (i > 0 && j > 0 && i < surface->columns - 1 && j < surface->rows - 1) {
        for (int32_t k = 0; k < step_count; k++)
            neighbours[k] = vertex + (uint32_t)(steps[k][1] * surface->columns + steps[k][0]);
        return step_count;
    }
    if (surface->atlas && i % surface->columns == 0 && j % surface->rows == 0)
        return corner_neighbours(surface, vertex, neighbours);
    int32_t count = 0;
    for (int32_t k = 0; k < step_count; k++)
        count = add_neighbour(
            neighbours, count, vertex,
            gully_chart_vertex(surface, point.chart, i + steps[k][0], j + steps[k][1]));
    return count;
}

bool gully_surface_on_rim(const GullySurface *surface, uint32_t vertex) {
    assert(vertex < surface->vertex_count);
    const GullyMesh *mesh = surface->mesh;
    if (mesh) return mesh->twins[mesh->spokes[vertex]] == GULLY_NO_EDGE;
    if (surface->atlas || surface->border == GULLY_BORDER_WRAP) return false;
    const GullyChartPoint point = gully_chart_point(surface, vertex);
    return point.i == 0 || point.j == 0 || point.i == surface->columns - 1 ||
           point.j == surface->rows - 1;
}

static void put_cell(uint32_t *indices, uint32_t origin, uint32_t right, uint32_t down,
                     uint32_t far) {
    indices[0] = origin;
    indices[1] = down;
    indices[2] = far;
    indices[3] = origin;
    indices[4] = far;
    indices[5] = right;
}

/* Writes whole cells up to the end of their row, and returns how many. */
static int32_t row_cells(const GullySurface *surface, uint64_t cell, uint64_t most,
                         uint32_t *indices) {
    const int32_t columns = surface->columns - (surface->atlas ? 0 : 1);
    const int32_t row = (int32_t)(cell / (uint64_t)columns);
    const int32_t first = (int32_t)(cell % (uint64_t)columns);
    const int32_t chart = row / surface->rows, j = row % surface->rows;
    const int32_t count = most < (uint64_t)(columns - first) ? (int32_t)most : columns - first;
    const int32_t inner =
        j + 1 < surface->rows ? gully_mini(count, surface->columns - 1 - first) : 0;
    const uint32_t origin = gully_chart_vertex(surface, chart, first, j);
    const uint32_t below = origin + (uint32_t)surface->columns;
    for (uint32_t k = 0; k < (uint32_t)inner; k++)
        put_cell(indices + (size_t)6 * k, origin + k, origin + k + 1, below + k, below + k + 1);
    for (int32_t k = inner, i = first + inner; k < count; k++, i++)
        put_cell(indices + 6 * k, origin + (uint32_t)k,
                 gully_chart_vertex(surface, chart, i + 1, j),
                 gully_chart_vertex(surface, chart, i, j + 1),
                 gully_chart_vertex(surface, chart, i + 1, j + 1));
    return count;
}

void gully_surface_triangles(const GullySurface *surface, uint64_t first, uint64_t count,
                             uint32_t *indices) {
    assert(first + count <= surface->triangle_count);
    if (surface->mesh) {
        memcpy(indices, surface->mesh->corners + 3 * first, 3 * count * sizeof *indices);
        return;
    }
    for (uint64_t done = 0; done < count;) {
        const uint64_t triangle = first + done, cells = (count - done) / 2;
        if (triangle % 2 == 0 && cells > 0) {
            done += 2 * (uint64_t)row_cells(surface, triangle / 2, cells, indices + 3 * done);
        } else {
            uint32_t pair[6];
            row_cells(surface, triangle / 2, 1, pair);
            memcpy(indices + 3 * done++, pair + 3 * (triangle % 2), 3 * sizeof *indices);
        }
    }
}
