/* Runs a program over blocks of points. A node is computed when it is first asked for, so one that
 * a mask hides throughout a block costs nothing there. */
#include "core/lanes/doubles.h"
#include "core/noise/octave.h"
#include <assert.h>
#include <stdalign.h>
#include <string.h>

/* Blocks shrink until the values and coordinates of a large program fit on the stack. */
enum { VALUE_ROOM = 8192, COORDINATE_ROOM = 6144 };
static_assert(VALUE_ROOM / MAX_NODES >= WIDEST_LANES, "a block holds a vector");
static_assert(COORDINATE_ROOM / 3 / MAX_DOMAINS >= WIDEST_LANES, "a block holds a vector");

typedef struct Block {
    alignas(64) float values[VALUE_ROOM];
    double coordinates[COORDINATE_ROOM];
    float weights[MAX_BLOCK];
    const GullyNoise *noise;
    const NoiseJob *job;
    double from, finest; /* how far the carry has come, and the shortest octave to add */
    size_t first;        /* of the job's points */
    int32_t real, count; /* its points, and those with the padding that fills the last vector */
    int32_t stride;
    const double *axes[MAX_DOMAINS][3]; /* NULL until computed */
    bool computed[MAX_NODES];
} Block;

static const float *node_values(Block *block, int32_t index);

/* ---- Domains ---- */

static double *axis_room(Block *block, int32_t domain, int axis) {
    return block->coordinates + (3 * domain + axis) * block->stride;
}

GULLY_LANES_INLINE void shift_and_shear(const double *const from[3], const double offset[3],
                                        double *const to[3], int32_t count, int dimensions) {
    const bool shifted = offset[0] != 0 || offset[1] != 0 || offset[2] != 0;
    const VDouble shear = vd_set(dimensions == 2 ? 0.36602540378443865 : 1.0 / 3);
    const VDouble dx = vd_set(offset[0]), dy = vd_set(offset[1]), dz = vd_set(offset[2]);
    const double *from_x = from[0], *from_y = from[1], *from_z = from[2];
    double *to_x = to[0], *to_y = to[1], *to_z = to[2];
    for (int32_t k = 0; k < count; k += DOUBLE_LANES) {
        VDouble x = vd_load(from_x + k), y = vd_load(from_y + k), z = vd_load(from_z + k);
        if (shifted) x = vd_add(x, dx), y = vd_add(y, dy), z = vd_add(z, dz);
        const VDouble lean =
            vd_mul(dimensions == 2 ? vd_add(x, y) : vd_add(vd_add(x, y), z), shear);
        vd_store(to_x + k, dimensions ? vd_add(x, lean) : x);
        vd_store(to_y + k, dimensions ? vd_add(y, lean) : y);
        if (dimensions != 2) vd_store(to_z + k, dimensions ? vd_add(z, lean) : z);
    }
}

static void push(const double *from, const float *by, double strength, double *restrict to,
                 int32_t count) {
    for (int32_t k = 0; k < count; k++) to[k] = from[k] + strength * (double)by[k];
}

static const double *const *domain_axes(Block *block, int32_t index) {
    const double **axes = block->axes[index];
    if (axes[0]) return axes;
    const Domain *domain = &block->noise->domains[index];
    const double *const *from = domain_axes(block, domain->parent);
    double *const to[] = {axis_room(block, index, 0), axis_room(block, index, 1),
                          axis_room(block, index, 2)};
    for (int axis = 0; axis < 3; axis++) axes[axis] = to[axis];
    switch (domain->kind) {
    case DOMAIN_SKEW_2D: shift_and_shear(from, domain->offset, to, block->count, 2); break;
    case DOMAIN_SKEW_3D: shift_and_shear(from, domain->offset, to, block->count, 3); break;
    case DOMAIN_SHIFT: shift_and_shear(from, domain->offset, to, block->count, 0); break;
    default:
        for (int axis = 0; axis < 3; axis++)
            if (domain->pushes[axis] == NO_NODE)
                axes[axis] = from[axis];
            else
                push(from[axis], node_values(block, domain->pushes[axis]), domain->strength,
                     to[axis], block->count);
    }
    return axes;
}

/* ---- Octaves ---- */

static void fill(float *values, int32_t count, float value) {
    for (int32_t k = 0; k < count; k += LANES) vf_store(values + k, vf_set(value));
}

static int32_t octaves_carried(const Node *node, double from) {
    int32_t count = 0;
    while (count < node->octave_count && node->octaves[count].carried >= from) count++;
    return count;
}

