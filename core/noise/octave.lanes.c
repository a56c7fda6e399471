/* An octave takes three short loops: locate the points, find the raw noise, and add it.
 *
 * Adding 1.5 * 2^20 to a coordinate in cells leaves its fraction in the low word of the double, and
 * its cell in the high word. A whole number of cells, the base, is taken off in the same addition.
 * That changes no rounding, so the result depends on the point alone, however far out it lies. */
#include "core/noise/octave.h"
#include "core/lanes/doubles.h"
#include "core/noise/lattice.h"
#include <stdalign.h>
#include <string.h>

#define SPLITTER 0x1.8p20
#define LARGEST_BASE 0x1p42 /* the splitter and a phase, less this, still fit a double */
#define BASE_WORD 0x41380000U
enum { EXPONENT_SHIFT = 20 };

static const uint32_t key_steps[] = {KEY_X, KEY_Y, KEY_Z};

typedef struct Spots {
    alignas(64) int32_t keys[MAX_BLOCK];
    float fractions[3][MAX_BLOCK];
} Spots;

/* Cells, or 0 for a point that has none. */
static double whole_cells(double cells, double limit) {
    return fabs(cells) < limit ? (double)(int64_t)cells : 0;
}

/* What turns the high word into the cell. */
static uint32_t word_to_cell(double base) { return (uint32_t)(int64_t)base - BASE_WORD; }

GULLY_LANES_INLINE VFloat fraction_of(VInt low) {
    return times(vf_from_int(vi_shr(low, 8)), 0x1p-24F);
}

/* One coordinate, with a base of its own. */
static float locate_alone(const Octave *octave, int axis, double metres, uint32_t *key) {
    const double cells = fabs(metres * octave->scale) < 0x1p62 ? metres * octave->scale : 0;
    const double base = (double)(int64_t)cells;
    const double split = (cells - base) + (SPLITTER + octave->phase[axis]);
    uint64_t bits;
    memcpy(&bits, &split, sizeof bits);
    *key += ((uint32_t)(bits >> 32) + word_to_cell(base)) * key_steps[axis];
    return (float)((uint32_t)bits >> 8) * 0x1p-24F;
}

static void locate_apart(const Octave *octave, const OctaveJob *job, Spots *spots) {
    for (int32_t k = 0; k < job->count; k++) {
        uint32_t key = octave->key;
        for (int axis = 0; axis < job->pattern->dimensions; axis++)
            spots->fractions[axis][k] =
                locate_alone(octave, axis, job->axes[axis][mixed_index(k)], &key);
        spots->keys[k] = (int32_t)key;
    }
}

GULLY_LANES_INLINE bool in_reach(VInt words) {
    const VInt exponent = vi_set(BASE_WORD >> EXPONENT_SHIFT);
    return !vm_bits(vm_not(vi_eq(vi_shr(words, EXPONENT_SHIFT), exponent)));
}

/* False if a point lies 2^19 cells or more from the first, and so cannot share its base. */
GULLY_LANES_INLINE bool locate_together(const Octave *octave, const OctaveJob *job, Spots *spots,
                                        int dimensions) {
    const VDouble scale = vd_set(octave->scale);
    const double *axes[3] = {job->axes[0], job->axes[1], job->axes[2]};
    VDouble shifts[3];
    uint32_t base_key = octave->key;
    for (int axis = 0; axis < 3 && axis < dimensions; axis++) {
        const double base = whole_cells(axes[axis][0] * octave->scale, LARGEST_BASE);
        shifts[axis] = vd_set(SPLITTER + octave->phase[axis] - base);
        base_key += word_to_cell(base) * key_steps[axis];
    }
    VInt in_any = vi_set(0), in_all = vi_set(-1);
    for (int32_t k = 0, count = job->count; k < count; k += LANES) {
        VInt key = vi_set((int32_t)base_key), low, high;
        for (int axis = 0; axis < 3 && axis < dimensions; axis++) {
            vd_words(axes[axis] + k, scale, shifts[axis], &low, &high);
            vf_store(spots->fractions[axis] + k, fraction_of(low));
            key = vi_add(key, vi_mul(high, vi_set((int32_t)key_steps[axis])));
            in_any = vi_or(in_any, high);
            in_all = vi_and(in_all, high);
        }
        vi_store(spots->keys + k, key);
    }
    return in_reach(in_any) && in_reach(in_all);
}

