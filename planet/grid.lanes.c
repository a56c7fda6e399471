#include "planet/grid.h"
#include "core/surface/cube_map.h"
#include <gully/lanes.h>

enum { SIDE = GULLY_CHUNK_SIDE, APRON = GULLY_CHUNK_APRON, CELLS = GULLY_CHUNK_CELLS };

/* Lanes hold floats only, so these loops over doubles are left to the compiler's vectoriser. */
static void place_row(const double *restrict across, double down, const double scales[3],
                      int32_t count, double *restrict on_centre, double *restrict on_right,
                      double *restrict on_down) {
    const double centre_scale = scales[0], right_scale = scales[1], down_scale = scales[2] * down;
    for (int32_t k = 0; k < count; k++) {
        const double inverse = 1 / sqrt(1 + (across[k] * across[k] + down * down));
        on_centre[k] = centre_scale * inverse;
        on_right[k] = right_scale * across[k] * inverse;
        on_down[k] = down_scale * inverse;
    }
}

static void points(GullyChunk chunk, int32_t bits, double radius, double *x, double *y, double *z) {
    const GullyCubeFace *face = gully_cube_face(chunk.face);
    const GullyVec3 axes[3] = {face->centre, face->right, face->down};
    double *planes[3], scales[3], across[SIDE];
    for (int k = 0; k < 3; k++) {
        planes[k] = axes[k].x != 0 ? x : axes[k].y != 0 ? y : z;
        scales[k] = radius * (axes[k].x + axes[k].y + axes[k].z);
    }
    const int32_t side = gully_grid_side(1 << bits), face_bits = chunk.level + bits;
    for (int32_t a = 0; a < side; a++)
        across[a] = gully_face_line((chunk.i << bits) + a - APRON, face_bits);
    for (int32_t b = 0; b < side; b++)
        place_row(across, gully_face_line((chunk.j << bits) + b - APRON, face_bits), scales, side,
                  planes[0] + b * side, planes[1] + b * side, planes[2] + b * side);
}

/* The last step overlaps the one before, so a row needs no padding. */
static inline int32_t next_step(int32_t at, int32_t count) {
    return at + LANES >= count ? count : gully_mini(at + LANES, count - LANES);
}

/* The values halfway between `from` + `step` and the next. The form reads the same backwards, so
 * two faces agree along their edge, and it leaves level ground level. */
static inline void midpoints(const float *from, int32_t step, int32_t count, float *out) {
    for (int32_t k = 0; k < count; k = next_step(k, count)) {
        const VFloat inner = vf_add(vf_load(from + k + step), vf_load(from + k + 2 * step));
        const VFloat outer = vf_add(vf_load(from + k), vf_load(from + k + 3 * step));
        vf_store(out + k,
                 vf_mul_add(vf_sub(inner, outer), vf_set(1.0F / 16), vf_mul(inner, vf_set(0.5F))));
    }
}

static inline void subdivide_row(const float *restrict coarse, int32_t cells,
                                 float *restrict fine) {
    float between[CELLS / 2 + 2];
    midpoints(coarse, 1, cells + 2, between);
    for (int32_t k = 0; k < cells + 2; k++) {
        fine[2 * k] = coarse[k + 1];
        fine[2 * k + 1] = between[k];
    }
    fine[2 * cells + 4] = coarse[cells + 3];
}

static inline void subdivide_square(const float *coarse, int32_t stride, int32_t cells,
                                    float *fine) {
    const int32_t side = gully_grid_side(2 * cells);
    /* The rows that the coarse grid has are at even places, from -2. */
    float rows[(CELLS / 2 + 1 + 2 * APRON) * SIDE];
    for (int32_t b = 0; b < gully_grid_side(cells); b++)
        subdivide_row(coarse + b * stride, cells, rows + b * side);
    for (int32_t b = 0; b < side; b++) {
        const float *row = rows + b / 2 * side;
        if (b % 2) {
            midpoints(row, side, side, fine + b * side);
            continue;
        }
        for (int32_t k = 0; k < side; k = next_step(k, side))
            vf_store(fine + b * side + k, vf_load(row + side + k));
    }
}

/* The two sizes in use get loops of a known length. */
static void subdivide(const float *coarse, int32_t stride, int32_t cells, float *fine) {
    if (cells == CELLS / 2)
        subdivide_square(coarse, stride, CELLS / 2, fine);
    else
        subdivide_square(coarse, stride, CELLS / 4, fine);
}

static inline VFloat bend_along(const float *at, int32_t step, VFloat twice) {
    return vf_abs(vf_sub(vf_add(vf_load(at - step), vf_load(at + step)), twice));
}

static GullyGridFacts survey(const float *heights) {
    VFloat low = vf_set(INFINITY), high = vf_set(-INFINITY), bend = vf_set(0),
           nan_check = vf_set(0);
    for (int32_t b = 0; b <= CELLS; b++)
        for (int32_t a = 0; a <= CELLS; a = next_step(a, CELLS + 1)) {
            const float *at = heights + gully_chunk_sample(a, b);
            const VFloat height = vf_load(at), twice = vf_add(height, height);
            low = vf_min(low, height);
            high = vf_max(high, height);
            bend =
                vf_max(bend, vf_max(vf_max(bend_along(at, 1, twice), bend_along(at, SIDE, twice)),
                                    bend_along(at, SIDE + 1, twice)));
        }
    /* Zero times anything but a finite number is NaN. */
    for (int32_t k = 0; k < GULLY_CHUNK_SAMPLES; k = next_step(k, GULLY_CHUNK_SAMPLES))
        nan_check = vf_mul_add(vf_load(heights + k), vf_set(0), nan_check);

    float lows[LANES], highs[LANES], bends[LANES], nan_checks[LANES];
    vf_store(lows, low);
    vf_store(highs, high);
    vf_store(bends, bend);
    vf_store(nan_checks, nan_check);
    GullyGridFacts facts = {{INFINITY, -INFINITY}, 0, true};
    for (int32_t k = 0; k < LANES; k++) {
        facts.range = gully_range_union(facts.range, (GullyRange){lows[k], highs[k]});
        if (bends[k] > facts.bend) facts.bend = bends[k];
        facts.finite = facts.finite && nan_checks[k] == 0;
    }
    return facts;
}

const GullyGridKernels *GULLY_LANES_NAME(gully_grid_kernels)(void) {
    static const GullyGridKernels kernels = {points, subdivide, survey};
    return &kernels;
}
