/* Rivers cut by stream power, implicitly (Braun and Willett 2013). Between steps the land is lifted
 * by what it has lost on a broad scale, so valleys deepen while the user's highlands stay high. */
#include "kernels/landscape/base.h"
#include "kernels/landscape/basins.h"
#include "kernels/rivers/channels.h"
#include <gully/lanes.h>
#include <string.h>

enum { STEPS = 20, NESTED_BASINS = 3 };
enum { STRENGTH_BLURS = 6, LIFT_BLURS = 6, ROCK_BLURS = 8, RELIEF_BLURS = 24, ROOM_BLURS = 60 };

/* Even level ground falls this much towards its outlet, so that finer levels know the way. */
static const float least_slope = 1e-5F;
/* Doublings of erodibility for each unit of a random field whose spread is about 0.04. */
static const float patchiness = 8;
/* A region has no room for deeper valleys once its mean slope is the second share of the angle of
 * repose, and full room up to the first. */
static const float gentle = 0.17F, steep = 0.25F;

/* How rivers work on one kind of ground. */
typedef struct Regime {
    float head_area; /* the cells that a stream must drain before it cuts */
    float lift;      /* the share of its loss that is made up in a step */
    float grade;     /* scales the slope at which a river can carry its load */
} Regime;

static const Regime on_steep = {0, 0.4F, 0.9F}, on_gentle = {0.3F, 0.85F, 0.9F},
                    on_tableland = {10, 0.15F, 0.2F};

typedef struct Base {
    const GullyLandscapeModel *model;
    GullyGround ground; /* areas are in cells */
    GullyWander wander;
    float spacing;
    float *deposit, *prominence, *tableland, *strength;
    float *controls[GULLY_CONTROLS];
    float *input, *ceiling, *steepest, *erodibility, *loss, *load, *grade, *room;
} Base;

static Regime regime_at(const Base *base, uint32_t v) {
    const float table = base->tableland[v], mild = (1 - table) * base->room[v],
                rough = 1 - table - mild;
    return (Regime){base->model->form.head_area + rough * on_steep.head_area +
                        mild * on_gentle.head_area + table * on_tableland.head_area,
                    rough * on_steep.lift + mild * on_gentle.lift + table * on_tableland.lift,
                    rough * on_steep.grade + mild * on_gentle.grade + table * on_tableland.grade};
}

/* How far each vertex stands above its region, and so how far it may be lifted above the input. */
static void find_prominence(Base *base) {
    const GullyGraph *graph = base->ground.graph;
    const GullyLandscapeModel *model = base->model;
    const float *input = base->input;
    float *prominence = base->prominence, *relief = base->ceiling;
    gully_graph_smooth(graph, memcpy(prominence, input, graph->vertex_count * sizeof(float)),
                       RELIEF_BLURS, base->ground.spare);
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        prominence[v] = input[v] - prominence[v];
        relief[v] = fabsf(prominence[v]);
    }
    gully_graph_smooth(graph, relief, RELIEF_BLURS, base->ground.spare);
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        prominence[v] =
            gully_clampf(relief[v] > 0 ? (1 + prominence[v] / relief[v]) / 4 : 0.25F, 0, 1);
        const float growth = model->form.growth * (1 - base->tableland[v]);
        base->ceiling[v] =
            input[v] + growth * gully_minf(relief[v], gully_maxf(model->highest - input[v], 0));
    }
}

/* The input's steepest fall from a vertex, and its steepest rise, in metres a cell. */
static float input_fall(const Base *base, uint32_t v, float *rise) {
    GullySpan span;
    gully_graph_vertex(base->ground.graph, v, &span);
    float fall = *rise = 0;
    for (int32_t k = 0; k < span.degree; k++) {
        const float drop =
            (base->input[v] - base->input[v + span.offsets[k]]) * span.closeness[k][0];
        fall = gully_maxf(drop, fall);
        *rise = gully_maxf(-drop, *rise);
    }
    return fall;
}

/* Ground that the input has steeper than the angle of repose is of rock that stands so, if it is a
 * whole mountainside. A cliff, which is level above or below, may slump, unless it is so tall that
 * its region would go with it. */