static void unmix(float *values, int32_t count) {
    for (int32_t k = 0; k < count; k += LANES) vf_store(values + k, vf_unmix(vf_load(values + k)));
}

static void start_plane(const Block *block, int32_t plane, bool carried, float start, float *to) {
    fill(to, block->count, start);
    if (!carried) return;
    memcpy(to, block->job->carry[plane] + block->first, (size_t)block->real * sizeof *to);
    unmix(to, block->count);
}

/* A shift far from the origin could round a row's points unevenly. */
static bool keeps_rows(const Block *block, int32_t index) {
    const Domain *domain = &block->noise->domains[index];
    return !index || (domain->kind == DOMAIN_SHIFT && !domain->parent &&
                      fabs(domain->offset[0]) < 0x1p44 * block->job->row_step);
}

/* Takes the octaves before `first` from the carry, and adds those from there up to `end`. */
static void sum_octaves(Block *block, const Node *node, int32_t first, int32_t end, float *sums) {
    /* Warps are noises too, and would overwrite the weights if they were left until later. */
    for (int32_t k = first; k < end; k++) domain_axes(block, node->octaves[k].domain);
    start_plane(block, node->carry, first > 0, 0, sums);
    if (gully_pattern_has_weight(&node->pattern))
        start_plane(block, node->carry + 1, first > 0, 1, block->weights);
    double span = (double)NAN;
    for (const Octave *octave = node->octaves + first; octave < node->octaves + end; octave++) {
        if (octave > node->octaves && octave->domain != octave[-1].domain) span = (double)NAN;
        const double row_step = keeps_rows(block, octave->domain) ? block->job->row_step : 0;
        const OctaveJob job = {
            &node->pattern, block->axes[octave->domain], block->count, row_step, &span, sums,
            block->weights};
        GULLY_LANES_NAME(gully_noise_add_octave)(octave, &job);
    }
    unmix(sums, block->count);
}

/* ---- Steps ---- */

GULLY_LANES_INLINE VFloat smooth_step(VFloat t) {
    return vf_mul(vf_mul(t, t), vf_sub(vf_set(3), vf_add(t, t)));
}

GULLY_LANES_INLINE VFloat terrace(VFloat value, VFloat steps) {
    const VFloat scaled = vf_mul(value, steps), level = vf_floor(scaled);
    return vf_div(vf_add(level, smooth_step(smooth_step(vf_sub(scaled, level)))), steps);
}

static void apply(StepKind kind, float *values, const float *operand, float constant,
                  int32_t count) {
#define EACH_VECTOR(result)                                                                        \
    for (int32_t k = 0; k < count; k += LANES) {                                                   \
        const VFloat a = vf_load(values + k),                                                      \
                     b = operand ? vf_load(operand + k) : vf_set(constant);                        \
        (void)a, (void)b;                                                                          \
        vf_store(values + k, result);                                                              \
    }                                                                                              \
    return
    switch (kind) {
    case STEP_SET: EACH_VECTOR(b) ;
    case STEP_ADD: EACH_VECTOR(vf_add(a, b)) ;
    case STEP_SUBTRACT: EACH_VECTOR(vf_sub(a, b)) ;
    case STEP_MULTIPLY: EACH_VECTOR(vf_mul(a, b)) ;
    case STEP_DIVIDE: EACH_VECTOR(vf_div(a, b)) ;
    case STEP_MIN: EACH_VECTOR(vf_min(a, b)) ;
    case STEP_MAX: EACH_VECTOR(vf_max(a, b)) ;
    case STEP_POWER: EACH_VECTOR(vf_flip_sign(vf_pow(vf_abs(a), b), vf_bits(a))) ;
    case STEP_SMOOTH: EACH_VECTOR(smooth_step(a)) ;
    case STEP_TERRACE: EACH_VECTOR(terrace(a, b)) ;
    case STEP_CUT: EACH_VECTOR(vf_keep(vf_ge(a, b), a)) ;
    }
}

static bool all_zero(const float *values, int32_t count) {
    for (int32_t k = 0; k < count; k += LANES)
        if (vm_bits(vm_not(vf_eq(vf_load(values + k), vf_set(0))))) return false;
    return true;
}

/* ---- Nodes ---- */

static void start_values(Block *block, const Node *node, float *values) {
    const GullyNoiseType type = node->pattern.type;
    if (node->octave_count) {
        const int32_t first = block->job->carry ? octaves_carried(node, block->from) : 0;
        int32_t end = first;
        while (end < node->octave_count && node->octaves[end].wavelength >= block->finest) end++;
        sum_octaves(block, node, first, end, values);
    } else if (type == GULLY_NOISE_COMPOSITE || type == GULLY_NOISE_VARIANT)
        fill(values, block->count, 0);
    else
        gully_noise_source_sample(block->noise, node, domain_axes(block, node->domain),
                                  block->count, values);
}

