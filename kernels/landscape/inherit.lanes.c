/* A finer level starts as the coarser one, interpolated, with the input's own detail wherever that
 * has been left alone. The coarser level's rivers are drawn on it, link by link, and stay as they
 * are. */
#include "core/surface/atlas.h"
#include "kernels/landscape/window_lanes.h"
#include <gully/landscape.h>
#include <stdlib.h>
#include <string.h>

enum { BEND_BLURS = 3, STEEPNESS_BLURS = 2, GROWTH_CELLS = 3 };

/* Both are in units of the random field, whose spread is about 0.07. */
static const float least_move = 0.02F, patchiness = 3.2F;
/* Extra steepness: for the walls that are cut into tableland, and for each unit of prominence. */
static const float wall_steepening = 0.7F, summit_steepening = 0.16F;

/* ---- On the coarse level ---- */

static void unpack_traits(const GullyWindow *w) {
    GullyRectangle coarse = w->coarse;
    EACH_VECTOR(v, coarse, 0) {
        VInt region = vf_bits(vf_load(w->coarse_states[GULLY_STATE_REGION] + v));
        for (GullyTrait trait = 0; trait < GULLY_TRAITS; trait++) {
            vf_store(w->coarse_traits[trait] + v,
                     vf_div(vf_from_int(vi_and(region, vi_set(GULLY_TRAIT_MOST))),
                            vf_set(GULLY_TRAIT_MOST)));
            region = vi_shr(region, GULLY_TRAIT_BITS);
        }
    }
}

GULLY_LANES_INLINE void blur(GullyWindow *w, float **values, int32_t passes, int32_t degree) {
    GullyRectangle coarse = w->coarse;
    for (; passes > 0; passes--) {
        const float *in = *values;
        float *out = w->coarse_spares[4];
        EACH_VECTOR(v, coarse, 1) {
            VFloat around[8];
            EACH_NEIGHBOUR(k, degree) around[k] = neighbour(&coarse, in, v, k);
            vf_store(out + v,
                     vf_lerp(vf_load(in + v), neighbours_mean(around, degree), vf_set(0.75F)));
        }
        swap_arrays(values, &w->coarse_spares[4]);
    }
}

/* The most that the coarse ground has risen (or, with a sign of -1, fallen) near each vertex. It is
 * blurred so that the grid does not show, which leaves it no less than the vertex's own. */
GULLY_LANES_INLINE void find_nearby_change(GullyWindow *w, float sign, int32_t degree) {
    GullyRectangle coarse = w->coarse;
    const float *changes = w->coarse_states[GULLY_STATE_CHANGE];
    EACH_VECTOR(v, coarse, 1) {
        VFloat most = vf_max(vf_mul(vf_load(changes + v), vf_set(sign)), vf_set(0));
        EACH_NEIGHBOUR(k, degree)
            most = vf_max(vf_mul(neighbour(&coarse, changes, v, k), vf_set(sign)), most);
        vf_store(w->coarse_spares[0] + v, most);
    }
    blur(w, &w->coarse_spares[0], 1, degree);
}

/* The least climb of the random field, over a coarse cell, that moves anything. */
static float least_climb(const GullyWindow *w) {
    return w->meanders ? least_move / gully_maxf(w->activity, 1e-3F) : 1e9F;
}

/* Each river vertex moves half a cell up the slope of a smooth random field, so that rivers bend.
 * The field stays in the third spare. */
