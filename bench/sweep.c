#include "bench/sweep.h"
#include "bench/process.h"
#include "bench/row.h"
#include "bench/scratch.h"
#include "bench/tables.h"
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A batch is the configurations whose samples are taken in turn. It ends with a ground, so that the
 * rows which a graph sets side by side have met the same noise. */
enum { MAX_BATCH = 32 };

typedef struct Build {
    const char *program;
    cJSON *machine, *families;
    RecordIndex family_index;
    BenchJournal journal;
    cJSON *replies[MAX_BATCH];
} Build;

typedef struct Runner {
    const BenchSweep *sweep;
    Build builds[BENCH_MAX_BUILDS];
    const cJSON *batch[MAX_BATCH];
    int32_t batch_size;
    double samples_done, samples_wanted;
    double tables_due;
    uint64_t session;
} Runner;

/* ---- Asking a program ---- */

static void add_argument(cJSON *arguments, const char *start, const char *key, const char *value) {
    char text[2 * GULLY_PATH_SIZE];
    snprintf(text, sizeof text, "%s%s%s%s", start, key, value ? "=" : "", value ? value : "");
    cJSON_AddItemToArray(arguments, cJSON_CreateString(text));
}

static cJSON *sample_arguments(const Runner *runner, const Build *build, const cJSON *configuration,
                               bool first) {
    const BenchPlace *place = runner->sweep->place;
    cJSON *arguments = cJSON_CreateArray();
    add_argument(arguments, "", build->program, NULL);
    add_argument(arguments, "", "sample", NULL);
    add_argument(arguments, "--", "json", NULL);
    if (!configuration) return arguments;
    for (const char *const *plugin = place->plugins; plugin && *plugin; plugin++)
        add_argument(arguments, "--", "plugin", *plugin);
    if (place->yardstick) add_argument(arguments, "--", "yardstick", place->yardstick);
    if (!first) add_argument(arguments, "--", "again", NULL);
    add_argument(arguments, "--", "folder", record_text(configuration, "folder"));
    BENCH_EACH(item, record_get(configuration, "protocol")) {
        char buffer[BENCH_NUMBER_SIZE];
        const char *name = gully_schema_find(&bench_protocol_schema, item->string)->name;
        if (strcmp(name, "samples") != 0)
            add_argument(arguments, "--", name, record_show(item, buffer));
    }
    add_argument(arguments, "", record_text(configuration, "workload"), NULL);
    BENCH_EACH(item, record_get(configuration, "asked")) {
        add_argument(arguments, "", item->string, item->valuestring);
    }
    return arguments;
}

/* The last line is the reply, whatever a plugin has printed before it. */
static cJSON *read_reply(const BenchOutcome *outcome) {
    const char *line = outcome->size > 1 ? memrchr(outcome->output, '\n', outcome->size - 1) : NULL;
    cJSON *reply = outcome->signal ? NULL : cJSON_Parse(line ? line : outcome->output);
    if (cJSON_IsObject(reply) && (outcome->status == 0 || record_get(reply, "error"))) return reply;
    cJSON_Delete(reply);
    char text[GULLY_PATH_SIZE] = "it ended without a result";
    if (outcome->signal) snprintf(text, sizeof text, "it crashed (%s)", strsignal(outcome->signal));
    record_append(text, sizeof text, ": ", outcome->complaint);
    reply = cJSON_CreateObject();
    record_set_text(reply, "error", text);
    record_set_text(reply, "status", outcome->signal == SIGALRM ? "cancelled" : "failed");
    return reply;
}

/* With no configuration, the program describes its machine. */
static cJSON *ask(const Runner *runner, const Build *build, const cJSON *configuration, bool first,
                  GullyError *error) {
    cJSON *words = sample_arguments(runner, build, configuration, first), *reply = NULL;
    const char **arguments =
        (const char **)gully_allocate((size_t)cJSON_GetArraySize(words) + 1, sizeof(char *), error);
    size_t count = 0;
    BENCH_EACH(word, arguments ? words : NULL) arguments[count++] = word->valuestring;
    char stage[GULLY_PATH_SIZE];
    bench_row_name(record_text(configuration, "workload"), record_get(configuration, "asked"),
                   stage, sizeof stage);
    const BenchCall call = {.arguments = arguments,
                            .run = runner->sweep->run,
                            .stage = stage,
                            .done = runner->samples_done / fmax(runner->samples_wanted, 1)};
    BenchOutcome outcome;
    if (arguments && bench_call(&call, &outcome, error)) {
        reply = read_reply(&outcome);
        gully_free(outcome.output);
    }
    gully_free((void *)arguments);
    cJSON_Delete(words);
    return reply;
}

