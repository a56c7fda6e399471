/* An octave takes three short loops: locate the points, find the raw noise, and add it.
 *
 * Adding a little over 2^20 to a coordinate in cells leaves its fraction in the low word of the
 * double, and its cell in the high word. A whole number of cells, the base, is taken off in the
 * same addition. That changes no rounding, so the result depends on the point alone, however far
 * out it lies. */
#include "core/noise/octave.h"
#include "core/lanes/doubles.h"
#include "core/noise/lattice.h"
#include <stdalign.h>

#define SPLITTER 0x1.55555p20 /* its bits alternate, so that a small sum changes only low ones */
#define LARGEST_BASE 0x1p42   /* the splitter and a phase, less this, still fit a double */
#define ROUNDER 0x1.8p52      /* adding it leaves a whole number in the low word */
#define BASE_WORD 0x41355555U
#define CELL_BITS 0xfffffU
#define SAFE_CELLS 0x1p18 /* from the base, either way */

static const uint32_t key_steps[] = {KEY_X, KEY_Y, KEY_Z};

typedef struct Spots {
    alignas(64) int32_t keys[MAX_BLOCK];
    float fractions[3][MAX_BLOCK];
} Spots;

/* What turns the high word into the cell. */
static uint32_t word_to_cell(double base) { return (uint32_t)(int64_t)base - BASE_WORD; }

GULLY_LANES_INLINE VFloat fraction_of(VInt low) {
    return times(vf_from_int(vi_shr(low, 8)), 0x1p-24F);
}

/* A vector of coordinates, each with its nearest whole cell as a base. Adds their part to `key`. */
GULLY_LANES_INLINE VFloat locate_axis(const Octave *octave, int axis, const double *metres,
                                      VInt *key) {
    const VDouble scale = vd_set(octave->scale), rounder = vd_set(ROUNDER);
    double rests[LANES];
    for (int k = 0; k < LANES; k += DOUBLE_LANES) {
        const VDouble cells = vd_mul(vd_load(metres + k), scale);
        vd_store(rests + k, vd_sub(cells, vd_sub(vd_add(cells, rounder), rounder)));
    }
    VInt base, low, high;
    vd_words(metres, scale, rounder, &base, &high);
    vd_words(rests, vd_set(1), vd_set(SPLITTER + octave->phase[axis]), &low, &high);
    const VInt cell = key_plus(vi_add(base, high), word_to_cell(0));
    *key = vi_add(*key, vi_mul(cell, vi_set((int32_t)key_steps[axis])));
    return fraction_of(low);
}

GULLY_LANES_INLINE void locate_apart(const Octave *octave, const OctaveJob *job, Spots *spots,
                                     int dimensions) {
    for (int32_t k = 0, count = job->count; k < count; k += LANES) {
        VInt key = vi_set((int32_t)octave->key);
        for (int axis = 0; axis < 3 && axis < dimensions; axis++)
            vf_store(spots->fractions[axis] + k,
                     locate_axis(octave, axis, job->axes[axis] + k, &key));
        vi_store(spots->keys + k, key);
    }
}

/* False if a point lies too far from the first to share its base. Looking for one, if `watch`, also
 * measures the block's span, which spares later octaves from looking, or from trying. */