GULLY_LANES_INLINE void choose_moves(GullyWindow *w, int32_t degree) {
    GullyRectangle coarse = w->coarse;
    float **noise = &w->coarse_spares[2];
    EACH_VECTOR(v, coarse, 0)
        vf_store(*noise + v,
                 vf_sub(chance_of(mix_keys(vi_load(coarse.keys + v), gully_random(w->seed, 1))),
                        vf_set(0.5F)));
    blur(w, noise, BEND_BLURS, degree);
    const float least = least_climb(w);
    const VInt none = vi_set(GULLY_NO_DIRECTION), off_map = vi_set(-1);
    EACH_VECTOR(v, coarse, BEND_BLURS + 1) {
        VFloat best = vf_set(least);
        VInt move = none;
        VMask pinned = vi_eq(vf_bits(vf_load(w->coarse_states[GULLY_STATE_RECEIVER] + v)), off_map);
        EACH_NEIGHBOUR(k, degree) {
            VFloat climb = vf_sub(neighbour(&coarse, *noise, v, k), vf_load(*noise + v));
            if (degree == 8 && k % 2) climb = vf_mul(climb, vf_set(0.70710678F));
            move = vi_select(vf_gt(climb, best), vi_set(k), move);
            best = vf_max(climb, best);
            pinned = vm_or(pinned, vi_eq(vi_load(coarse.keys + v + coarse.steps[k]), off_map));
        }
        vi_store(w->coarse_moves + v, vi_select(pinned, none, move));
    }
}

/* The steepness k in slope = k · easing(area), fitted to the coarse ground round each vertex, and
 * varied from place to place as rock is. High ground is steeper, so summits stay high over gentle
 * lowlands. It is left in the first spare. */
GULLY_LANES_INLINE void fit_steepness(GullyWindow *w, int32_t degree) {
    const GullyLandscapeModel *model = w->model;
    GullyRectangle coarse = w->coarse;
    float **slopes = &w->coarse_spares[0], **easings = &w->coarse_spares[1];
    EACH_VECTOR(v, coarse, 0) {
        const VFloat slope = vf_load(w->coarse_states[GULLY_STATE_SLOPE] + v);
        const VFloat area = vf_add(vf_max(vf_load(w->coarse_states[GULLY_STATE_FLOW] + v),
                                          vf_set(w->spacing * w->spacing)),
                                   vf_set(model->head_area));
        const VMask drains = vf_ge(slope, vf_set(0));
        vf_store(*slopes + v,
                 vf_keep(drains, unslumped(slope, rock_repose(w, w->coarse_traits, v))));
        vf_store(*easings + v, vf_mul(easing(area), vf_select(drains, vf_set(1), vf_set(1e-3F))));
    }
    blur(w, slopes, STEEPNESS_BLURS, degree);
    blur(w, easings, STEEPNESS_BLURS, degree);
    const VFloat usual = vf_set(1 + (w->steepening - 1) * w->activity),
                 patches = vf_set(patchiness * w->activity);
    EACH_VECTOR(v, coarse, BEND_BLURS) {
        const VFloat gain = vf_lerp(usual, vf_max(usual, vf_set(1 + wall_steepening * w->activity)),
                                    vf_load(w->coarse_traits[GULLY_TRAIT_TABLELAND] + v));
        const VFloat rock = vf_mul_add(
            vf_load(w->coarse_spares[2] + v), patches,
            vf_mul_add(vf_sub(vf_load(w->coarse_traits[GULLY_TRAIT_PROMINENCE] + v), vf_set(0.25F)),
                       vf_set(summit_steepening * w->activity), vf_set(1)));
        vf_store(*slopes + v, vf_mul(vf_div(vf_load(*slopes + v), vf_load(*easings + v)),
                                     vf_mul(gain, vf_max(rock, vf_set(0.25F)))));
    }
}

/* ---- Prolonging ---- */

/* Halfway from at[0] to at[step]. The cubic never dips below both, which would dig a pit. */
static inline float halfway(const float *at, int32_t step, bool cubic) {
    const float near = at[0] + at[step];
    if (!cubic) return 0.5F * near;
    return gully_maxf(0.5F * near + (near - (at[-step] + at[2 * step])) * 0.0625F,
                      gully_minf(at[0], at[step]));
}