static void find_strength(Base *base) {
    const GullyGraph *graph = base->ground.graph;
    const float stable = base->model->repose * base->spacing;
    float *sides = base->strength, *cliffs = base->ground.flow;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        float rise;
        const float fall = input_fall(base, v, &rise);
        sides[v] = gully_maxf(gully_minf(fall, rise) / stable - 1, 0) * (1 - base->tableland[v]);
        cliffs[v] = gully_maxf(fall / stable - 1, 0);
    }
    gully_graph_smooth(graph, sides, STRENGTH_BLURS, base->ground.spare);
    gully_graph_smooth(graph, cliffs, ROOM_BLURS, base->ground.spare);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        base->strength[v] =
            gully_minf(1 - 1 / gully_maxf(cliffs[v] / steep - 1, 1 + sides[v] / steep), 0.99F);
}

/* The most that the rock at a vertex stands above the next. */
static float stable_rise(const Base *base, uint32_t v) {
    return base->model->repose * base->spacing / (1 - base->strength[v]);
}

/* How steep each vertex may stand, how readily it is cut, and how much room its region has for
 * valleys. */
static void survey_rock(Base *base) {
    const GullyGraph *graph = base->ground.graph;
    const float *softness = base->controls[GULLY_CONTROL_SOFTNESS];
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        base->erodibility[v] = (float)gully_random_unit(base->model->seed, v) - 0.5F;
    gully_graph_smooth(graph, base->erodibility, ROCK_BLURS, base->ground.spare);
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        const float fall = input_fall(base, v, &(float){0}), stable = stable_rise(base, v);
        base->steepest[v] =
            gully_maxf(fall, stable / gully_maxf(gully_control(softness, v), 0.01F));
        base->erodibility[v] = vf_exp2(patchiness * base->erodibility[v]) *
                               gully_control(softness, v) *
                               gully_control(base->controls[GULLY_CONTROL_FREEDOM], v);
        base->room[v] = gully_is_land(base->ground.router, v) ? gully_minf(fall / stable, 1) : NAN;
    }
    gully_graph_smooth(graph, base->room, ROOM_BLURS, base->ground.spare);
    for (uint32_t v = 0; v < graph->vertex_count; v++)
        base->room[v] = gully_minf(gully_maxf((steep - base->room[v]) / (steep - gentle), 0), 1);
}

static void lift(Base *base, float share) {
    const GullyGround *ground = &base->ground;
    float *heights = ground->heights, *loss = base->loss;
    const uint32_t count = ground->graph->vertex_count;
    for (uint32_t v = 0; v < count; v++)
        loss[v] = gully_maxf(base->deposit[v] > 0 ? 0 : -INFINITY, base->input[v] - heights[v]);
    gully_graph_smooth(ground->graph, loss, LIFT_BLURS, ground->spare);
    for (uint32_t v = 0; v < count; v++) {
        loss[v] = gully_maxf(loss[v], 0);
        if (gully_is_land(ground->router, v) && base->deposit[v] == 0 &&
            heights[v] < base->ceiling[v])
            heights[v] = gully_minf(heights[v] + share * regime_at(base, v).lift * loss[v],
                                    base->ceiling[v]);
    }
}

/* The ground goes on beyond the rim, at the gentlest slope that comes down to it. The map's edge is
 * no dam, so it also gives way to a lake of this depth behind it. */
static float level_beyond_rim(const Base *base, uint32_t v, float lake) {
    const GullyGround *ground = &base->ground;
    GullySpan span;
    gully_graph_vertex(ground->graph, v, &span);
    float gentlest = INFINITY;
    for (int32_t k = 0; k < span.degree; k++) {
        const uint32_t other = v + span.offsets[k];
        const float slope = (ground->heights[other] - ground->heights[v]) * span.closeness[k][0];
        if (ground->router->kinds[other] == GULLY_KIND_LAND && slope >= 0)
            gentlest = gully_minf(gentlest, slope);
    }
    return gully_maxf(ground->heights[v] -
                          gully_maxf(isinf(gentlest) ? 0 : gentlest, 3 * lake / STEPS),
                      base->model->lowest);
}

/* The slope, in metres a cell, that a river needs to carry what its catchment has lost. */
static void find_grades(Base *base) {
    const GullyGround *ground = &base->ground;
    const GullyRouter *router = ground->router;
    gully_accumulate(router, base->loss, base->grade);
    for (uint32_t n = 0; n < router->order_count; n++) {
        const uint32_t v = router->order[n];
        const float flow = gully_maxf(ground->flow[v], 1);
        base->grade[v] = base->model->sediment * regime_at(base, v).grade * base->grade[v] /
                             (flow * sqrtf(sqrtf(flow))) +
                         least_slope * base->spacing;
    }
}

