#include "bench/plan.h"
#include <stdlib.h>
#include <string.h>

/* ---- Shards ---- */

static bool read_whole(const char *text, char last, int32_t *value) {
    char *end = NULL;
    const long number = text ? strtol(text, &end, 10) : -1;
    *value = (int32_t)number;
    return number >= 0 && number <= INT32_MAX && end != text && *end == last;
}

static bool shard_from_scheduler(BenchShard *shard, GullyError *error) {
    static const char *const variables[][2] = {{"SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_COUNT"},
                                               {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"SLURM_PROCID", "SLURM_NTASKS"}};
    for (size_t k = 0; k < GULLY_COUNT(variables); k++)
        if (read_whole(getenv(variables[k][0]), '\0', &shard->index) &&
            read_whole(getenv(variables[k][1]), '\0', &shard->count) && shard->count) {
            shard->index %= shard->count;
            return true;
        }
    return GULLY_FAIL(error, GULLY_INVALID, "--shard auto needs a Slurm job array, srun or mpirun");
}

bool bench_shard_parse(const char *text, BenchShard *shard, GullyError *error) {
    if (strcmp(text, "auto") == 0) {
        if (!shard_from_scheduler(shard, error)) return false;
    } else if (!read_whole(text, '/', &shard->index) ||
               !read_whole(strchr(text, '/') + 1, '\0', &shard->count) || !shard->count ||
               shard->index > shard->count) {
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--shard must be I/N, with I from 1 to N, or auto; not '%s'", text);
    }
    if (!shard->index) shard->index = shard->count;
    return true;
}

/* ---- Combinations ---- */

static void combine(const cJSON *key, cJSON *chosen, cJSON *all) {
    if (!key) {
        cJSON_AddItemToArray(all, cJSON_Duplicate(chosen, true));
        return;
    }
    BENCH_EACH(value, key) {
        record_set_text(chosen, key->string, value->valuestring);
        combine(key->next, chosen, all);
    }
}

cJSON *bench_combinations(const cJSON *keys, GullyError *error) {
    double count = 1;
    BENCH_EACH(key, keys) count *= cJSON_GetArraySize(key);
    if (count > BENCH_MAX_CONFIGURATIONS) {
        gully_set_error(error, GULLY_INVALID, "%.0f configurations are too many; the limit is %d",
                        count, BENCH_MAX_CONFIGURATIONS);
        return NULL;
    }
    cJSON *all = cJSON_CreateArray(), *chosen = cJSON_CreateObject();
    if (count > 0) combine(record_first(keys), chosen, all);
    cJSON_Delete(chosen);
    return all;
}

/* The line of the key that the message speaks of, or else of the heading; 0 if an option set it. */
static double line_to_blame(const cJSON *section, const cJSON *asked, const char *message) {
    BENCH_EACH(value, asked) {
        if (strstr(message, value->string) ||
            (strlen(value->valuestring) > 3 && strstr(message, value->valuestring) &&
             strcmp(value->string, "shape") != 0))
            return fmax(record_number(record_get(section, "lines"), value->string), 0);
    }
    return record_number(section, "line");
}

static bool blame(const cJSON *section, const cJSON *asked, GullyError *error) {
    const double line = line_to_blame(section, asked, error->message);
    if (line > 0 && error->status != GULLY_UNSUPPORTED)
        gully_set_error(error, error->status, "%s:%.0f: %s", record_text(section, "file"), line,
                        error->message);
    return false;
}

bool bench_plan_check(BenchTrial *trial, const cJSON *section, const cJSON *asked,
                      GullyError *error) {
    return bench_trial_check(trial, error) || blame(section, asked, error);
}

/* ---- The plan ---- */

typedef struct Planner {
    BenchPlace place;
    BenchShard shard;
    GullyNotes *notes;
    cJSON *grounds; /* each with an id and its configurations */
    cJSON *parts;   /* what shards are dealt: each with an id and its shard */
    RecordIndex ground_index, part_index, index;
    int32_t part_count, count;
} Planner;

static uint64_t hash_for(const char *workload, const cJSON *object) {
    return record_hash_bytes(workload, strlen(workload), record_hash(object));
}

/* Nothing that depends on the machine may decide a shard, or two nodes would disagree. */
static bool is_in_shard(Planner *planner, const char *workload, const cJSON *asked) {
    cJSON *portable = cJSON_Duplicate(asked, true);
    cJSON_DeleteItemFromObjectCaseSensitive(portable, "threads");
    cJSON_DeleteItemFromObjectCaseSensitive(portable, "isa");
    cJSON *part = record_entry(planner->parts, &planner->part_index, hash_for(workload, portable));
    cJSON_Delete(portable);
    if (!record_get(part, "shard"))
        record_set_number(part, "shard", 1 + planner->part_count++ % planner->shard.count);
    return record_number(part, "shard") == planner->shard.index;
}

