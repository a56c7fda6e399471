#include "bench/row.h"
#include "bench/statistics.h"
#include <stdio.h>
#include <string.h>

static const char *const sample_keys[] = {"seconds", "rate", "calm_rate", "queued", "pace"};

void bench_row_name(const char *workload, const cJSON *asked, char *text, size_t size) {
    snprintf(text, size, "%s", workload);
    BENCH_EACH(item, asked) {
        char buffer[BENCH_NUMBER_SIZE];
        record_append(text, size, " ", item->string ? item->string : "");
        record_append(text, size, "=", record_show(item, buffer));
    }
}

static BenchInterval median_of(const cJSON *replies, const char *key) {
    double values[BENCH_MAX_SAMPLES];
    size_t count = 0;
    BENCH_EACH(reply, replies) {
        const double value = record_number(record_get(reply, "measured"), key);
        if (!isnan(value) && count < BENCH_MAX_SAMPLES) values[count++] = value;
    }
    return bench_median(values, count);
}

static void set_interval(cJSON *cells, const char *name, BenchInterval interval) {
    char key[2 * GULLY_NAME_SIZE];
    record_set_number(cells, name, interval.middle);
    snprintf(key, sizeof key, "%s_low", name);
    record_set_number(cells, key, interval.low);
    snprintf(key, sizeof key, "%s_high", name);
    record_set_number(cells, key, interval.high);
}

static void withhold_times(cJSON *row, const char *status, const char *note) {
    const BenchInterval none = {(double)NAN, (double)NAN, (double)NAN};
    cJSON *cells = record_get(row, "cells");
    BENCH_EACH(name, record_get(row, "measured")) {
        if (!cJSON_IsString(name)) continue;
        if (bench_is_timed(row, name->valuestring))
            set_interval(cells, name->valuestring, none);
        else
            record_set_number(cells, name->valuestring, (double)NAN);
    }
    set_interval(cells, record_text(row, "rate"), none);
    set_interval(cells, "seconds", none);
    record_set_number(cells, "spread", (double)NAN);
    record_set_number(cells, "samples", 0);
    record_set_text(cells, "status", status);
    record_set_text(cells, "note", note);
    record_set(row, "samples", cJSON_CreateArray());
}

static bool is_sample_key(const char *key) {
    for (size_t k = 0; k < GULLY_COUNT(sample_keys); k++)
        if (strcmp(key, sample_keys[k]) == 0) return true;
    return false;
}

bool bench_is_timed(const cJSON *row, const char *column) {
    const char *unit = strrchr(column, '_');
    return strcmp(column, "seconds") == 0 || strcmp(column, record_text(row, "rate")) == 0 ||
           (unit && (strcmp(unit, "_s") == 0 || strcmp(unit, "_ms") == 0));
}

static void add_measures(cJSON *row, const cJSON *replies) {
    cJSON *cells = record_get(row, "cells"), *samples = record_array(row, "samples");
    const BenchInterval rate = median_of(replies, "rate");
    set_interval(cells, record_text(row, "rate"), rate);
    record_set_number(cells, "spread", round(1e4 * (rate.high - rate.low) / rate.middle) / 1e4);
    set_interval(cells, "seconds", median_of(replies, "seconds"));
    record_set_number(cells, "samples", cJSON_GetArraySize(replies));
    const double crowded_share = 0.2; /* of the time, spent waiting for a core */
    cJSON_AddBoolToObject(cells, "crowded",
                          median_of(replies, "queued").middle > crowded_share &&
                              !record_is(cells, "oversubscribed", "true"));
    BENCH_EACH(item, record_get(replies->child, "measured")) {
        if (is_sample_key(item->string)) continue;
        if (cJSON_IsString(item))
            record_set_text(cells, item->string, item->valuestring);
        else if (bench_is_timed(row, item->string))
            set_interval(cells, item->string, median_of(replies, item->string));
        else
            record_set_number(cells, item->string, median_of(replies, item->string).middle);
        const bool is_setting = record_get(record_get(replies->child, "settings"), item->string);
        if (!cJSON_IsString(item) && !is_setting && strcmp(item->string, "vertices") != 0)
            record_list(record_array(row, "measured"), item->string);
    }
    BENCH_EACH(reply, replies) {
        cJSON *sample = cJSON_CreateObject();
        for (size_t k = 0; k < GULLY_COUNT(sample_keys); k++)
            record_set_number(sample, sample_keys[k],
                              record_number(record_get(reply, "measured"), sample_keys[k]));
        cJSON_AddItemToArray(samples, sample);
    }
}