/* Leaves the depth of the deepest lake upstream of each vertex in `load`. */
static void find_lakes(Base *base) {
    const GullyGround *ground = &base->ground;
    const GullyRouter *router = ground->router;
    float *depths = memset(base->load, 0, ground->graph->vertex_count * sizeof(float));
    for (uint32_t n = 0; n < router->order_count; n++) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        depths[v] = gully_maxf(ground->water[v] - ground->heights[v], depths[v]);
        depths[receiver] = gully_maxf(depths[v], depths[receiver]);
    }
}

/* From the outlets up. Leaves what each vertex lost in `load`, the level of its water in `water`,
 * and the height to which sediment could build it in `spare`. */
static void incise(Base *base, float time) {
    const GullyGround *ground = &base->ground;
    const GullyRouter *router = ground->router;
    const GullyLandscapeModel *model = base->model;
    float *heights = ground->heights, *water = ground->water;
    for (uint32_t n = router->order_count; n-- > 0;) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        const float before = heights[v];
        float distance = 1, below = before, graded = before;
        if (receiver != v) {
            distance = 1 / router->closeness[v];
            below = water[receiver] + distance * least_slope * base->spacing;
            graded = water[receiver] + distance * base->grade[v];
        } else if (router->kinds[v] == GULLY_KIND_RIM) {
            below = graded = gully_minf(level_beyond_rim(base, v, base->load[v]), before);
        }
        const float lowest = gully_maxf(graded, gully_minf(model->shore, before));
        if (before > lowest) {
            const float rate =
                time * base->erodibility[v] *
                gully_maxf(sqrtf(ground->flow[v]) - sqrtf(regime_at(base, v).head_area), 0) /
                distance;
            /* A waterfall cuts no faster than a slope at the angle of repose. */
            const float cut =
                gully_minf(before - lowest, distance * stable_rise(base, v)) * rate / (1 + rate);
            const float slumped = gully_minf(before - cut, lowest + distance * base->steepest[v]);
            heights[v] =
                before - cut -
                (before - cut - slumped) * gully_control(base->controls[GULLY_CONTROL_FREEDOM], v);
        }
        base->load[v] = (before - heights[v]) * gully_graph_area(ground->graph, v);
        base->deposit[v] = gully_maxf(base->deposit[v] - (before - heights[v]), 0);
        water[v] = gully_maxf(heights[v], below);
        ground->spare[v] = graded;
    }
}

static void add_sediment(Base *base, uint32_t v, float metres) {
    base->ground.heights[v] += metres;
    base->deposit[v] += metres;
}

/* Takes up to `wanted` metres from a load. Ground below the sea's level is meant to be there. */
static void settle(Base *base, uint32_t v, float wanted, float *load) {
    const float area = gully_graph_area(base->ground.graph, v);
    const float metres =
        gully_minf(wanted * gully_control(base->controls[GULLY_CONTROL_FREEDOM], v), *load / area);
    if (!(metres > 0) || !gully_is_land(base->ground.router, v) ||
        base->ground.heights[v] < base->model->shore)
        return;
    add_sediment(base, v, metres);
    *load -= metres * area;
}

/* From the sources down. A river that is gentler than its grade builds its bed up, and spills over
 * lower ground beside it, which makes fans and flood plains. */
static void deposit(Base *base) {
    const GullyGround *ground = &base->ground;
    const GullyRouter *router = ground->router;
    const float *heights = ground->heights, share = gully_minf(0.3F * base->model->sediment, 1);
    for (uint32_t n = 0; n < router->order_count; n++) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        if (receiver == v) continue;
        settle(base, v, share * (ground->spare[v] - heights[v]), &base->load[v]);
        if (base->deposit[v] > 0 && base->load[v] > 0) {
            GullySpan span;
            gully_graph_vertex(ground->graph, v, &span);
            for (int32_t k = 0; k < span.degree; k++) {
                const uint32_t other = v + span.offsets[k];
                const float room =
                    heights[v] - base->grade[v] / span.closeness[k][0] - heights[other];
                settle(base, other,
                       share * gully_minf(room, base->deposit[v] - base->deposit[other]),
                       &base->load[v]);
            }
        }
        base->load[receiver] += base->load[v];
    }
}