static uint64_t ground_of(const char *workload, const cJSON *settings) {
    static const char *const keys[] = {"shape", "level", "columns", "rows", "input", "points"};
    uint64_t hash = hash_for(workload, NULL);
    for (size_t k = 0; k < GULLY_COUNT(keys); k++)
        hash = gully_random(hash, record_hash(record_get(settings, keys[k])));
    return hash;
}

/* A row that two experiments share is measured as carefully as either asks. */
static void take_stricter(cJSON *protocol, const cJSON *other) {
    BENCH_EACH(item, protocol) {
        cJSON_SetNumberValue(item, fmax(item->valuedouble, record_number(other, item->string)));
    }
}

static void add_configuration(Planner *planner, const cJSON *experiment, const cJSON *asked,
                              const BenchTrial *trial) {
    const char *workload = trial->workload->name;
    cJSON *fresh = cJSON_CreateObject(), *settings = bench_trial_settings(trial);
    record_set_hash(fresh, "id", "r", hash_for(workload, settings));
    record_set(fresh, "settings", settings);
    cJSON *known = record_index_add(&planner->index, fresh);
    const double threads_asked = record_number(asked, "threads");
    if (threads_asked > trial->run.threads && record_get(settings, "kernel"))
        gully_note(planner->notes, "%s runs on one thread, whatever is asked",
                   record_text(settings, "kernel"));
    record_list(record_array(known ? known : fresh, "experiments"),
                record_text(experiment, "name"));
    if (known) {
        take_stricter(record_get(known, "protocol"), record_get(experiment, "protocol"));
        cJSON_Delete(fresh);
        return;
    }
    cJSON *ground =
        record_entry(planner->grounds, &planner->ground_index, ground_of(workload, settings));
    record_set_text(fresh, "workload", workload);
    record_set_text(fresh, "ground", record_text(ground, "id"));
    record_set_text(fresh, "folder", record_text(experiment, "folder"));
    record_set(fresh, "asked", cJSON_Duplicate(asked, true));
    record_set(fresh, "protocol", cJSON_Duplicate(record_get(experiment, "protocol"), true));
    cJSON_AddItemToArray(record_array(ground, "configurations"), fresh);
}

static bool plan_one(Planner *planner, const cJSON *experiment, const cJSON *asked,
                     GullyError *error) {
    const BenchWorkload *workload = bench_workload_find(record_text(experiment, "workload"), error);
    if (++planner->count > BENCH_MAX_CONFIGURATIONS)
        return GULLY_FAIL(error, GULLY_INVALID, "the suite has more than %d configurations",
                          BENCH_MAX_CONFIGURATIONS);
    if (!is_in_shard(planner, workload->name, asked)) return true;
    BenchTrial trial;
    const bool ok = bench_trial_open(&trial, workload, asked, &planner->place, error) &&
                    bench_plan_check(&trial, experiment, asked, error);
    if (ok) add_configuration(planner, experiment, asked, &trial);
    bench_trial_close(&trial);
    if (ok || error->status != GULLY_UNSUPPORTED) return ok;
    gully_note(planner->notes, "left out: %s", error->message);
    return true;
}

static bool plan_experiment(Planner *planner, const cJSON *experiment, GullyError *error) {
    planner->place.suite_folder = record_text(experiment, "folder");
    cJSON *combinations = bench_combinations(record_get(experiment, "keys"), error);
    bool ok = combinations || blame(experiment, NULL, error);
    BENCH_EACH(asked, combinations) ok = ok && plan_one(planner, experiment, asked, error);
    cJSON_Delete(combinations);
    return ok;
}

cJSON *bench_plan(const cJSON *suite, const BenchPlace *place, BenchShard shard, GullyNotes *notes,
                  GullyError *error) {
    Planner planner = {.place = *place,
                       .shard = shard,
                       .notes = notes,
                       .grounds = cJSON_CreateArray(),
                       .parts = cJSON_CreateArray()};
    bool ok = true;
    BENCH_EACH(experiment, record_get(suite, "experiments")) {
        ok = ok && plan_experiment(&planner, experiment, error);
    }
    cJSON *plan = ok ? cJSON_CreateArray() : NULL;
    BENCH_EACH(ground, ok ? planner.grounds : NULL) {
        cJSON *list = record_get(ground, "configurations");
        while (record_first(list)) cJSON_AddItemToArray(plan, cJSON_DetachItemFromArray(list, 0));
    }
    record_index_release(&planner.index);
    record_index_release(&planner.ground_index);
    record_index_release(&planner.part_index);
    cJSON_Delete(planner.grounds);
    cJSON_Delete(planner.parts);
    return plan;
}