GULLY_LANES_INLINE void prolong(const GullyWindow *w, const float *values, float *fine, bool cubic,
                                int32_t degree) {
    const int32_t down = w->coarse.stride, pairs = (w->fine.columns + 1) / 2;
    for (int32_t j = 0; j < w->fine.rows; j++) {
        const float *restrict row =
            values + (j / 2 + GULLY_COARSE_MARGIN) * down + GULLY_COARSE_MARGIN;
        float *restrict out = fine + j * w->fine.stride;
        if (j % 2 == 0)
            for (int32_t i = 0; i < pairs; i++) {
                out[2 * i] = row[i];
                out[2 * i + 1] = halfway(row + i, 1, cubic);
            }
        else
            for (int32_t i = 0; i < pairs; i++) {
                const float diagonal = halfway(row + i, down + 1, cubic);
                out[2 * i] = halfway(row + i, down, cubic);
                out[2 * i + 1] = degree == 6
                                     ? diagonal
                                     : 0.5F * (diagonal + halfway(row + i + 1, down - 1, cubic));
            }
    }
}

/* ---- On the fine level ---- */

static void level_the_sea(GullyWindow *w) {
    const float *mask = w->inputs[GULLY_INPUT_SEA];
    const VFloat level = vf_set(w->model->sea_level);
    EACH_VECTOR(v, w->fine, 0) {
        const VFloat height = vf_load(w->inputs[GULLY_INPUT_HEIGHT] + v);
        const VMask sea = mask ? vf_gt(vf_load(mask + v), vf_set(0.5F)) : vf_le(height, level),
                    off_map = vi_eq(vi_load(w->fine.keys + v), vi_set(-1));
        vf_store(w->ground + v,
                 vf_select(off_map, vf_set(NAN), vf_select(sea, vf_max(level, height), height)));
        vf_store(w->mobile + v, vf_select(vm_or(off_map, sea), vf_set(0), vf_set(1)));
        vi_store(w->river_directions + v, vi_set(-1));
        vf_store(w->river_flow + v, vf_set(0));
    }
}

/* A stray low pixel is raised to within its neighbours' range of them, or their slopes would all be
 * rebuilt down to it. The coarser levels were sampled without such pixels. */
GULLY_LANES_INLINE void raise_strays(GullyWindow *w, int32_t degree) {
    GullyRectangle fine = w->fine;
    const float *heights = w->inputs[GULLY_INPUT_HEIGHT];
    EACH_VECTOR(v, fine, 1) {
        VFloat low = vf_set(INFINITY), high = vf_set(-INFINITY);
        EACH_NEIGHBOUR(k, degree) {
            low = vf_min(neighbour(&fine, heights, v, k), low);
            high = vf_max(neighbour(&fine, heights, v, k), high);
        }
        const VFloat ground = vf_load(w->ground + v), least = vf_sub(low, vf_sub(high, low));
        vf_store(w->ground + v,
                 vf_select(vm_and(vf_gt(vf_load(w->mobile + v), vf_set(0)), vf_gt(least, ground)),
                           least, ground));
    }
}

/* The ground moves up the same random field as the rivers, so that small valleys leave the coarse
 * grid too. */
GULLY_LANES_INLINE void bend_ground(GullyWindow *w, int32_t degree) {
    const float *noise = w->effort, *heights = w->states[GULLY_STATE_HEIGHT];
    const float least = 0.3F * least_climb(w);
    const VFloat zero = vf_set(0);
    EACH_VECTOR(v, w->fine, 1) {
        const VFloat height = vf_load(heights + v);
        VFloat weights[8], shifts[8];
        EACH_NEIGHBOUR(k, degree) {
            const VFloat climb =
                vf_max(vf_sub(vf_load(noise + v), neighbour(&w->fine, noise, v, k)), zero);
            weights[k] = vf_mul(vf_mul(climb, climb), vf_set(degree == 8 && k % 2 ? 0.5F : 1));
            shifts[k] = vf_mul(weights[k], vf_sub(neighbour(&w->fine, heights, v, k), height));
        }
        const VFloat shift =
            vf_div(neighbours_mean(shifts, degree),
                   vf_add(neighbours_mean(weights, degree), vf_set(least * least / (float)degree)));
        vf_store(w->spare + v, vf_add(height, shift));
    }
    swap_arrays(&w->states[GULLY_STATE_HEIGHT], &w->spare);
}

