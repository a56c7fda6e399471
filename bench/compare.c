#include "bench/compare.h"

#include "bench/statistics.h"

#include <stdio.h>
#include <string.h>

/* The chance of any false alarm in a whole comparison, were the noise as the model has it. */
static const double false_alarms = 0.025;
/* Runs taken at different times differ by more than their own samples show. */
static const double drift = 0.015;
enum { MOST_BORROWED_FREEDOM = 10, CLOSENESSES = 3 };

typedef struct Pair {
    const cJSON *before, *after;
    BenchEstimate change; /* of the logarithm of the speed */
    double pace_change;   /* likewise, of the core's own speed; 0 if that has been allowed for */
    double doubt;         /* from other work on the machine, as a standard deviation */
    bool interleaved;
} Pair;

/* ---- Matching rows ---- */

/* From the closest match to the loosest: by what was asked, a changed default still matches. */
static uint64_t match_key(const cJSON *row, int32_t closeness) {
    const cJSON *cells = record_get(row, "cells");
    if (closeness == 2)
        return gully_random(record_hash(record_get(cells, "workload")),
                            record_hash(record_get(row, "asked")));
    return gully_random(record_hash(record_get(row, "id")),
                        closeness ? 0 : record_hash(record_get(cells, "machine")));
}

/* `olds` has room for the rows of `before`. */
static size_t match_rows(const cJSON *before, const cJSON *after, const cJSON **olds, Pair *pairs) {
    cJSON *keys = cJSON_CreateArray();
    RecordIndex index = {0};
    size_t count = 0;
    BENCH_EACH(row, before) {
        for (int32_t closeness = 0; closeness < CLOSENESSES; closeness++) {
            cJSON *entry = record_entry(keys, &index, match_key(row, closeness));
            if (!record_get(entry, "row")) record_set_number(entry, "row", (double)count);
        }
        olds[count++] = row;
    }
    count = 0;
    BENCH_EACH(row, after) {
        double found = (double)NAN;
        for (int32_t closeness = 0; isnan(found) && closeness < CLOSENESSES; closeness++)
            found = record_number(record_entry(keys, &index, match_key(row, closeness)), "row");
        if (!isnan(found)) pairs[count++] = (Pair){.before = olds[(size_t)found], .after = row};
    }
    record_index_release(&index);
    cJSON_Delete(keys);
    return count;
}

/* ---- Estimates ---- */

static size_t log_samples(const cJSON *row, const char *key, double values[BENCH_MAX_SAMPLES]) {
    size_t count = 0;
    BENCH_EACH(sample, record_get(row, "samples")) {
        const double value = log(record_number(sample, key));
        if (isfinite(value) && count < BENCH_MAX_SAMPLES) values[count++] = value;
    }
    return count;
}

/* calm_rate leaves out the time that the first thread waited for a core. That is nearly all that a
 * busy machine costs one thread, but several also hold each other up. */
static double doubt_from_crowding(const cJSON *row) {
    double values[BENCH_MAX_SAMPLES];
    size_t count = 0;
    BENCH_EACH(sample, record_get(row, "samples")) {
        if (count < BENCH_MAX_SAMPLES) values[count++] = fmax(record_number(sample, "queued"), 0);
    }
    const double share = fmax(bench_quantile(values, count, 0.5), 0), cold_caches = 0.02;
    return record_number(record_get(row, "cells"), "threads") > 1 ? share : cold_caches * share;
}

static BenchEstimate change_in(const Pair *pair, const char *key) {
    double before[BENCH_MAX_SAMPLES], after[BENCH_MAX_SAMPLES];
    const size_t old_count = log_samples(pair->before, key, before);
    const size_t new_count = log_samples(pair->after, key, after);
    if (!pair->interleaved || old_count != new_count)
        return bench_difference(bench_trimmed_mean(before, old_count),
                                bench_trimmed_mean(after, new_count));
    for (size_t k = 0; k < new_count; k++) after[k] -= before[k];
    return bench_trimmed_mean(after, new_count);
}

static bool same_cell(const Pair *pair, const char *column) {
    char buffer[BENCH_NUMBER_SIZE];
    return record_is(record_get(pair->before, "cells"), column,
                     record_show(record_get(record_get(pair->after, "cells"), column), buffer));
}

/* A few samples say little about their own spread, so each row borrows from the typical row's
 * (Smyth 2004). A noisy row keeps its own. */
