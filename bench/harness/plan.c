#include "bench/harness/plan.h"

enum { MAX_CONFIGURATIONS = 100000 };

/* ---- Combinations ---- */

/* Blames the line of the key that the message speaks of, or else the experiment's heading. */
static bool blame(const BenchExperiment *experiment, BenchCells asked, GullyError *error) {
    int32_t line = experiment->line;
    BENCH_EACH(cell, asked) {
        const bool telling = strlen(cell->text) > 3 && !text_is(cell->name, "shape");
        if (strstr(error->message, cell->name) || (telling && strstr(error->message, cell->text))) {
            line = BENCH_FIND(experiment->keys, cell->name)->line;
            break;
        }
    }
    if (line > 0 && error->status != GULLY_UNSUPPORTED)
        gully_set_error(error, error->status, "%s:%d: %s", experiment->file, line, error->message);
    return false;
}

bool bench_combinations(BenchArena *arena, const BenchExperiment *experiment,
                        BenchCombinations *all, GullyError *error) {
    double count = 1;
    BENCH_EACH(key, experiment->keys) count *= (double)key->values.count;
    if (count > MAX_CONFIGURATIONS)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "%s:%d: %.0f configurations are too many; the limit is %d",
                          experiment->file, experiment->line, count, MAX_CONFIGURATIONS);
    *all = (BenchCombinations){0};
    for (size_t k = 0; k < (size_t)count; k++) {
        BenchCells *asked = BENCH_ADD(arena, *all);
        size_t stride = (size_t)count;
        BENCH_EACH(key, experiment->keys) {
            stride /= key->values.count;
            cells_set_text(arena, asked, key->name,
                           key->values.items[k / stride % key->values.count]);
        }
    }
    return true;
}

bool bench_plan_check(BenchTrial *trial, const BenchExperiment *experiment, BenchCells asked,
                      GullyError *error) {
    return bench_trial_check(trial, error) || blame(experiment, asked, error);
}

/* ---- The plan ---- */

typedef struct Planner {
    BenchArena *arena;
    BenchPlace place;
    BenchShard shard;
    GullyNotes *notes;
    BENCH_LIST(BenchPlan) grounds;
    BenchDeal *deal;
    /* These number from 1: the grounds, and the configurations on each. */
    BenchIndex *ground_numbers, *configuration_numbers;
    size_t combinations;
} Planner;

static size_t ground_of(Planner *planner, const char *workload, BenchCells settings) {
    static const char *const keys[] = {"shape", "level", "columns", "rows", "input", "points"};
    uint64_t hash = hash_text(workload, 0);
    for (size_t k = 0; k < GULLY_COUNT(keys); k++)
        hash = hash_text(cells_get(settings, keys[k]).text, hash);
    size_t *number = index_at(planner->arena, &planner->ground_numbers, hash);
    if (!*number) {
        BENCH_ADD(planner->arena, planner->grounds);
        *number = planner->grounds.count;
    }
    return *number - 1;
}

/* A row that two experiments share is measured as carefully as either asks. */
static BenchProtocol stricter(BenchProtocol a, BenchProtocol b) {
    return (BenchProtocol){gully_maxi(a.samples, b.samples), fmax(a.budget, b.budget),
                           fmax(a.least, b.least), fmax(a.warm_up, b.warm_up)};
}

static void add_configuration(Planner *planner, const BenchExperiment *experiment, BenchCells asked,
                              BenchTrial *trial) {
    BenchArena *arena = planner->arena;
    const BenchCells settings = bench_trial_settings(arena, trial, false);
    const BenchCell *kernel = BENCH_FIND(settings, "kernel");
    if (kernel && cells_get(asked, "threads").number > trial->run.threads)
        gully_note(planner->notes, "%s runs on one thread, whatever is asked", kernel->text);
    const uint64_t id = bench_trial_id(trial, settings);
    const size_t ground = ground_of(planner, experiment->workload, settings);
    BenchPlan *list = &planner->grounds.items[ground];
    size_t *number = index_at(arena, &planner->configuration_numbers, id);
    if (!*number) {
        *BENCH_ADD(arena, *list) =
            (BenchConfiguration){hash_name(arena, "r", id),    trial->workload, asked, settings,
                                 .folder = experiment->folder, .ground = ground};
        *number = list->count;
    }
    BenchConfiguration *configuration = &list->items[*number - 1];
    configuration->protocol = stricter(configuration->protocol, experiment->protocol);
    names_add(arena, &configuration->experiments, experiment->name);
}

static bool plan_one(Planner *planner, const BenchExperiment *experiment, BenchCells asked,
                     GullyError *error) {
    const BenchWorkload *workload = bench_workload_find(experiment->workload, error);
    if (++planner->combinations > MAX_CONFIGURATIONS)
        return GULLY_FAIL(error, GULLY_INVALID, "the suite has more than %d configurations",
                          MAX_CONFIGURATIONS);
    if (bench_shard_of(planner->deal, workload->name, asked, planner->shard.count) !=
        planner->shard.index)
        return true;
    planner->place.suite_folder = experiment->folder;
    BenchTrial trial;
    const bool ok = bench_trial_open(&trial, workload, asked, &planner->place, error) &&
                    bench_plan_check(&trial, experiment, asked, error);
    if (ok) add_configuration(planner, experiment, asked, &trial);
    bench_trial_close(&trial);
    if (ok || error->status != GULLY_UNSUPPORTED) return ok;
    gully_note(planner->notes, "left out: %s", error->message);
    return true;
}

bool bench_plan(BenchArena *arena, const BenchSuite *suite, const BenchPlace *place,
                BenchShard shard, GullyNotes *notes, BenchPlan *plan, GullyError *error) {
    Planner planner = {.arena = arena, .place = *place, .shard = shard, .notes = notes};
    if (!(planner.deal = bench_deal(arena, suite, error))) return false;
    BENCH_EACH(experiment, suite->experiments) {
        BenchCombinations combinations;
        if (!bench_combinations(arena, experiment, &combinations, error)) return false;
        BENCH_EACH(asked, combinations)
            if (!plan_one(&planner, experiment, *asked, error)) return false;
    }
    *plan = (BenchPlan){0};
    BENCH_EACH(ground, planner.grounds)
        BENCH_EACH(configuration, *ground) *BENCH_ADD(arena, *plan) = *configuration;
    return true;
}
