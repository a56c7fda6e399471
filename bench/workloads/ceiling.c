/* The steps a second that one core would reach if a step were only its loads, only its stores, or
 * only its rule's arithmetic. No kernel can pass the lowest, nor one with separate passes their
 * sum. */
#include "bench/workload.h"
#include <string.h>

enum { SIDE = 192, LIFE = 30, PACKETS = 16, STEPS = PACKETS * LIFE * GULLY_PACKET_LANES };
enum { REPEATS = 32 };

typedef enum Limit { LOADS, STORES, ARITHMETIC, ALL_THREE } Limit;
static const char *const limit_names[] = {"loads", "stores", "arithmetic", "all-three", NULL};

typedef struct State {
    GullyPacket packet, fresh;
    Limit limit;
    GullyPhysics physics;
    const GullyRule *rule;
    float heights[SIDE * SIDE]; /* a tile with its margin */
    int32_t cells[STEPS];       /* where packets of droplets walk on it */
} State;

static const GullyField fields[] = {
    GULLY_CHOICE(State, limit, "limit", limit_names, "the part of a step"),
    GULLY_FIELD(State, physics.settings.rule, "rule", NAME, "the physics"),
};
static const GullySchema schema = {"ceiling", fields, GULLY_COUNT(fields)};

static void defaults(void *user) {
    ((State *)user)->physics = (GullyPhysics){gully_droplet_defaults(), .relief = 1, .span = 1024};
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    if (state->limit < ARITHMETIC) bench_run(trial)->isa = GULLY_ISA_SCALAR;
    state->rule = gully_rule_find(bench_registry(trial), state->physics.settings.rule, error);
    return state->rule != NULL;
}

static bool prepare(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    (void)trial, (void)error;
    for (uint64_t droplet = 0; droplet < (uint64_t)PACKETS * GULLY_PACKET_LANES; droplet++) {
        const double x = LIFE + 1 + gully_random_unit(1, droplet) * (SIDE - 2 * LIFE - 3);
        const double y = LIFE + 1 + gully_random_unit(2, droplet) * (SIDE - 2 * LIFE - 3);
        const double angle = 2 * GULLY_PI * gully_random_unit(3, droplet);
        const uint64_t lane = droplet % GULLY_PACKET_LANES;
        for (int32_t age = 0; age < LIFE; age++)
            state->cells[(droplet - lane) * LIFE + (uint64_t)age * GULLY_PACKET_LANES + lane] =
                (int32_t)(y + age * sin(angle)) * SIDE + (int32_t)(x + age * cos(angle));
        GullyPacket *p = &state->fresh;
        p->slope_x[lane] = (float)(0.01 * cos(angle));
        p->slope_y[lane] = (float)(0.01 * sin(angle));
        p->rise[lane] = -0.01F;
        p->height[lane] = 0.5F;
        p->age[lane] = 1;
        p->speed[lane] = 1;
        p->water[lane] = 1;
        p->softness[lane] = 1;
        p->chance[lane] = (int32_t)(gully_random(4, droplet) >> 33);
    }
    return true;
}

/* A step reads a cell's four corners as two pairs. */
static double load_corners(const State *state) {
    uint64_t upper_sum = 0, lower_sum = 0;
#pragma GCC unroll 4
    for (int32_t k = 0; k < STEPS; k++) {
        uint64_t upper, lower;
        memcpy(&upper, state->heights + state->cells[k], sizeof upper);
        memcpy(&lower, state->heights + state->cells[k] + SIDE, sizeof lower);
        upper_sum += upper;
        lower_sum += lower;
    }
    return (double)(upper_sum + lower_sum);
}

/* And it adds to two pairs. */
static double store_corners(State *state) {
    typedef float Pair __attribute__((vector_size(8), aligned(4), may_alias));
    const Pair share = {1, 1};
#pragma GCC unroll 4
    for (int32_t k = 0; k < STEPS; k++) {
        float *corner = state->heights + state->cells[k];
        *(Pair *)corner += share;
        *(Pair *)(corner + SIDE) += share;
    }
    return (double)state->heights[state->cells[0]];
}

static double apply_rule(State *state, GullyIsa isa) {
    GullyRuleStep *step = state->rule->step[state->rule->step[isa] ? isa : GULLY_ISA_SCALAR];
    for (int32_t packet = 0; packet < PACKETS; packet++) {
        state->packet = state->fresh;
        for (int32_t age = 0; age < LIFE; age++)
            step(&state->packet, GULLY_PACKET_LANES, &state->physics);
    }
    return (double)state->packet.load[0];
}

static bool run(void *user, BenchTrial *trial, GullyError *error) {
    State *state = user;
    double total = 0;
    for (size_t k = 0; k < GULLY_COUNT(state->heights); k++) state->heights[k] = 1;
    bench_start(trial);
    for (int32_t repeat = 0; repeat < REPEATS; repeat++) {
        state->heights[state->cells[repeat]]++; /* so that no repeat can be skipped */
        const bool all = state->limit == ALL_THREE;
        if (all || state->limit == LOADS) total += load_corners(state);
        if (all || state->limit == STORES) total += store_corners(state);
        if (all || state->limit == ARITHMETIC) total += apply_rule(state, bench_run(trial)->isa);
    }
    bench_stop(trial, (double)STEPS * REPEATS);
    return isfinite(total) || GULLY_FAIL(error, GULLY_BAD_DATA, "the result is not finite");
}

const BenchWorkload bench_ceiling_workload = {.name = "ceiling",
                                              .summary = "one part of a droplet's step, alone",
                                              .rate = {"steps_per_s", "droplet steps per second"},
                                              .one_thread = true,
                                              .state_size = sizeof(State),
                                              .settings = {{&schema, 0}},
                                              .defaults = defaults,
                                              .check = check,
                                              .prepare = prepare,
                                              .run = run};