static void judge(cJSON *row, const cJSON *replies) {
    cJSON *cells = record_get(row, "cells");
    if (record_number(cells, record_text(row, "rate")) == 0)
        record_set_text(cells, "note", "there was no work to count, as when the ground is all sea");
    BENCH_EACH(reply, replies) {
        const char *hash = record_text(reply, "hash");
        if (record_get(reply, "error")) {
            const bool slow = record_is(reply, "status", "cancelled");
            withhold_times(row, slow ? "budget" : "invalid",
                           slow ? "not finished within the time budget"
                                : record_text(reply, "error"));
            return;
        }
        if (*hash && *record_text(cells, "hash") && !record_is(cells, "hash", hash)) {
            withhold_times(row, "invalid", "the result changes from run to run");
            return;
        }
        if (*hash) record_set_text(cells, "hash", hash);
        if (!record_is(reply, "over_budget", "true")) continue;
        record_set_text(cells, "status", "budget");
        record_set_text(cells, "note", "stopped at the time budget; the rate is for the part done");
    }
}

static void set_family(cJSON *row, const cJSON *settings, const cJSON *twin, const char *program) {
    cJSON *family = cJSON_Duplicate(settings, true);
    record_merge(family, twin);
    /* The plainest row speaks for its family. */
    record_set_number(row, "seniority",
                      4 * cJSON_Compare(family, settings, true) +
                          2 * record_is(settings, "isa", "scalar") +
                          record_is(settings, "threads", "1"));
    cJSON_DeleteItemFromObjectCaseSensitive(family, "threads");
    cJSON_DeleteItemFromObjectCaseSensitive(family, "isa");
    record_set_text(family, "workload", record_text(record_get(row, "cells"), "workload"));
    record_set_text(family, "program", program);
    record_set_hash(row, "family", "", record_hash(family));
    cJSON_Delete(family);
}

cJSON *bench_row(const cJSON *configuration, const cJSON *replies, const cJSON *machine) {
    static const char *const kept[] = {"id", "asked", "protocol", "experiments"};
    const BenchWorkload *workload =
        bench_workload_find(record_text(configuration, "workload"), NULL);
    cJSON *row = cJSON_CreateObject();
    for (size_t k = 0; k < GULLY_COUNT(kept); k++)
        record_set(row, kept[k], cJSON_Duplicate(record_get(configuration, kept[k]), true));
    record_set_text(row, "build", record_text(machine, "build"));
    record_set_text(row, "table", workload->table ? workload->table : workload->name);
    record_set_text(row, "rate", workload->rate.name);

    cJSON *cells = record_object(row, "cells");
    record_set_text(cells, "workload", workload->name);
    record_set_text(cells, "status", "ok");
    record_set_text(cells, "hash", "");
    record_merge(cells, record_get(configuration, "settings"));
    record_merge(cells, record_get(replies->child, "settings")); /* another build's may differ */
    cJSON_AddBoolToObject(cells, "oversubscribed",
                          record_number(cells, "threads") > record_number(machine, "cores"));
    record_set_text(cells, "note", "");
    add_measures(row, replies);
    judge(row, replies);
    set_family(row, record_get(configuration, "settings"), record_get(replies->child, "twin"),
               record_text(machine, "program"));
    return row;
}

static bool has_sound_hash(const cJSON *row) {
    const cJSON *cells = record_get(row, "cells");
    return *record_text(cells, "hash") && !record_is(cells, "status", "invalid");
}

static cJSON *family_of(const cJSON *row, cJSON *families, RecordIndex *index) {
    return record_entry(families, index, record_hash(record_get(row, "family")));
}

void bench_check_families(cJSON *rows, cJSON *families, RecordIndex *index) {
    BENCH_EACH(row, rows) {
        cJSON *family = has_sound_hash(row) ? family_of(row, families, index) : NULL;
        if (!family || record_number(row, "seniority") <= record_number(family, "seniority"))
            continue;
        char name[GULLY_PATH_SIZE];
        bench_row_name("", record_get(row, "asked"), name, sizeof name);
        record_set_text(family, "name", name);
        record_set_text(family, "hash", record_text(record_get(row, "cells"), "hash"));
        record_set_number(family, "seniority", record_number(row, "seniority"));
    }
    BENCH_EACH(row, rows) {
        const cJSON *family = has_sound_hash(row) ? family_of(row, families, index) : NULL;
        if (!family || record_is(record_get(row, "cells"), "hash", record_text(family, "hash")))
            continue;
        char note[GULLY_PATH_SIZE];
        snprintf(note, sizeof note, "its hash is not that of %s", record_text(family, "name"));
        withhold_times(row, "invalid", note);
    }
}