GULLY_LANES_INLINE bool locate_together(const Octave *octave, const OctaveJob *job, Spots *spots,
                                        int dimensions, bool watch) {
    const VDouble scale = vd_set(octave->scale);
    const double *axes[3] = {job->axes[0], job->axes[1], job->axes[2]};
    VDouble shifts[3];
    uint32_t base_key = octave->key;
    for (int axis = 0; axis < 3 && axis < dimensions; axis++) {
        const double cells = axes[axis][0] * octave->scale;
        if (!(fabs(cells) < LARGEST_BASE)) return false;
        const double base = (double)(int64_t)cells;
        shifts[axis] = vd_set(SPLITTER + octave->phase[axis] - base);
        base_key += word_to_cell(base) * key_steps[axis];
    }
    const VInt base_word = vi_set(BASE_WORD);
    VInt changed = vi_set(0);
    for (int32_t k = 0, count = job->count; k < count; k += LANES) {
        VInt key = vi_set((int32_t)base_key), low, high;
        for (int axis = 0; axis < 3 && axis < dimensions; axis++) {
            vd_words(axes[axis] + k, scale, shifts[axis], &low, &high);
            vf_store(spots->fractions[axis] + k, fraction_of(low));
            key = vi_add(key, vi_mul(high, vi_set((int32_t)key_steps[axis])));
            changed = vi_or(changed, vi_xor(high, base_word));
        }
        vi_store(spots->keys + k, key);
    }
    if (!watch) return true;
    int32_t lanes[LANES];
    vi_store(lanes, changed);
    uint32_t cells = 0;
    for (int lane = 0; lane < LANES; lane++) cells |= (uint32_t)lanes[lane];
    /* The base, the phase and the floors add up to 4 cells. */
    *job->span = cells > CELL_BITS ? (double)INFINITY : (cells + 4) * octave->wavelength;
    return cells <= CELL_BITS;
}

GULLY_LANES_INLINE Spot spot_at(const Spots *spots, int32_t k, int dimensions) {
    return (Spot){vi_load(spots->keys + k), vf_load(spots->fractions[0] + k),
                  vf_load(spots->fractions[1] + k), vf_load(spots->fractions[dimensions - 1] + k)};
}

/* Whether points seem to stay in a cell for several vectors, as along a chart's row. */
static bool stays_in_cell(const Spots *spots, int32_t count) {
    enum { PROBES = 4 };
    const int32_t gap = 2 * LANES, stride = (count - gap) / PROBES;
    int32_t staying = 0;
    for (int32_t k = 0; stride > 0 && k < PROBES; k++)
        staying += spots->keys[k * stride] == spots->keys[k * stride + gap];
    return staying >= PROBES / 2;
}

/* Keeps a cell's gradients for as long as the points stay in it. */
static void perlin_cached_cell(const Spots *spots, int32_t count, float *raw) {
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
    const bool together =
        *job->span * octave->scale < SAFE_CELLS
            ? locate_together(octave, job, &spots, dimensions, false)
            : !isinf(*job->span) && locate_together(octave, job, &spots, dimensions, true);
    if (!together) locate_apart(octave, job, &spots, dimensions);
    if (dimensions == 3 && job->pattern->type == GULLY_NOISE_PERLIN &&
        stays_in_cell(&spots, job->count))
        perlin_cached_cell(&spots, job->count, raw);
    else
        find_raw(job, &spots, raw, dimensions);
}

/* Along a row with more than one point a cell, each face's ramp is found once and looked up. */
GULLY_LANES_INLINE void perlin_row(const Octave *octave, const OctaveJob *job, float *raw,
                                   int dimensions) {
    const double base = (double)(int64_t)(job->axes[0][0] * octave->scale);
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

    VInt keys = key_plus(vi_mul(key_plus(vi_iota(), (uint32_t)words[0] + word_to_cell(base)),
                                vi_set((int32_t)KEY_X)),
                         octave->key);
    const VFloat y = locate_axis(octave, 1, job->axes[1], &keys);
    const VFloat z = dimensions == 3 ? locate_axis(octave, 2, job->axes[2], &keys) : y;
    alignas(64) float slopes[MAX_BLOCK + 2 * WIDEST_LANES], bases[MAX_BLOCK + 2 * WIDEST_LANES];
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
    /* The cubic's last halving is exact, so a simple octave leaves it to the amplitude. */
    const bool doubled = level_off && form == GULLY_FORM_SIMPLE;
    const VFloat one = vf_set(1),
                 amplitude = vf_set(doubled ? 0.5F * octave->amplitude : octave->amplitude);
    const float scale = level_off ? 1 / raw_limit(job->pattern) : 1;
    const float feedback = job->pattern->feedback;
    float *sums = job->sums, *weights = job->weights;
    for (int32_t k = 0, count = job->count; k < count; k += LANES) {
        VFloat value = vf_load(raw + k);
        if (level_off) {
            const VFloat t = vf_clamp(times(value, scale), vf_set(-1), one);
            value = vf_mul(doubled ? t : times(t, 0.5F), vf_sub(vf_set(3), square(t)));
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