/* ---- Builds ---- */

static bool describe(const Runner *runner, Build *build, GullyError *error) {
    const BenchSweep *sweep = runner->sweep;
    cJSON *reply = ask(runner, build, NULL, true, error);
    if (!reply) return false;
    build->machine = cJSON_DetachItemFromObjectCaseSensitive(reply, "machine");
    cJSON_Delete(reply);
    if (!cJSON_IsObject(build->machine))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "%s is not a gully program", build->program);
    uint64_t hash = 0;
    if (!record_hash_file(build->program, &hash, error)) return false;
    for (const char *const *plugin = sweep->place->plugins; plugin && *plugin; plugin++)
        if (!record_hash_file(*plugin, &hash, error)) return false;
    if (sweep->machine_name) record_set_text(build->machine, "machine", sweep->machine_name);
    record_set_hash(build->machine, "program", "p", hash);
    record_set_hash(build->machine, "build", "b", record_hash(build->machine));
    char date[BENCH_NUMBER_SIZE];
    strftime(date, sizeof date, "%Y-%m-%d", gmtime(&(time_t){time(NULL)}));
    record_set_text(build->machine, "date", date);
    return true;
}

/* Rewriting the tables takes at most a twentieth of a long sweep. */
static bool write_tables(Runner *runner, bool now, GullyError *error) {
    const double start = gully_seconds();
    for (int32_t k = 0; k < runner->sweep->build_count && (now || start >= runner->tables_due);
         k++) {
        if (!runner->builds[k].journal.begun) continue;
        cJSON *results = bench_results_read(&runner->sweep->folders[k], 1, error);
        const bool ok = results && bench_write_tables(results, runner->sweep->folders[k], error);
        cJSON_Delete(results);
        if (!ok) return false;
    }
    if (start >= runner->tables_due) runner->tables_due = start + 20 * (gully_seconds() - start);
    return true;
}

/* ---- Batches ---- */

static double samples_of(const cJSON *configuration) {
    return record_number(record_get(configuration, "protocol"), "samples");
}

static bool take_samples(Runner *runner, int32_t slot, int32_t round, GullyError *error) {
    const cJSON *configuration = runner->batch[slot];
    if (round >= samples_of(configuration)) return true;
    for (int32_t turn = 0; turn < runner->sweep->build_count; turn++) {
        Build *build = &runner->builds[(turn + round) % runner->sweep->build_count];
        if (!build->replies[slot]) build->replies[slot] = cJSON_CreateArray();
        const cJSON *first = build->replies[slot]->child;
        if (first && record_get(first->prev, "error"))
            continue; /* `prev` of the first is the last */
        cJSON *reply = ask(runner, build, configuration, round == 0, error);
        if (!reply) return false;
        cJSON_AddItemToArray(build->replies[slot], reply);
    }
    runner->samples_done++;
    return true;
}

static bool save_batch(Runner *runner, Build *build, GullyError *error) {
    cJSON *rows = cJSON_CreateArray();
    for (int32_t slot = 0; slot < runner->batch_size; slot++) {
        const cJSON *reply = build->replies[slot]->child;
        if (record_is(reply, "status", "unsupported")) {
            gully_note(runner->sweep->notes, "left out: %s", record_text(reply, "error"));
            continue;
        }
        cJSON *row = bench_row(runner->batch[slot], build->replies[slot], build->machine);
        if (runner->sweep->build_count > 1) record_set_hash(row, "session", "", runner->session);
        cJSON_AddItemToArray(rows, row);
    }
    bench_check_families(rows, build->families, &build->family_index);
    const bool ok = !record_first(rows) || bench_journal_add(&build->journal, rows, error);
    cJSON_Delete(rows);
    return ok;
}

static void empty_batch(Runner *runner) {
    for (Build *build = runner->builds; build < runner->builds + BENCH_MAX_BUILDS; build++)
        for (int32_t slot = 0; slot < runner->batch_size; slot++) {
            cJSON_Delete(build->replies[slot]);
            build->replies[slot] = NULL;
        }
    runner->batch_size = 0;
}

