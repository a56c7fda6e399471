#include "bench/harness/shard.h"
#include "bench/harness/results.h"
#include <stdlib.h>

static const GullyField fields[] = {
    GULLY_RANGE(BenchShard, index, "index", INT, 1, INT32_MAX, ""),
    GULLY_RANGE(BenchShard, count, "count", INT, 1, INT32_MAX, ""),
    GULLY_RANGE(BenchShard, first_task, "first-task", INT, 0, INT32_MAX, ""),
    GULLY_RANGE(BenchShard, task_step, "task-step", INT, 0, INT32_MAX, ""),
};
const GullySchema bench_shard_schema = {"shard", fields, GULLY_COUNT(fields)};

/* ---- Which shard this is ---- */

static bool read_whole(const char *text, char last, int32_t *value) {
    char *end = NULL;
    const long number = text ? strtol(text, &end, 10) : -1;
    *value = (int32_t)number;
    return number >= 0 && number <= INT32_MAX && end != text && *end == last;
}

static int32_t variable(const char *name, int32_t otherwise) {
    int32_t value;
    return read_whole(getenv(name), '\0', &value) ? value : otherwise;
}

static bool has_task(BenchShard array, int32_t task) {
    return array.task_step > 0 && task >= array.first_task &&
           (task - array.first_task) % array.task_step == 0 &&
           (task - array.first_task) / array.task_step < array.count;
}

/* The array of the run in a folder, if that is partial; otherwise zeros. */
static BenchShard partial_array(const char *folder) {
    BenchArena arena = {0};
    GullyError absent;
    const BenchResults *results = bench_results_read(&arena, &folder, 1, &absent);
    BenchShard array = {0};
    if (results && results->shards.count &&
        (results->unfinished || *bench_missing_shards(&arena, results)))
        array = *results->shards.items;
    arena_release(&arena);
    return array;
}

static bool shard_of_task(int32_t task, int32_t count, const char *folder, BenchShard *shard,
                          GullyError *error) {
    const int32_t step = gully_maxi(variable("SLURM_ARRAY_TASK_STEP", 1), 1);
    const int32_t first = variable("SLURM_ARRAY_TASK_MIN", task < count ? 0 : task - count + 1);
    const int32_t last = variable("SLURM_ARRAY_TASK_MAX", -1);
    const BenchShard earlier = partial_array(folder);
    if (count < earlier.count && has_task(earlier, first) && has_task(earlier, task) &&
        has_task(earlier, last))
        *shard = earlier;
    else if (last < 0 || (last - first) / step + 1 == count)
        *shard = (BenchShard){.count = count, .first_task = first, .task_step = step};
    else
        return GULLY_FAIL(error, GULLY_INVALID,
                          "this array's tasks are unevenly spaced, and retry no run in %s; "
                          "give --shard I/N",
                          folder);
    shard->index = task / shard->task_step % shard->count;
    return true;
}

static bool shard_from_scheduler(const char *folder, BenchShard *shard, GullyError *error) {
    static const char *const ranks[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                           {"PMI_RANK", "PMI_SIZE"},
                                           {"SLURM_PROCID", "SLURM_NTASKS"}};
    const int32_t task = variable("SLURM_ARRAY_TASK_ID", -1);
    const int32_t tasks = variable("SLURM_ARRAY_TASK_COUNT", 0);
    if (task >= 0 && tasks) return shard_of_task(task, tasks, folder, shard, error);
    for (size_t k = 0; k < GULLY_COUNT(ranks); k++) {
        const int32_t rank = variable(ranks[k][0], -1), size = variable(ranks[k][1], 0);
        if (rank < 0 || !size) continue;
        *shard = (BenchShard){.index = rank % size, .count = size};
        return true;
    }
    return GULLY_FAIL(error, GULLY_INVALID, "--shard auto needs a Slurm job array, srun or mpirun");
}

bool bench_shard_parse(const char *text, const char *folder, BenchShard *shard, GullyError *error) {
    *shard = (BenchShard){0};
    if (strcmp(text, "auto") == 0) {
        if (!shard_from_scheduler(folder, shard, error)) return false;
    } else if (!read_whole(text, '/', &shard->index) ||
               !read_whole(strchr(text, '/') + 1, '\0', &shard->count) || !shard->count ||
               shard->index > shard->count) {
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--shard must be I/N, with I from 1 to N, or auto; not '%s'", text);
    }
    if (!shard->index) shard->index = shard->count;
    return true;
}