/* The ground may differ from the input by as much as the coarser level does nearby, and no more. So
 * where that level has left the input alone, its cliffs and small shapes come back exactly, and
 * where it has cut deep, none of them is left standing. */
GULLY_LANES_INLINE void start_ground(GullyWindow *w, int32_t degree) {
    const GullyLandscapeModel *model = w->model;
    const VFloat zero = vf_set(0), spacing = vf_set(w->spacing);
    const VFloat head_easing = easing(vf_set(model->head_area + 4 * w->spacing * w->spacing));
    const float *fallen = w->rise, *risen = w->spare;
    float *heights = w->states[GULLY_STATE_HEIGHT];
    EACH_VECTOR(v, w->fine, 1) {
        const VFloat input = vf_load(w->ground + v);
        VFloat steepest = zero;
        EACH_NEIGHBOUR(k, degree)
            steepest = vf_max(vf_mul(vf_sub(input, neighbour(&w->fine, w->ground, v, k)),
                                     of_link(w, w->closeness, v, k, degree)),
                              steepest);
        if (w->detail) {
            /* Slopes are at least as steep as the detail round them. */
            VFloat tallest = vf_load(w->detail + v);
            EACH_NEIGHBOUR(k, degree)
                tallest = vf_max(neighbour(&w->fine, w->detail, v, k), tallest);
            vf_store(w->steepness + v,
                     vf_max(vf_load(w->steepness + v),
                            vf_div(tallest, vf_mul(vf_add(spacing, spacing), head_easing))));
        }
        /* New ridges may rise above the input, but not on tableland, nor past the highest summit.
         */
        const VFloat slope =
            slumped(vf_mul(vf_load(w->steepness + v), head_easing), rock_repose(w, w->traits, v));
        const VFloat growth =
            vf_mul(vf_sub(vf_set(1), vf_load(w->traits[GULLY_TRAIT_TABLELAND] + v)),
                   vf_set(GROWTH_CELLS * model->form.growth));
        const VFloat room = vf_mul(slope, vf_mul(spacing, growth));

        const VFloat lowest =
            vf_max(vf_sub(input, vf_load(fallen + v)), vf_min(input, vf_set(model->shore)));
        /* A hollow of the input does not show through ground that has been cut round it, nor
         * through sediment. */
        const VFloat buried =
            vf_add(vf_min(vf_load(fallen + v), room), vf_load(w->states[GULLY_STATE_DEPOSIT] + v));
        const VFloat start =
            vf_max(vf_min(vf_load(heights + v), vf_add(vf_add(vf_load(risen + v), input), buried)),
                   lowest);
        const VFloat top = vf_max(start, input);
        const VFloat ceiling = vf_add(
            top,
            vf_min(room, vf_mul(vf_max(vf_sub(vf_set(model->highest), top), zero), vf_set(0.5F))));
        vf_store(heights + v, vf_select(vf_gt(vf_load(w->mobile + v), zero), start, input));
        vf_store(w->ceiling + v, ceiling);
        /* A cliff stands until its lip has been cut a good part of the way down. */
        const VFloat worn = vf_div(vf_sub(input, start), vf_mul(steepest, spacing));
        vf_store(w->input_slope + v,
                 vf_mul(steepest, unit_clamp(vf_mul_add(worn, vf_set(-2.5F), vf_set(1.5F)))));
    }
}

typedef struct Node {
    int32_t i, j;
} Node;