/* Takes configurations from the front of `queue`. The first round finds how many fit in a batch. */
static bool run_batch(Runner *runner, const cJSON **queue, GullyError *error) {
    const double deadline = gully_seconds() + record_number(runner->sweep->suite, "batch");
    double rounds = 0;
    for (bool more = true; more;) {
        const cJSON *configuration = runner->batch[runner->batch_size++] = *queue;
        *queue = configuration->next;
        rounds = fmax(rounds, samples_of(configuration));
        if (!take_samples(runner, runner->batch_size - 1, 0, error)) return false;
        /* A row of one sample is finished, and gains nothing by waiting for its neighbours. */
        const bool same_ground =
            rounds > 1 && record_is(*queue, "ground", record_text(configuration, "ground"));
        more = *queue && runner->batch_size < MAX_BATCH &&
               (same_ground || (gully_seconds() < deadline && runner->batch_size < MAX_BATCH / 2));
    }
    /* Rounds go to and fro, so that a steady drift in speed favours no row. */
    for (int32_t round = 1; round < rounds; round++)
        for (int32_t k = 0; k < runner->batch_size; k++)
            if (!take_samples(runner, round % 2 ? runner->batch_size - 1 - k : k, round, error))
                return false;
    for (int32_t k = 0; k < runner->sweep->build_count; k++)
        if (!save_batch(runner, &runner->builds[k], error)) return false;
    empty_batch(runner);
    return write_tables(runner, false, error);
}

/* A new array of what is still to measure. */
static cJSON *resume(Runner *runner) {
    Build *build = runner->builds;
    cJSON *queue = cJSON_CreateArray(), *kept = cJSON_CreateArray();
    BENCH_EACH(configuration, runner->sweep->plan) {
        const cJSON *row = bench_journal_resume(&build->journal, configuration);
        if (row)
            cJSON_AddItemToArray(kept, cJSON_Duplicate(row, true));
        else
            cJSON_AddItemReferenceToArray(queue, configuration);
        if (!row) runner->samples_wanted += samples_of(configuration);
    }
    bench_check_families(kept, build->families, &build->family_index);
    cJSON_Delete(kept);
    if (build->journal.resumed)
        gully_note(runner->sweep->notes, "%d finished rows were kept from an earlier run",
                   build->journal.resumed);
    return queue;
}

static bool run_all(Runner *runner, GullyError *error) {
    cJSON *queue = resume(runner);
    const cJSON *next = queue->child;
    bool ok = true;
    while (ok && next) ok = run_batch(runner, &next, error);
    empty_batch(runner);
    cJSON_Delete(queue);
    if (!ok && runner->builds[0].journal.begun && error->status == GULLY_CANCELLED &&
        write_tables(runner, true, error))
        gully_set_error(error, GULLY_CANCELLED,
                        "stopped; the finished rows are saved, and the same command resumes");
    for (int32_t k = 0; ok && k < runner->sweep->build_count; k++) {
        BenchJournal *journal = &runner->builds[k].journal;
        if (!journal->begun && !journal->resumed && record_first(runner->sweep->plan) &&
            runner->sweep->shard.count == 1)
            return GULLY_FAIL(error, GULLY_UNSUPPORTED, "nothing in the suite could run here");
        ok = bench_journal_add(journal, NULL, error);
    }
    return ok && write_tables(runner, true, error);
}

/* A sample that is stopped cannot clear up after itself, so all keep their files in one folder. */
static bool run_in_scratch(Runner *runner, GullyError *error) {
    char folder[GULLY_PATH_SIZE], outer[GULLY_PATH_SIZE];
    if (!bench_scratch_create(folder, error)) return false;
    snprintf(outer, sizeof outer, "%s", folder);
    setenv("TMPDIR", folder, true);
    const bool ok = run_all(runner, error);
    setenv("TMPDIR", dirname(outer), true);
    bench_scratch_remove(folder);
    return ok;
}

bool bench_sweep(const BenchSweep *sweep, GullyError *error) {
    Runner runner = {.sweep = sweep, .session = (uint64_t)(gully_seconds() * 1e9)};
    const BenchResume policy = sweep->build_count > 1 ? BENCH_RESUME_NEVER : sweep->resume;
    int32_t opened = 0;
    bool ok = true;
    for (int32_t k = 0; ok && k < sweep->build_count; k++) {
        Build *build = &runner.builds[k];
        *build = (Build){.program = sweep->programs[k], .families = cJSON_CreateArray()};
        ok = describe(&runner, build, error);
    }
    for (; ok && opened < sweep->build_count; opened++)
        ok =
            bench_journal_open(&runner.builds[opened].journal, sweep->folders[opened], sweep->shard,
                               sweep->suite, runner.builds[opened].machine, policy, error);
    ok = ok && run_in_scratch(&runner, error);
    for (int32_t k = 0; k < sweep->build_count; k++) {
        Build *build = &runner.builds[k];
        if (k < opened) bench_journal_close(&build->journal);
        record_index_release(&build->family_index);
        cJSON_Delete(build->families);
        cJSON_Delete(build->machine);
    }
    return ok;
}