/* Skipping a product with 0 can change the sign of a zero, and nothing else. */
static const float *node_values(Block *block, int32_t index) {
    float *values = block->values + index * block->stride;
    if (block->computed[index]) return values;
    block->computed[index] = true;
    const Node *node = &block->noise->nodes[index];
    const float *mask = node->mask == NO_NODE ? NULL : node_values(block, node->mask);
    if (mask && all_zero(mask, block->count)) {
        fill(values, block->count, 0);
        return values;
    }
    start_values(block, node, values);
    for (const Step *step = node->steps; step < node->steps + node->step_count; step++)
        if (step->operand == NO_NODE)
            apply(step->kind, values, NULL, step->constant, block->count);
        else if (step->kind != STEP_MULTIPLY || !all_zero(values, block->count))
            apply(step->kind, values, node_values(block, step->operand), 0, block->count);
    if (mask) apply(STEP_MULTIPLY, values, mask, 0, block->count);
    return values;
}

static void write_values(Block *block) {
    const float *values = node_values(block, block->noise->node_count - 1);
    const float amplitude = (float)block->noise->space.amplitude;
    float *out = block->job->values + block->first;
    const int32_t real = block->real;
    /* Adding 0 turns -0 into 0. */
    int32_t k = 0;
    for (; k + LANES <= real; k += LANES)
        vf_store(out + k, vf_mul_add(vf_load(values + k), vf_set(amplitude), vf_set(0)));
    for (; k < real; k++) out[k] = values[k] * amplitude + 0.0F;
}

/* A warp comes before what it warps, so its own carry has advanced by the time that it is read. */
static void advance_carry(Block *block) {
    const NoiseJob *job = block->job;
    const size_t bytes = (size_t)block->real * sizeof(float);
    for (int32_t index = 0; index < block->noise->node_count; index++) {
        const Node *node = &block->noise->nodes[index];
        const int32_t first = octaves_carried(node, job->from);
        const int32_t end = octaves_carried(node, block->from);
        if (!node->octave_count || (first >= end && job->from < (double)INFINITY)) continue;
        float *sums = block->values + index * block->stride;
        sum_octaves(block, node, first, end, sums);
        memcpy(job->advanced[node->carry] + block->first, sums, bytes);
        if (!gully_pattern_has_weight(&node->pattern)) continue;
        unmix(block->weights, block->count);
        memcpy(job->advanced[node->carry + 1] + block->first, block->weights, bytes);
    }
}

static void begin_block(Block *block) {
    static const double zeros[MAX_BLOCK];
    const GullyNoisePoints *points = &block->job->points;
    const size_t left = points->count - block->first;
    block->real = left < (size_t)block->stride ? (int32_t)left : block->stride;
    block->count = (block->real + LANES - 1) / LANES * LANES;
    memset(block->computed, 0, sizeof block->computed);
    for (int32_t k = 1; k < block->noise->domain_count; k++) block->axes[k][0] = NULL;
    const double *const given[] = {points->x, points->y, points->z};
    for (int axis = 0; axis < 3; axis++) {
        block->axes[0][axis] = given[axis] ? given[axis] + block->first : zeros;
        if (block->real == block->count) continue;
        double *padded = axis_room(block, 0, axis);
        memcpy(padded, block->axes[0][axis], (size_t)block->real * sizeof *padded);
        for (int32_t k = block->real; k < block->count; k++) padded[k] = padded[k - 1];
        block->axes[0][axis] = padded;
    }
}

void GULLY_LANES_NAME(gully_noise_run)(const GullyNoise *noise, const NoiseJob *job) {
    Block block;
    block.noise = noise;
    block.job = job;
    block.from = job->values ? job->from : job->finest;
    block.finest = job->values ? job->finest : 0;
    const int32_t room =
        gully_mini(VALUE_ROOM / noise->node_count, COORDINATE_ROOM / 3 / noise->domain_count);
    block.stride = gully_mini(room / WIDEST_LANES * WIDEST_LANES, MAX_BLOCK);
    for (block.first = 0; block.first < job->points.count; block.first += (size_t)block.stride) {
        begin_block(&block);
        if (job->values)
            write_values(&block);
        else
            advance_carry(&block);
    }
}