GULLY_LANES_INLINE Spot spot_at(const Spots *spots, int32_t k, int dimensions) {
    return (Spot){vi_load(spots->keys + k), vf_load(spots->fractions[0] + k),
                  vf_load(spots->fractions[1] + k), vf_load(spots->fractions[dimensions - 1] + k)};
}

/* Whether points seem to stay in a cell for several vectors, as along a chart's row. */
static bool linger(const Spots *spots, int32_t count) {
    enum { PROBES = 4 };
    const int32_t gap = 2 * LANES, stride = (count - gap) / PROBES;
    int32_t staying = 0;
    for (int32_t k = 0; stride > 0 && k < PROBES; k++)
        staying += spots->keys[k * stride] == spots->keys[k * stride + gap];
    return staying >= PROBES / 2;
}

/* Keeps a cell's gradients for as long as the points stay in it. */
static void perlin_lingering(const Spots *spots, int32_t count, float *raw) {
    for (int32_t k = 0; k < count;) {
        const VInt keys = vi_load(spots->keys + k);
        Face west, east;
        find_face(keys, &west, 3);
        find_face(key_plus(keys, KEY_X), &east, 3);
        do {
            const Spot spot = spot_at(spots, k, 3);
            vf_store(raw + k, perlin_blend(face_ramp(&west, spot.y, spot.z, 3),
                                           face_ramp(&east, spot.y, spot.z, 3), spot.x));
            k += LANES;
        } while (k < count && !vm_bits(vm_not(vi_eq(vi_load(spots->keys + k), keys))));
    }
}

GULLY_LANES_INLINE void find_raw(const OctaveJob *job, const Spots *spots, float *raw,
                                 int dimensions) {
    const float jitter = job->pattern->jitter;
#define EACH_SPOT(value)                                                                           \
    for (int32_t k = 0, count = job->count; k < count; k += LANES) {                               \
        const Spot spot = spot_at(spots, k, dimensions);                                           \
        vf_store(raw + k, value);                                                                  \
    }                                                                                              \
    return
    switch (job->pattern->type) {
    case GULLY_NOISE_SIMPLEX: EACH_SPOT(dimensions == 2 ? simplex_2d(spot) : simplex_3d(spot));
    case GULLY_NOISE_PERLIN: EACH_SPOT(perlin(spot, dimensions));
    default: break;
    }
    switch (job->pattern->feature) {
    case GULLY_CELL_DISTANCE: EACH_SPOT(cellular(spot, jitter, GULLY_CELL_DISTANCE, dimensions));
    case GULLY_CELL_EDGE: EACH_SPOT(cellular(spot, jitter, GULLY_CELL_EDGE, dimensions));
    case GULLY_CELL_VALUE: EACH_SPOT(cellular(spot, jitter, GULLY_CELL_VALUE, dimensions));
    default: EACH_SPOT(cellular(spot, jitter, GULLY_CELL_CRATERS, dimensions));
    }
}

GULLY_LANES_INLINE void scattered(const Octave *octave, const OctaveJob *job, float *raw,
                                  int dimensions) {
    Spots spots;
    if (!locate_together(octave, job, &spots, dimensions)) locate_apart(octave, job, &spots);
    if (dimensions == 3 && job->pattern->type == GULLY_NOISE_PERLIN && linger(&spots, job->count))
        perlin_lingering(&spots, job->count, raw);
    else
        find_raw(job, &spots, raw, dimensions);
}

/* Along a row with more than one point a cell, each face's ramp is found once and looked up. */
GULLY_LANES_INLINE void perlin_row(const Octave *octave, const OctaveJob *job, float *raw,
                                   int dimensions) {
    const double base = whole_cells(job->axes[0][0] * octave->scale, LARGEST_BASE);
    const VDouble scale = vd_set(octave->scale), shift = vd_set(SPLITTER + octave->phase[0] - base);
    const int32_t count = job->count;
    if (count <= 0) return;
    alignas(64) int32_t words[MAX_BLOCK];
    for (int32_t k = 0; k < count; k += LANES) {
        VInt low, high;
        vd_words(job->axes[0] + k, scale, shift, &low, &high);
        vi_store(words + k, high);
        vf_store(raw + k, fraction_of(low));
    }

    uint32_t key = octave->key + ((uint32_t)words[0] + word_to_cell(base)) * KEY_X;
    const VFloat y = vf_set(locate_alone(octave, 1, job->axes[1][0], &key));
    const VFloat z = dimensions == 3 ? vf_set(locate_alone(octave, 2, job->axes[2][0], &key)) : y;
    alignas(64) float slopes[MAX_BLOCK + 2 * WIDEST_LANES], bases[MAX_BLOCK + 2 * WIDEST_LANES];
    VInt keys = key_plus(vi_mul(vi_iota(), vi_set((int32_t)KEY_X)), key);
    const int32_t faces = words[count - 1] - words[0] + 2;
    int32_t filled = 0;
    do {
        const Ramp ramp = perlin_ramp(keys, y, z, dimensions);
        vf_store(slopes + filled, ramp.slope);
        vf_store(bases + filled, ramp.base);
        keys = key_plus(keys, LANES * KEY_X);
    } while ((filled += LANES) < 2 || filled < faces);

    for (int32_t k = 0; k < count; k += LANES) {
        const int32_t face = words[k] - words[0];
        const VInt index = vi_sub(vi_load(words + k), vi_set(words[k]));
        const Ramp west = {vf_window(slopes + face, index), vf_window(bases + face, index)};
        const Ramp east = {vf_window(slopes + face + 1, index), vf_window(bases + face + 1, index)};
        vf_store(raw + k, perlin_blend(west, east, vf_load(raw + k)));
    }
}