/* What the rivers have not drained by the end silts up. */
static void fill_lakes(Base *base) {
    const GullyGround *ground = &base->ground;
    const GullyRouter *router = ground->router;
    const float share = gully_minf(base->model->sediment, 1);
    gully_fill(router,
               memcpy(ground->water, ground->heights, ground->graph->vertex_count * sizeof(float)));
    for (uint32_t n = router->order_count; n-- > 0;) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        if (receiver == v) continue;
        /* Its floor takes the river's grade, as far as twice the lake's depth allows. */
        const float depth = ground->heights[receiver] - ground->heights[v],
                    lake = ground->water[v] - ground->heights[v];
        const float graded = gully_minf(depth + base->grade[v] / router->closeness[v], 2 * lake);
        settle(base, v,
               lake > 0 && base->tableland[v] > 0.5F
                   ? 0
                   : share * gully_maxf(graded, depth + least_slope * base->spacing),
               &(float){INFINITY});
    }
}

static bool route(Base *base, GullyError *error) {
    if (!gully_ground_route(&base->ground, base->wander, error)) return false;
    gully_accumulate(base->ground.router, base->controls[GULLY_CONTROL_RAIN], base->ground.flow);
    return true;
}

static bool close_basins(Base *base, GullyError *error) {
    for (int32_t k = 0; k < NESTED_BASINS; k++)
        if (!gully_close_basins(&base->ground, base->tableland, error)) return false;
    return true;
}

static bool evolve(Base *base, float time, const GullyRun *run, GullyError *error) {
    const int32_t steps = (int32_t)ceilf(STEPS * time);
    find_prominence(base);
    survey_rock(base);
    if (!close_basins(base, error)) return false;
    for (int32_t step = 0; step < steps; step++) {
        /* A stronger erosion lifts less, and so cuts deeper. */
        lift(base, 1 / gully_maxf(sqrtf(time), 1));
        if (!route(base, error) || !gully_run_report(run, "landscape", (step + 1.0) / steps, error))
            return false;
        find_grades(base);
        find_lakes(base);
        incise(base, base->model->form.time * time / (float)steps);
        deposit(base);
    }
    if (!route(base, error)) return false;
    find_grades(base);
    fill_lakes(base);
    return true;
}

/* Cuts through the dams that sampling has left across narrow valleys, at an even slope from the
 * lowest ground upstream. */
static bool breach_dams(Base *base, GullyError *error) {
    const GullyGround *ground = &base->ground;
    const GullyRouter *router = ground->router;
    if (!close_basins(base, error) || !route(base, error)) return false;
    const size_t bytes = ground->graph->vertex_count * sizeof(float);
    float *heights = ground->heights, *lowest = memcpy(ground->water, heights, bytes),
          *links = memset(ground->spare, 0, bytes);
    for (uint32_t n = 0; n < router->order_count; n++) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        if (lowest[v] >= lowest[receiver] || !gully_is_land(router, receiver)) continue;
        lowest[receiver] = lowest[v];
        links[receiver] = links[v] + 1;
    }
    for (uint32_t n = router->order_count; n-- > 0;) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        const float below =
            receiver == v ? lowest[v] - least_slope * base->spacing * links[v] : heights[receiver];
        if (links[v] > 0) heights[v] = below + (lowest[v] - below) / (links[v] + 1);
    }
    return true;
}

static void hand_on(const Base *base, const GullyBaseJob *job, GullyLevel *level) {
    const GullyGround *ground = &base->ground;
    const GullyRouter *router = ground->router;
    float **states = level->states;
    for (uint32_t v = 0; v < ground->graph->vertex_count; v++) {
        const float traits[GULLY_TRAITS] = {base->tableland[v], base->prominence[v],
                                            base->strength[v]};
        uint32_t region = 0;
        for (GullyTrait trait = 0; trait < GULLY_TRAITS; trait++)
            region |= (uint32_t)(traits[trait] * GULLY_TRAIT_MOST + 0.5F)
                      << GULLY_TRAIT_BITS * trait;
        memcpy(&states[GULLY_STATE_REGION][v], &region, sizeof region);

        const uint32_t receiver = router->receivers[v];
        const bool wall = router->kinds[v] == GULLY_KIND_VOID;
        const float drop = receiver != v ? ground->heights[v] - ground->heights[receiver] : -1;
        /* Where the ground is kept, a river also climbs out of its lakes, so their outlets stay
         * open. */
        const bool is_river = job->river_cells > 0 && receiver != v &&
                              (drop >= 0 || job->time == 0) && ground->flow[v] >= job->river_cells;
        states[GULLY_STATE_SLOPE][v] =
            receiver == v ? -1 : gully_maxf(drop, 0) * router->closeness[v] / base->spacing;
        states[GULLY_STATE_FLOW][v] = ground->flow[v] * base->spacing * base->spacing;
        memcpy(&states[GULLY_STATE_RECEIVER][v], &(uint32_t){is_river ? receiver : GULLY_NO_VERTEX},
               sizeof(float));
        if (!states[GULLY_STATE_HEIGHT]) continue;
        states[GULLY_STATE_HEIGHT][v] =
            wall ? level->inputs[GULLY_INPUT_HEIGHT][v] : ground->heights[v];
        states[GULLY_STATE_CHANGE][v] = wall ? 0 : ground->heights[v] - base->input[v];
        states[GULLY_STATE_FLOOR][v] = states[GULLY_STATE_CHANNEL][v] = -base->spacing;
    }
}

