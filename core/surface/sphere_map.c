/* Where a sphere's charts lie: the maps, their inverses, and the areas that they give. */
#include "core/surface/atlas.h"
#include "core/surface/cube_map.h"

/* A point of a triangular face is the sum of the face's corners, each by its warped barycentric
 * weight. The warp's two constants were searched for the least spread in area. */
static inline double warp(double t, double a, double b) { return t + t * (1 - t) * (a + b * t); }

static inline double warp_slope(double t, double a, double b) {
    return 1 + a + t * (2 * (b - a) - 3 * b * t);
}

static inline void put(GullyVec3 point, double radius, double *x, double *y, double *z) {
    const double scale = radius / gully_length(point);
    *x = point.x * scale, *y = point.y * scale, *z = point.z * scale;
}

static void cube_row(const GullyAtlas *atlas, GullyChartPoint first, int32_t count, double radius,
                     double *restrict x, double *restrict y, double *restrict z) {
    const double cell = 2.0 / atlas->side, v = first.j * cell - 1;
    for (int32_t k = 0; k < count; k++)
        put(gully_cube_point(first.chart, (first.i + k) * cell - 1, v), radius, x + k, y + k,
            z + k);
}

static void rhombus_row(const GullyAtlas *atlas, GullyChartPoint first, int32_t count,
                        double radius, double *restrict x, double *restrict y, double *restrict z) {
    const GullyVec3 *corners = atlas->corners[first.chart];
    const GullyVec3 west = corners[0], north = corners[1], east = corners[2], south = corners[3];
    const double a = atlas->warp_a, b = atlas->warp_b;
    const double cell = 1.0 / atlas->side, v = first.j * cell;
    const int32_t diagonal = gully_clampi((int32_t)ceil(first.j - first.i), 0, count);
    const GullyVec3 fixed_west = gully_scale(west, warp(1 - v, a, b));
    const GullyVec3 fixed_east = gully_scale(east, warp(v, a, b));
    for (int32_t k = 0; k < diagonal; k++) {
        const double u = (first.i + k) * cell;
        put(gully_add_scaled(gully_add_scaled(fixed_west, east, warp(u, a, b)), south,
                             warp(v - u, a, b)),
            radius, x + k, y + k, z + k);
    }
    for (int32_t k = diagonal; k < count; k++) {
        const double u = (first.i + k) * cell;
        put(gully_add_scaled(gully_add_scaled(fixed_east, west, warp(1 - u, a, b)), north,
                             warp(u - v, a, b)),
            radius, x + k, y + k, z + k);
    }
}

void gully_atlas_row(const GullyAtlas *atlas, GullyChartPoint first, int32_t count, double radius,
                     double *x, double *y, double *z) {
    if (atlas->shape == GULLY_CUBE)
        cube_row(atlas, first, count, radius, x, y, z);
    else
        rhombus_row(atlas, first, count, radius, x, y, z);
}

/* Newton's method, for weights that sum to 1 and whose warps are in the given proportion. */
static void unwarp(const double warped[3], double a, double b, double weights[3]) {
    const double sum = warped[0] + warped[1] + warped[2];
    for (int32_t k = 0; k < 3; k++) weights[k] = warped[k] / sum;
    for (int32_t pass = 0; pass < 4; pass++) {
        double have[3], want[3];
        for (int32_t k = 0; k < 3; k++) {
            const double inverse_slope = 1 / warp_slope(weights[k], a, b);
            have[k] = warp(weights[k], a, b) * inverse_slope;
            want[k] = warped[k] * inverse_slope;
        }
        const double scale = (have[0] + have[1] + have[2]) / (want[0] + want[1] + want[2]);
        for (int32_t k = 0; k < 3; k++) weights[k] += scale * want[k] - have[k];
    }
}

static int32_t rhombus_locate(const GullyAtlas *atlas, GullyVec3 direction, double *u, double *v) {
    int32_t face = 0;
    double nearest = 0;
    for (int32_t k = 0; k < 2 * atlas->chart_count; k++) {
        const double nearness = gully_dot(direction, atlas->face_centres[k]);
        if (nearness > nearest) nearest = nearness, face = k;
    }
    double warped[3], weights[3];
    for (int32_t k = 0; k < 3; k++) warped[k] = gully_dot(direction, atlas->face_duals[face][k]);
    unwarp(warped, atlas->warp_a, atlas->warp_b, weights);
    *u = face % 2 ? weights[2] : 1 - weights[0];
    *v = face % 2 ? 1 - weights[0] : weights[2];
    return face / 2;
}