/* Past 2^40 cells, rounding could make two points lie more than a cell apart. */
static bool is_dense_row(const Octave *octave, const OctaveJob *job) {
    return job->pattern->type == GULLY_NOISE_PERLIN && job->row_step > 0 &&
           job->row_step * octave->scale < 0.9 && fabs(job->axes[0][0] * octave->scale) < 0x1p40 &&
           fabs(job->axes[0][0] / job->row_step) < 0x1p44;
}

/* The raw value that becomes 1: about 3.6 standard deviations. */
static float raw_limit(const Pattern *pattern) {
    static const float limits[2][2] = {{0.04F, 0.0044F}, {0.65F, 0.7F}};
    return limits[pattern->type == GULLY_NOISE_PERLIN][pattern->dimensions - 2] * GRADIENT_UNIT;
}

/* Gradient noise's true extremes are so rare that scaling by them would leave little contrast. A
 * cubic that levels off at -1 and 1 gives it bounds that it reaches. */
GULLY_LANES_INLINE void accumulate(const Octave *octave, const OctaveJob *job, const float *raw,
                                   GullyNoiseForm form, bool level_off) {
    const VFloat one = vf_set(1), amplitude = vf_set(octave->amplitude);
    const float scale = level_off ? 1 / raw_limit(job->pattern) : 1;
    const float feedback = job->pattern->feedback;
    float *sums = job->sums, *weights = job->weights;
    for (int32_t k = 0, count = job->count; k < count; k += LANES) {
        VFloat value = vf_load(raw + k);
        if (level_off) {
            const VFloat t = vf_clamp(times(value, scale), vf_set(-1), one);
            value = vf_mul(times(t, 0.5F), vf_sub(vf_set(3), square(t)));
        }
        if (form == GULLY_FORM_BILLOW) value = plus(times(vf_abs(value), 2), -1);
        if (form == GULLY_FORM_RIDGED) value = square(vf_sub(one, vf_abs(value)));
        if (form == GULLY_FORM_RIDGED && feedback > 0) {
            value = vf_mul(value, vf_clamp(vf_load(weights + k), vf_set(0), one));
            vf_store(weights + k, vf_min(times(value, feedback), one));
        }
        vf_store(sums + k, vf_mul_add(value, amplitude, vf_load(sums + k)));
    }
}

void GULLY_LANES_NAME(gully_noise_add_octave)(const Octave *octave, const OctaveJob *job) {
    alignas(64) float raw[MAX_BLOCK];
    const Pattern *pattern = job->pattern;
    if (is_dense_row(octave, job))
        pattern->dimensions == 2 ? perlin_row(octave, job, raw, 2)
                                 : perlin_row(octave, job, raw, 3);
    else
        pattern->dimensions == 2 ? scattered(octave, job, raw, 2) : scattered(octave, job, raw, 3);
    if (pattern->type == GULLY_NOISE_CELLULAR)
        accumulate(octave, job, raw, pattern->form, false);
    else if (pattern->form == GULLY_FORM_SIMPLE)
        accumulate(octave, job, raw, GULLY_FORM_SIMPLE, true);
    else if (pattern->form == GULLY_FORM_RIDGED)
        accumulate(octave, job, raw, GULLY_FORM_RIDGED, true);
    else
        accumulate(octave, job, raw, GULLY_FORM_BILLOW, true);
}