static int32_t hops(Node a, Node b, int32_t degree) {
    const int32_t across = b.i - a.i, down = b.j - a.j, most = gully_maxi(abs(across), abs(down));
    return degree == 6 ? gully_maxi(most, abs(across - down)) : most;
}

static float guide_at(const GullyWindow *w, Node node) {
    const float *guide = w->inputs[GULLY_INPUT_GUIDE];
    return guide && guide[node.j * w->fine.stride + node.i] > 0.3F
               ? guide[node.j * w->fine.stride + node.i]
               : 0;
}

/* Where a coarse river vertex lies on the fine level. A guide draws it more strongly than chance.
 */
static Node node_of(const GullyWindow *w, int32_t i, int32_t j, const int32_t (*steps)[2]) {
    const int32_t at = j * w->coarse.stride + i, move = w->coarse_moves[at];
    const Node centre = {2 * (i - GULLY_COARSE_MARGIN), 2 * (j - GULLY_COARSE_MARGIN)};
    Node node = centre;
    int32_t receiver;
    memcpy(&receiver, &w->coarse_states[GULLY_STATE_RECEIVER][at], sizeof receiver);
    for (int32_t k = 0; w->inputs[GULLY_INPUT_GUIDE] && receiver != -1 && k < w->fine.degree; k++) {
        const Node other = {centre.i + steps[k][0], centre.j + steps[k][1]};
        if (guide_at(w, other) > guide_at(w, node) &&
            w->fine.keys[other.j * w->fine.stride + other.i] != -1)
            node = other;
    }
    if (move == GULLY_NO_DIRECTION || guide_at(w, node) > 0) return node;
    return (Node){centre.i + steps[move][0], centre.j + steps[move][1]};
}

/* Of the steps that bring it nearer, the straightest, give or take a little chance. */
static int32_t choose_step(const GullyWindow *w, Node from, Node to, const int32_t (*steps)[2]) {
    const int32_t degree = w->fine.degree, left = hops(from, to, degree);
    int32_t chosen = 0;
    float best = INFINITY;
    for (int32_t k = 0; k < degree; k++) {
        const Node next = {from.i + steps[k][0], from.j + steps[k][1]};
        if (hops(next, to, degree) >= left) continue;
        const int32_t across = to.i - next.i, down = to.j - next.j,
                      key = w->fine.keys[next.j * w->fine.stride + next.i];
        const float score = (float)(across * across + down * down - (degree == 6) * across * down) +
                            2 * (float)gully_random_unit(w->seed, (uint32_t)key) -
                            4 * guide_at(w, next) + (key == -1 ? 100.0F : 0);
        if (score < best) chosen = k;
        best = gully_minf(score, best);
    }
    return chosen;
}

/* The lowest bed wins a vertex that several links share, so every river still runs downhill. */
static void mark_river(GullyWindow *w, Node node, int32_t direction, float bed, float flow) {
    const int32_t v = node.j * w->fine.stride + node.i;
    float *height = &w->states[GULLY_STATE_HEIGHT][v];
    const bool marked = w->river_directions[v] >= 0;
    if (!marked && w->mobile[v] == 0) return;
    if (!marked || bed < *height || (bed == *height && flow > w->river_flow[v])) {
        *height = gully_maxf(bed, gully_minf(w->ground[v], w->model->shore));
        w->river_directions[v] = direction;
    }
    w->mobile[v] = 0;
    w->river_flow[v] = gully_maxf(w->river_flow[v], flow);
}

/* A link is at most four fine cells long, so one that the window's edge cuts off spoils five rings.
 */