static void estimate(Pair *pairs, size_t count, double *scratch) {
    size_t known = 0;
    for (Pair *pair = pairs; pair < pairs + count; pair++) {
        pair->interleaved = cJSON_Compare(record_get(pair->before, "session"),
                                          record_get(pair->after, "session"), true);
        pair->change = change_in(pair, "calm_rate");
        pair->doubt = fmax(doubt_from_crowding(pair->before), doubt_from_crowding(pair->after));
        if (!pair->interleaved && same_cell(pair, "cpu") && same_cell(pair, "system"))
            pair->pace_change = change_in(pair, "pace").value;
        if (pair->change.freedom > 0) scratch[known++] = pair->change.variance;
    }
    const double typical = bench_quantile(scratch, known, 0.6);
    const double borrowed = fmin(MOST_BORROWED_FREEDOM, (double)known - 1);
    for (Pair *pair = pairs; pair < pairs + count; pair++) {
        BenchEstimate *change = &pair->change;
        if (!(change->freedom > 0)) continue;
        const double blend = (borrowed * typical + change->freedom * change->variance) /
                             (borrowed + change->freedom);
        change->variance = fmax(change->variance, blend) + (pair->interleaved ? 0 : drift * drift);
        change->variance += pair->doubt * pair->doubt;
        change->freedom += borrowed;
    }
}

/* ---- Verdicts ---- */

/* A change must be beyond the noise, beyond the threshold, and not explained by the core's pace. */
static const char *verdict_on(BenchInterval change, double pace_change, double threshold) {
    const double limit = -log(1 - threshold);
    const double allowance = change.middle * pace_change > 0 ? fabs(pace_change) : 0;
    if (change.high + allowance < 0 && change.middle + allowance < -limit) return "slower";
    if (change.low - allowance > 0 && change.middle - allowance > limit) return "faster";
    /* "Same" rules out a change of three times the threshold. */
    return change.low > -3 * limit && change.high < 3 * limit ? "same" : "unclear";
}

static void set_ratio(cJSON *object, BenchInterval change) {
    record_set_number(object, "ratio", round(1e3 * exp(change.middle)) / 1e3);
    record_set_number(object, "low",
                      isfinite(change.low) ? round(1e3 * exp(change.low)) / 1e3 : (double)NAN);
    record_set_number(object, "high", round(1e3 * exp(change.high)) / 1e3);
}

static void count_one(cJSON *counts, const char *key) {
    record_set_number(counts, key, record_number(counts, key) + 1);
}

/* The workload, and the values that are not the same in all its rows. */
static void name_pair(const Pair *pair, const Pair *pairs, size_t count,
                      char name[GULLY_PATH_SIZE]) {
    const char *workload = record_text(record_get(pair->after, "cells"), "workload");
    snprintf(name, GULLY_PATH_SIZE, "%s", workload);
    BENCH_EACH(asked, record_get(pair->after, "asked")) {
        bool varies = false;
        for (const Pair *other = pairs; asked->string && !varies && other < pairs + count; other++)
            varies = record_is(record_get(other->after, "cells"), "workload", workload) &&
                     !cJSON_Compare(
                         asked, record_get(record_get(other->after, "asked"), asked->string), true);
        if (!varies || !cJSON_IsString(asked)) continue;
        const bool wordy = isnan(record_number(record_get(pair->after, "asked"), asked->string)) &&
                           strcmp(asked->valuestring, "true") != 0 &&
                           strcmp(asked->valuestring, "false") != 0;
        record_append(name, GULLY_PATH_SIZE, " ", wordy ? asked->valuestring : asked->string);
        if (!wordy) record_append(name, GULLY_PATH_SIZE, "=", asked->valuestring);
    }
}

static double calm_rate_of(const cJSON *row) {
    double values[BENCH_MAX_SAMPLES];
    return exp(bench_trimmed_mean(values, log_samples(row, "calm_rate", values)).value);
}

static cJSON *judge(const Pair *pair, const char *name, double tail, double threshold) {
    const cJSON *before = record_get(pair->before, "cells"),
                *after = record_get(pair->after, "cells");
    const BenchInterval change = bench_confidence(pair->change, tail);
    const bool broken =
        record_is(after, "status", "invalid") && !record_is(before, "status", "invalid");
    const bool hashed = *record_text(before, "hash") && *record_text(after, "hash");
    cJSON *row = cJSON_CreateObject();
    record_set_text(row, "configuration", name);
    record_set_number(row, "before", calm_rate_of(pair->before));
    record_set_number(row, "after", calm_rate_of(pair->after));
    set_ratio(row, change);
    record_set_text(row, "verdict",
                    broken ? "broken"
                    : isnan(calm_rate_of(pair->before) + calm_rate_of(pair->after))
                        ? "untimed"
                        : verdict_on(change, pair->pace_change, threshold));
    record_set_text(row, "hash", !hashed ? "" : same_cell(pair, "hash") ? "same" : "changed");
    record_set_text(row, "id", record_text(pair->after, "id"));
    return row;
}

/* Catches a loss that all rows share, but that is too small to show in any one. Rows that were
 * crowded are left out, as that would not average away. */
