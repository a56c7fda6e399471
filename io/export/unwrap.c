#include "io/export/unwrap.h"
#include <string.h>

/* Each pole splits one triangle into three, or two into four, and each has a corner of its own in
 * every triangle round it. */
enum { SPARE_TRIANGLES = 8, SPARE_CORNERS = 4 * GULLY_MAX_NEIGHBOURS };

typedef struct Builder {
    GullyModel *model;
    const GullyModelVertex *corners;
    uint32_t (*numbers)[2]; /* by corner, then west or east of the date line: its vertex, plus 1 */
    size_t most_vertices, most_triangles;
} Builder;

static uint32_t add_vertex(GullyModel *model, const GullyModelVertex *corner, double u) {
    const size_t vertex = model->vertex_count++;
    const GullyVec3 east = model->wraps ? gully_direction(0, 360 * u - 90) : gully_vec3(1, 0, 0);
    gully_model_put(model->positions + 3 * vertex, corner->position);
    gully_model_put(model->normals + 3 * vertex, corner->normal);
    gully_model_put(
        model->tangents + 4 * vertex,
        gully_unit(gully_add_scaled(east, corner->normal, -gully_dot(east, corner->normal))));
    model->tangents[4 * vertex + 3] = 1;
    model->uvs[2 * vertex] = (float)u;
    model->uvs[2 * vertex + 1] = (float)corner->v;
    memcpy(model->colours + 3 * vertex, corner->colour, 3);
    return (uint32_t)vertex;
}

static uint32_t shared_vertex(const Builder *builder, uint32_t index, bool beyond) {
    uint32_t *number = &builder->numbers[index][beyond];
    if (*number == 0)
        *number = 1 + add_vertex(builder->model, &builder->corners[index],
                                 builder->corners[index].u + beyond);
    return *number - 1;
}

static void add_triangle(GullyModel *model, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c};
    memcpy(model->indices + 3 * (size_t)model->triangle_count++, corners, sizeof corners);
}

static bool is_pole(const GullyModelVertex *corner) { return fabs(corner->v - 0.5) > 0.5 - 1e-9; }

/* The pole takes the middle longitude of the edge across from it. */
static void add_at_pole(const Builder *builder, const GullyModelVertex *pole, uint32_t a,
                        uint32_t b) {
    const double from = builder->corners[a].u, to = builder->corners[b].u;
    const bool crosses = fabs(to - from) > 0.5;
    const uint32_t first = shared_vertex(builder, a, crosses && from < to);
    const uint32_t second = shared_vertex(builder, b, crosses && to < from);
    add_triangle(builder->model, first, second,
                 add_vertex(builder->model, pole, 0.5 * (from + to + crosses)));
}

/* False if the triangle holds no pole. */
static bool split_at_pole(const Builder *builder, const uint32_t index[3]) {
    const GullyModelVertex *corners[3] = {&builder->corners[index[0]], &builder->corners[index[1]],
                                          &builder->corners[index[2]]};
    double weights[3], total = 0;
    for (size_t k = 0; k < 3; k++) {
        weights[k] = gully_cross(corners[(k + 1) % 3]->position, corners[(k + 2) % 3]->position).z;
        total += weights[k];
    }
    const double on_edge = 1e-9;
    GullyModelVertex pole = {.v = total > 0 ? 0 : 1};
    for (size_t k = 0; k < 3; k++) {
        if (!(weights[k] / total > -on_edge)) return false;
        pole.position = gully_add_scaled(pole.position, corners[k]->position, weights[k] / total);
        pole.normal = gully_add_scaled(pole.normal, corners[k]->normal, weights[k] / total);
    }
    pole.normal = gully_unit(pole.normal);
    memcpy(pole.colour, corners[0]->colour, sizeof pole.colour);
    for (size_t k = 0; k < 3; k++)
        if (weights[k] / total > on_edge)
            add_at_pole(builder, &pole, index[(k + 1) % 3], index[(k + 2) % 3]);
    return true;
}

static void add_any(const Builder *builder, const uint32_t index[3]) {
    double low = 1, high = 0;
    for (size_t k = 0; builder->model->wraps && k < 3; k++) {
        const GullyModelVertex *corner = &builder->corners[index[k]];
        if (is_pole(corner)) {
            add_at_pole(builder, corner, index[(k + 1) % 3], index[(k + 2) % 3]);
            return;
        }
        low = fmin(low, corner->u);
        high = fmax(high, corner->u);
    }
    if (high - low > 0.49 && split_at_pole(builder, index)) return;
    uint32_t vertices[3];
    for (size_t k = 0; k < 3; k++)
        vertices[k] = shared_vertex(builder, index[k], high - builder->corners[index[k]].u > 0.5);
    add_triangle(builder->model, vertices[0], vertices[1], vertices[2]);
}

static bool has_room(const Builder *builder) {
    const GullyModel *model = builder->model;
    return !model->wraps || ((size_t)model->vertex_count + 9 <= builder->most_vertices &&
                             (size_t)model->triangle_count + 3 <= builder->most_triangles);
}

bool gully_model_build(GullyModel *model, const GullyModelVertex *corners, uint32_t corner_count,
                       const uint32_t *indices, uint32_t triangle_count, GullyError *error) {
    /* Pages that are never touched cost nothing. */
    const size_t room = model->wraps ? 2 * (size_t)corner_count + SPARE_CORNERS : corner_count;
    model->positions = gully_allocate(room, 3 * sizeof(float), error);
    model->normals = gully_allocate(room, 3 * sizeof(float), error);
    model->tangents = gully_allocate(room, 4 * sizeof(float), error);
    model->uvs = gully_allocate(room, 2 * sizeof(float), error);
    model->colours = gully_allocate(room, 3, error);
    model->indices =
        gully_allocate((size_t)triangle_count + SPARE_TRIANGLES, 3 * sizeof(uint32_t), error);
    const Builder builder = {model, corners,
                             gully_allocate(corner_count, sizeof *builder.numbers, error), room,
                             (size_t)triangle_count + SPARE_TRIANGLES};
    bool ok = model->positions && model->normals && model->tangents && model->uvs &&
              model->colours && model->indices && builder.numbers;
    for (size_t t = 0; ok && t < triangle_count; t++) {
        ok = has_room(&builder) ||
             GULLY_FAIL(error, GULLY_BAD_DATA, "the mesh folds over itself at a pole");
        if (ok) add_any(&builder, indices + 3 * t);
    }
    gully_free(builder.numbers);
    return ok;
}

void gully_model_release(GullyModel *model) {
    void *const parts[] = {model->positions, model->normals, model->tangents,
                           model->uvs,       model->colours, model->indices};
    for (size_t k = 0; k < GULLY_COUNT(parts); k++) gully_free(parts[k]);
    gully_free(model->colour_map.png);
    gully_free(model->normal_map.png);
}