static void draw_rivers(GullyWindow *w) {
    const GullyRectangle *coarse = &w->coarse;
    const float *beds = w->coarse_states[GULLY_STATE_HEIGHT],
                *flows = w->coarse_states[GULLY_STATE_FLOW];
    const float *receivers = w->coarse_states[GULLY_STATE_RECEIVER];
    const int32_t(*steps)[2];
    const int32_t degree = gully_grid_steps(w->shape, &steps);
    for (int32_t j = GULLY_COARSE_MARGIN; j < coarse->rows - GULLY_COARSE_MARGIN; j++)
        for (int32_t i = GULLY_COARSE_MARGIN; i < coarse->columns - GULLY_COARSE_MARGIN; i++) {
            const int32_t at = j * coarse->stride + i;
            int32_t receiver, onward, k = 0;
            memcpy(&receiver, receivers + at, sizeof receiver);
            if (receiver == -1 || coarse->keys[at] == -1) continue;
            while (k < degree && coarse->keys[at + coarse->steps[k]] != receiver) k++;
            if (k == degree)
                continue; /* only where the grid overlaps itself, past a sphere's corner */

            const int32_t next = at + coarse->steps[k];
            Node node = node_of(w, i, j, steps);
            const Node end = node_of(w, i + steps[k][0], j + steps[k][1], steps);
            const int32_t length = hops(node, end, degree);
            for (int32_t step = 0; step < length; step++) {
                const int32_t direction = choose_step(w, node, end, steps);
                mark_river(w, node, direction,
                           beds[at] + (beds[next] - beds[at]) * (float)step / (float)length,
                           flows[at]);
                node = (Node){node.i + steps[direction][0], node.j + steps[direction][1]};
            }
            memcpy(&onward, receivers + next, sizeof onward);
            if (onward == -1) mark_river(w, end, GULLY_NO_DIRECTION, beds[next], flows[at]);
        }
    w->fine.spent = 5;
}

/* A bed that was drawn across lower ground, as below a cliff, sinks to it, but not below the next.
 */
GULLY_LANES_INLINE void lower_beds(GullyWindow *w, int32_t rings, int32_t degree) {
    const float *heights = w->states[GULLY_STATE_HEIGHT];
    EACH_VECTOR(v, w->fine, rings) {
        const VFloat height = vf_load(heights + v);
        const VFloat next =
            at_receiver(&w->fine, heights, vi_load(w->river_directions + v), v, height, degree);
        const VFloat lowest = vf_lerp(next, height, vf_set(0.01F));
        vf_store(w->spare + v,
                 vf_min(vf_max(lowest, vf_min(vf_load(w->ceiling + v), height)), height));
    }
    swap_arrays(&w->states[GULLY_STATE_HEIGHT], &w->spare);
}

/* How far each vertex is inside a strip along the rivers, whose half-width grows with the root of
 * their flow. What the coarser level knew reaches further than these two passes, but it is right
 * only of strips that were wider than its cells. */
GULLY_LANES_INLINE void widen(GullyWindow *w, GullyState state, float width, int32_t degree) {
    GullyRectangle fine = w->fine;
    const VFloat outside = vf_set(-2 * w->spacing), zero = vf_set(0);
    EACH_VECTOR(v, fine, 0) {
        const VFloat known = vf_load(w->states[state] + v), flow = vf_load(w->river_flow + v);
        const VFloat own =
            vf_select(vf_gt(flow, zero), vf_mul(vf_sqrt(flow), vf_set(width)), outside);
        vf_store(w->states[state] + v,
                 vf_max(vf_select(vf_gt(known, vf_set(w->spacing)), known, outside), own));
    }
    for (int32_t pass = 0; pass < 2; pass++) {
        const float *in = w->states[state];
        EACH_VECTOR(v, fine, 1) {
            VFloat most = vf_load(in + v);
            EACH_NEIGHBOUR(k, degree)
                most = vf_max(
                    vf_sub(neighbour(&fine, in, v, k), of_link(w, w->lengths, v, k, degree)), most);
            vf_store(w->spare + v, most);
        }
        swap_arrays(&w->states[state], &w->spare);
    }
}