/* ---- Dealing ---- */

/* Disjoint sets of rows. */
typedef struct Set {
    size_t parent;
    size_t part; /* from 1, once it has been dealt */
} Set;

struct BenchDeal {
    BenchArena *arena;
    BenchIndex *numbers; /* of the sets, from 1 */
    BENCH_LIST(Set) sets;
    size_t parts;
};

static size_t find_set(BenchDeal *deal, uint64_t hash) {
    size_t *number = index_at(deal->arena, &deal->numbers, hash);
    if (!*number) {
        const size_t added = deal->sets.count;
        BENCH_ADD(deal->arena, deal->sets)->parent = added;
        *number = added + 1;
    }
    size_t at = *number - 1;
    while (deal->sets.items[at].parent != at) at = deal->sets.items[at].parent;
    return at;
}

static bool shares_a_machine(const char *key) {
    return text_is(key, "threads") || text_is(key, "isa") || text_is(key, "kernel");
}

static size_t set_of_row(BenchDeal *deal, const char *workload, BenchCells asked) {
    BenchCells portable = {0};
    BENCH_EACH(cell, asked)
        if (!shares_a_machine(cell->name)) *BENCH_ADD(deal->arena, portable) = *cell;
    return find_set(deal, hash_text(workload, cells_hash(portable)));
}

/* The keys in which each of a graph's rows is sure to agree with its baseline. */
static BenchNames matched_keys(BenchArena *arena, const BenchGraph *graph,
                               BenchExperiments experiments) {
    const BenchKeys baseline = bench_conditions_in(arena, graph->relative_to);
    const BenchNames axes = bench_columns_in(
        arena, arena_format(arena, "%s,%s,%s", graph->x, graph->series, graph->panels));
    const size_t least_values = BENCH_FIND(baseline, "experiment") ? 2 : 1;
    BenchNames keys = {0};
    BENCH_EACH(key, experiments.items->keys) {
        char column[GULLY_NAME_SIZE];
        text_column(key->name, column);
        bool matched =
            !shares_a_machine(column) && !BENCH_FIND(baseline, column) &&
            (BENCH_FIND(axes, column) || gully_schema_find(&bench_ground_schema, key->name));
        BENCH_EACH(experiment, experiments) {
            const BenchKey *same = BENCH_FIND(experiment->keys, key->name);
            matched = matched && same && same->values.count >= least_values;
        }
        if (matched) names_add(arena, &keys, key->name);
    }
    return keys;
}

static bool join_to_baselines(BenchDeal *deal, const BenchSuite *suite, const BenchGraph *graph,
                              GullyError *error) {
    BenchArena *arena = deal->arena;
    const BenchNames names = names_split(arena, graph->experiments, ",");
    BenchExperiments drawn = {0};
    BENCH_EACH(experiment, suite->experiments)
        if (!names.count || BENCH_FIND(names, experiment->name))
            *BENCH_ADD(arena, drawn) = *experiment;
    if (!drawn.items) return true;
    const BenchNames keys = matched_keys(arena, graph, drawn);
    BENCH_EACH(experiment, drawn) {
        BenchCombinations combinations;
        if (!bench_combinations(arena, experiment, &combinations, error)) return false;
        BENCH_EACH(asked, combinations) {
            uint64_t hash = hash_text(graph->name, 0);
            BENCH_EACH(key, keys) hash = hash_text(cells_get(*asked, *key).text, hash);
            const size_t ratio = find_set(deal, hash);
            const size_t row = set_of_row(deal, experiment->workload, *asked);
            deal->sets.items[row].parent = ratio;
        }
    }
    return true;
}

BenchDeal *bench_deal(BenchArena *arena, const BenchSuite *suite, GullyError *error) {
    BenchDeal *deal = arena_new(arena, 1, sizeof *deal);
    deal->arena = arena;
    BENCH_EACH(graph, suite->graphs)
        if (*graph->relative_to && !join_to_baselines(deal, suite, graph, error)) return NULL;
    return deal;
}

int32_t bench_shard_of(BenchDeal *deal, const char *workload, BenchCells asked, int32_t count) {
    const size_t at = set_of_row(deal, workload, asked);
    Set *set = &deal->sets.items[at];
    if (!set->part) set->part = ++deal->parts;
    return (int32_t)(set->part - 1) % count + 1;
}