/* A direction that is zero or not finite gives 0, so that it cannot index outside a layer. */
static double within_chart(double t, int32_t side) { return t > 0 ? (t < 1 ? t : 1) * side : 0; }

GullyChartPoint gully_atlas_locate(const GullyAtlas *atlas, GullyVec3 direction) {
    double u, v;
    int32_t chart;
    if (atlas->shape == GULLY_CUBE) {
        chart = gully_cube_locate(direction, &u, &v);
        u = (u + 1) / 2, v = (v + 1) / 2;
    } else {
        chart = rhombus_locate(atlas, direction, &u, &v);
    }
    return (GullyChartPoint){chart, within_chart(u, atlas->side), within_chart(v, atlas->side)};
}

typedef struct AreaRow {
    double *x, *y, *z, *shares;
} AreaRow;

static GullyVec3 row_point(const AreaRow *row, int32_t i) {
    return gully_vec3(row->x[i], row->y[i], row->z[i]);
}

/* Shares the cells between two rows among their corners; only ratios matter. */
static void share_cells(const GullyAtlas *atlas, const AreaRow *top, const AreaRow *bottom) {
    bottom->shares[0] = 0;
    for (int32_t i = 0; i < atlas->side; i++) {
        const GullyVec3 origin = row_point(top, i), right = row_point(top, i + 1);
        const GullyVec3 down = row_point(bottom, i);
        const GullyVec3 diagonal = gully_sub(row_point(bottom, i + 1), origin);
        double upper = gully_length(gully_cross(diagonal, gully_sub(right, origin)));
        double lower = gully_length(gully_cross(diagonal, gully_sub(down, origin)));
        const double both = upper + lower;
        if (atlas->shape == GULLY_CUBE) upper = lower = both;
        top->shares[i] += both, top->shares[i + 1] += upper;
        bottom->shares[i] += lower, bottom->shares[i + 1] = both;
    }
}

bool gully_atlas_areas(const GullyAtlas *atlas, double total, float *areas, GullyError *error) {
    const int32_t side = atlas->side;
    const size_t length = (size_t)side + 1, owned = (size_t)side * (size_t)side;
    double *block = gully_allocate(8 * length, sizeof *block, error);
    if (!block) return false;
    AreaRow rows[2];
    for (size_t k = 0; k < 2; k++) {
        double *start = block + 4 * k * length;
        rows[k] = (AreaRow){start, start + length, start + 2 * length, start + 3 * length};
    }

    /* Faces are mirror images across every edge, so a vertex there has twice one side's share.
     * The first corner holds one face of the cube's three, or two of the others' four or five. */
    const double corner = atlas->shape == GULLY_CUBE ? 3 : atlas->shape == GULLY_OCTA ? 2 : 2.5;
    double sum = 0;
    gully_atlas_row(atlas, (GullyChartPoint){0, 0, 0}, side + 1, 1, rows->x, rows->y, rows->z);
    for (int32_t j = 0; j < side; j++) {
        const AreaRow *top = &rows[j % 2], *bottom = &rows[1 - j % 2];
        gully_atlas_row(atlas, (GullyChartPoint){0, 0, j + 1}, side + 1, 1, bottom->x, bottom->y,
                        bottom->z);
        share_cells(atlas, top, bottom);
        top->shares[0] *= j == 0 ? corner / 2 : 2;
        for (int32_t i = 0; i < side; i++) {
            const double share = top->shares[i] * (j == 0 ? 2 : 1);
            areas[(size_t)j * (size_t)side + (size_t)i] = (float)share;
            sum += share;
        }
    }
    const double scale = total / (sum * atlas->chart_count + 2 * (double)areas[0]);
    for (size_t k = 0; k < owned; k++) areas[k] = (float)((double)areas[k] * scale);
    gully_free(block);
    return true;
}