GULLY_LANES_INLINE void inherit(GullyWindow *w, int32_t degree) {
    float **coarse = w->coarse_states;
    unpack_traits(w);
    choose_moves(w, degree);
    fit_steepness(w, degree);
    prolong(w, w->coarse_spares[0], w->steepness, false, degree);
    prolong(w, w->coarse_spares[2], w->effort, false, degree);
    prolong(w, coarse[GULLY_STATE_HEIGHT], w->states[GULLY_STATE_HEIGHT], true, degree);
    level_the_sea(w);
    if (w->is_last && !w->detail) raise_strays(w, degree);
    bend_ground(w, degree);
    find_nearby_change(w, -1, degree);
    prolong(w, w->coarse_spares[0], w->rise, false, degree);
    find_nearby_change(w, 1, degree);
    prolong(w, w->coarse_spares[0], w->spare, false, degree);
    for (GullyTrait trait = 0; trait < GULLY_TRAITS; trait++)
        if (trait != GULLY_TRAIT_PROMINENCE || !w->is_last)
            prolong(w, w->coarse_traits[trait], w->traits[trait], false, degree);
    static const GullyState smooth[] = {GULLY_STATE_DEPOSIT, GULLY_STATE_FLOOR,
                                        GULLY_STATE_CHANNEL};
    for (size_t k = 0; k < GULLY_COUNT(smooth); k++)
        prolong(w, coarse[smooth[k]], w->states[smooth[k]], false, degree);

    start_ground(w, degree);
    draw_rivers(w);
    /* These two spend the same two rings as the passes after them. */
    widen(w, GULLY_STATE_FLOOR, w->model->form.floor_width, degree);
    widen(w, GULLY_STATE_CHANNEL, gully_river_width(1) / 2, degree);
    lower_beds(w, 1, degree);
    lower_beds(w, 1, degree);
}

/* The input takes detail only within the relief round it, so that no hollow opens; the rest of it
 * steepens the slopes instead. It never raises the sea's bed out of the water, which would close
 * the rivers' mouths. */
GULLY_LANES_INLINE void interpolate(GullyWindow *w, int32_t degree) {
    for (GullyInput input = 0; input < GULLY_INPUTS; input++)
        if (w->inputs[input])
            prolong(w, w->coarse_inputs[input], w->inputs[input], input == GULLY_INPUT_HEIGHT,
                    degree);
    GullyRectangle fine = w->fine;
    const float *heights = w->inputs[GULLY_INPUT_HEIGHT];
    EACH_VECTOR(v, fine, 1) {
        const VFloat height = vf_load(heights + v);
        VFloat low = height, high = height;
        EACH_NEIGHBOUR(k, degree) {
            low = vf_min(neighbour(&fine, heights, v, k), low);
            high = vf_max(neighbour(&fine, heights, v, k), high);
        }
        const VFloat below_sea = vf_sub(vf_set(w->model->sea_level), height);
        const VMask sea = vf_ge(below_sea, vf_set(0));
        const VFloat given = vf_load(w->detail + v),
                     most = vf_mul(vf_sub(high, low), vf_set(0.25F));
        const VFloat taken = vf_select(sea, vf_min(given, vf_mul(below_sea, vf_set(0.5F))),
                                       vf_clamp(given, vf_neg(most), most));
        vf_store(w->spare + v, vf_add(height, taken));
    }
    swap_arrays(&w->inputs[GULLY_INPUT_HEIGHT], &w->spare);
}

void GULLY_LANES_NAME(gully_window_interpolate)(GullyWindow *window) {
    if (window->fine.degree == 6)
        interpolate(window, 6);
    else
        interpolate(window, 8);
}

void GULLY_LANES_NAME(gully_window_inherit)(GullyWindow *window) {
    /* A copy lets the compiler see that no array overlaps it. */
    GullyWindow w = *window;
    if (w.fine.degree == 6)
        inherit(&w, 6);
    else
        inherit(&w, 8);
    *window = w;
}