static double judge_overall(const Pair *pairs, size_t count, double threshold, double *scratch,
                            cJSON *overall) {
    size_t known = 0;
    for (const Pair *pair = pairs; pair < pairs + count; pair++)
        if (isfinite(pair->change.value) && pair->doubt < threshold + drift)
            scratch[known++] = pair->change.value;
    BenchEstimate all = bench_trimmed_mean(scratch, known);
    if (!pairs->interleaved) all.variance += drift * drift;
    if (count == 1) all = pairs->change;
    const BenchInterval change = bench_confidence(all, false_alarms / 2);
    known = 0;
    for (const Pair *pair = pairs; pair < pairs + count; pair++)
        if (isfinite(pair->pace_change)) scratch[known++] = pair->pace_change;
    const double pace_change = known ? bench_trimmed_mean(scratch, known).value : 0;
    set_ratio(overall, change);
    record_set_text(overall, "verdict", verdict_on(change, pace_change, threshold));
    return pace_change;
}

static void warn_of_differences(const Pair *pairs, size_t count, cJSON *warnings) {
    static const char *const facts[] = {"machine",  "cpu",    "cores",    "system",
                                        "governor", "openmp", "compiler", "flags"};
    for (size_t k = 0; k < GULLY_COUNT(facts); k++)
        for (const Pair *pair = pairs; pair < pairs + count; pair++) {
            if (same_cell(pair, facts[k])) continue;
            char text[GULLY_PATH_SIZE], first[BENCH_NUMBER_SIZE], second[BENCH_NUMBER_SIZE];
            snprintf(text, sizeof text, "the %s differ: %s was '%s', and is '%s'",
                     k + 2 < GULLY_COUNT(facts) ? "machines" : "builds", facts[k],
                     record_show(record_get(record_get(pair->before, "cells"), facts[k]), first),
                     record_show(record_get(record_get(pair->after, "cells"), facts[k]), second));
            record_list(warnings, text);
            break;
        }
}

static void warn_of_noise(const cJSON *counts, size_t count, double pace_change, double threshold,
                          cJSON *warnings) {
    char text[GULLY_PATH_SIZE];
    snprintf(
        text, sizeof text,
        "noise hides the answer in %.0f of %zu rows; take more samples, or use a quieter machine",
        record_number(counts, "unclear"), count);
    if (record_number(counts, "unclear") > 0) record_list(warnings, text);
    snprintf(text, sizeof text,
             "the machine itself ran at %.0f%% of its earlier pace; the verdicts allow for that",
             100 * exp(pace_change));
    if (fabs(pace_change) > threshold) record_list(warnings, text);
}

static cJSON *compare_pairs(Pair *pairs, size_t count, double threshold, double *scratch) {
    static const char *const counted[] = {"slower", "faster",  "same",          "unclear",
                                          "broken", "untimed", "changed_hashes"};
    cJSON *comparison = cJSON_CreateObject(), *rows = record_array(comparison, "rows");
    cJSON *counts = record_object(comparison, "counts"),
          *warnings = record_array(comparison, "warnings");
    for (size_t k = 0; k < GULLY_COUNT(counted); k++) record_set_number(counts, counted[k], 0);
    estimate(pairs, count, scratch);
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        char name[GULLY_PATH_SIZE];
        name_pair(pair, pairs, count, name);
        cJSON *row = judge(pair, name, false_alarms / 2 / (double)count, threshold);
        cJSON_AddItemToArray(rows, row);
        count_one(counts, record_text(row, "verdict"));
        if (record_is(row, "hash", "changed")) count_one(counts, "changed_hashes");
    }
    const double pace_change =
        judge_overall(pairs, count, threshold, scratch, record_object(comparison, "overall"));
    warn_of_differences(pairs, count, warnings);
    warn_of_noise(counts, count, pace_change, threshold, warnings);
    return comparison;
}

cJSON *bench_compare(const cJSON *before, const cJSON *after, double threshold, GullyError *error) {
    const cJSON *old_rows = record_get(before, "rows"), *new_rows = record_get(after, "rows");
    const size_t room = (size_t)cJSON_GetArraySize(new_rows);
    Pair *pairs = gully_allocate(room + 1, sizeof *pairs, error);
    double *scratch = pairs ? gully_allocate(room + 1, sizeof *scratch, error) : NULL;
    const size_t old_count = (size_t)cJSON_GetArraySize(old_rows);
    const cJSON **olds =
        scratch ? (const cJSON **)gully_allocate(old_count + 1, sizeof(void *), error) : NULL;
    const size_t count = olds ? match_rows(old_rows, new_rows, olds, pairs) : 0;
    cJSON *comparison = count ? compare_pairs(pairs, count, threshold, scratch) : NULL;
    if (olds && !count)
        gully_set_error(error, GULLY_INVALID, "the two runs have no configuration in common");
    if (comparison) {
        cJSON *counts = record_get(comparison, "counts");
        record_set_number(counts, "only_before", fmax((double)old_count - (double)count, 0));
        record_set_number(counts, "only_after", (double)(room - count));
    }
    gully_free((void *)olds);
    gully_free(pairs);
    gully_free(scratch);
    return comparison;
}

bool bench_is_regression(const cJSON *comparison) {
    const cJSON *counts = record_get(comparison, "counts");
    return record_number(counts, "slower") + record_number(counts, "broken") > 0 ||
           record_is(record_get(comparison, "overall"), "verdict", "slower");
}
