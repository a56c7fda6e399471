/* The talus process: slumping until every slope stands. */
#include "kernels/controls.h"
#include "kernels/ledger.h"
#include "kernels/talus/slump.h"
#include <gully/landscape.h>
#include <stdio.h>
#include <string.h>

enum { PASSES_A_STEP = 100 };

typedef struct Talus {
    GullyWorkspace workspace;
    float *freedom; /* hard and protected ground stand more steeply; NULL if all is free */
    /* The last pass's and the next's. */
    float *heights[2];
    uint8_t *moved[2];
    size_t blocks;
    int32_t pass;
} Talus;

static bool find_freedom(Talus *talus, GullyError *error) {
    const GullyJob *job = talus->workspace.job;
    const float *soft = talus->workspace.controls[GULLY_CONTROL_SOFTNESS];
    if (!soft && !job->freedom && !job->keep_coast) return true;
    const uint32_t count = job->terrain->surface->vertex_count;
    if (!(talus->freedom = gully_allocate(count, sizeof(float), error))) return false;
    const GullySea sea = gully_terrain_sea(job->terrain);
    for (uint32_t v = 0; v < count; v++)
        talus->freedom[v] = job->keep_coast && gully_is_sea(&sea, v)
                                ? 0
                                : gully_control(soft, v) * gully_control(job->freedom, v);
    return true;
}

static void close_talus(void *state) {
    Talus *talus = state;
    for (int32_t k = 0; k < 2; k++) {
        gully_free(talus->heights[k]);
        gully_free(talus->moved[k]);
    }
    gully_free(talus->freedom);
    gully_workspace_release(&talus->workspace);
    gully_free(talus);
}

static void *open_talus(const GullyJob *job, GullyError *error) {
    Talus *talus = gully_allocate(1, sizeof *talus, error);
    if (!talus) return NULL;
    const uint32_t count = job->terrain->surface->vertex_count;
    talus->blocks = count / GULLY_SLUMP_BLOCK + 1;
    bool ok = gully_workspace_init(&talus->workspace, job, error) && find_freedom(talus, error);
    for (int32_t k = 0; ok && k < 2; k++)
        ok = (talus->heights[k] = gully_allocate(count, sizeof(float), error)) &&
             (talus->moved[k] = gully_allocate(talus->blocks, 1, error));
    if (!ok) {
        close_talus(talus);
        return NULL;
    }
    memcpy(talus->heights[0], job->terrain->heights, count * sizeof(float));
    memset(talus->moved[0], true, talus->blocks);
    return talus;
}

static bool step_talus(void *state, double until, GullyLedger *ledger, GullyError *error) {
    Talus *talus = state;
    const GullyJob *job = talus->workspace.job;
    const GullyGraph *graph = talus->workspace.graph;
    const double passes = ceil(PASSES_A_STEP * job->settings.steps * job->settings.strength);
    const GullySlump slump = {.steepest = gully_repose_drop(graph->surface, job->settings.repose),
                              .freedom = talus->freedom};
    bool ok = true;
    for (; talus->pass < until * passes; talus->pass++) {
        const int32_t now = talus->pass % 2;
        if (!memchr(talus->moved[now], true, talus->blocks) ||
            !(ok = gully_run_report(&job->run, "talus", talus->pass / passes, error)))
            break;
        memset(talus->moved[!now], false, talus->blocks);
        gully_slump(graph, &(GullySlumpJob){talus->heights[now], talus->heights[!now], slump,
                                            talus->moved[now], talus->moved[!now]});
    }
    gully_book_transport(
        &talus->workspace.ledger, graph,
        gully_adopt(graph, NULL, talus->heights[talus->pass % 2], job->terrain->heights, NULL));
    gully_ledger_add(ledger, &talus->workspace.ledger);
    return ok;
}

/* Says so if there was nothing to do, or some of it is left undone. */
static bool remark(const GullyJob *job, const GullyLedger *ledger, char *text, size_t size) {
    const double slack = 1.01;
    double steepest;
    if (!gully_steepest_slope(job->terrain, &job->run, &steepest, NULL)) return false;
    const bool held =
        job->keep_coast || job->freedom || gully_terrain_layer(job->terrain, GULLY_LAYER_HARDNESS);
    if (steepest > slack * job->settings.repose)
        return snprintf(text, size,
                        "slopes of up to %.3g degrees remain; more --steps settle them%s", steepest,
                        held ? ", unless the ground is hard, protected or a kept coast" : "") > 0;
    return ledger->eroded == 0 &&
           snprintf(text, size,
                    "nothing slumped: the steepest slope is %.3g degrees, and --repose is %g",
                    steepest, job->settings.repose) > 0;
}

static const GullyKernel kernels[] = {
    GULLY_LANE_KERNELS(.open = open_talus, .step = step_talus, .close = close_talus)};

const GullyProcessType gully_process_talus = {
    .name = "talus",
    .summary = "slumping to an angle of repose",
    .shared_settings = "repose steps",
    .layers = "hardness protect",
    .bytes_per_vertex = 16,
    .kernels = kernels,
    .kernel_count = GULLY_COUNT(kernels),
    .invariants = {.keeps_range = true},
    .trial_settings = "repose=5",
    .stress_settings = "repose=1",
    .remark = remark,
};