static bool open_base(Base *base, const GullyBaseJob *job, const GullyLevel *level,
                      GullyError *error) {
    static const GullyInput sources[GULLY_CONTROLS] = {GULLY_INPUT_RAIN, GULLY_INPUT_HARDNESS,
                                                       GULLY_INPUT_FREEDOM, GULLY_INPUT_GUIDE};
    GullyGround *ground = &base->ground;
    const uint32_t count = level->surface->vertex_count;
    float **arrays[] = {&base->input, &base->ceiling, &base->steepest, &base->erodibility,
                        &base->loss,  &base->load,    &base->grade,    &base->room};
    for (size_t k = 0; k < (job->time > 0 ? GULLY_COUNT(arrays) : 1); k++)
        if (!(*arrays[k] = gully_allocate(count, sizeof(float), error))) return false;
    for (GullyControl control = 0; control < GULLY_CONTROLS; control++) {
        const float *layer = level->inputs[sources[control]];
        if (layer && !(base->controls[control] = gully_allocate(count, sizeof(float), error)))
            return false;
        for (uint32_t v = 0; layer && v < count; v++) {
            const float value = gully_maxf(layer[v], 0), share = gully_minf(value, 1);
            base->controls[control][v] = control == GULLY_CONTROL_RAIN ? value * level->rain_scale
                                         : control == GULLY_CONTROL_SOFTNESS ? 1 - share
                                                                             : share;
        }
    }
    ground->controls = base->controls;
    for (uint32_t v = 0; v < count; v++)
        base->input[v] =
            job->walls && isnan(job->walls[v]) ? NAN : level->inputs[GULLY_INPUT_HEIGHT][v];
    const GullySea sea = {base->input, level->inputs[GULLY_INPUT_SEA], base->model->sea_level};
    if (!gully_ground_survey(ground, &sea, GULLY_VOIDS_BLOCK, error)) return false;
    memcpy(base->input, ground->heights, count * sizeof(float));
    for (uint32_t v = 0; job->start && v < count; v++)
        if (gully_is_land(ground->router, v)) ground->heights[v] = job->start[v];
    return true;
}

bool gully_solve_base(const GullyLandscapeModel *model, const GullyBaseJob *job, GullyLevel *level,
                      const GullyRun *run, GullyError *error) {
    GullyLedger unwanted = {0};
    Base base = {.model = model,
                 .wander = {1, gully_random(model->seed, 0)},
                 .spacing = (float)level->surface->spacing};
    GullyGraph *graph = gully_graph_create(level->surface, run, error);
    bool ok = graph && gully_ground_init(&base.ground, graph, error) &&
              open_base(&base, job, level, error);
    base.ground.ledger = &unwanted;
    /* These states are free until each vertex is handed on. */
    base.tableland = level->states[GULLY_STATE_REGION];
    base.prominence = level->states[GULLY_STATE_RECEIVER];
    base.strength = level->states[GULLY_STATE_SLOPE];
    base.deposit = level->states[GULLY_STATE_DEPOSIT];
    if (ok && job->river_cells > 0) find_strength(&base);
    ok = ok && (job->time > 0   ? evolve(&base, job->time, run, error)
                : job->breaches ? breach_dams(&base, error)
                                : route(&base, error));
    if (ok && job->water)
        gully_fill(base.ground.router,
                   memcpy(job->water, base.ground.heights, graph->vertex_count * sizeof(float)));
    if (ok) hand_on(&base, job, level);

    float *arrays[] = {base.input, base.ceiling, base.steepest, base.erodibility,
                       base.loss,  base.load,    base.grade,    base.room};
    for (size_t k = 0; k < GULLY_COUNT(arrays); k++) gully_free(arrays[k]);
    for (GullyControl control = 0; control < GULLY_CONTROLS; control++)
        gully_free(base.controls[control]);
    gully_ground_release(&base.ground);
    gully_graph_destroy(graph);
    return ok;
}
