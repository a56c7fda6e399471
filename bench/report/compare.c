#include "bench/report/compare.h"

const char *const bench_verdict_names[] = {"slower",  "faster", "same",
                                           "unclear", "broken", "untimed"};

/* The chance of any false alarm in a whole comparison, were the noise as the model has it. */
static const double false_alarms = 0.025;
/* Runs taken at different times differ by more than their own samples show. */
static const double drift = 0.015;
enum { MOST_BORROWED_FREEDOM = 10, CLOSENESSES = 3 };

typedef struct Pair {
    const BenchRow *before, *after;
    BenchEstimate change; /* of the logarithm of the speed */
    double pace_change;   /* likewise, of the core's own speed; 0 if that has been allowed for */
    double doubt;         /* from other work on the machine, as a standard deviation */
    bool interleaved;
} Pair;

typedef BENCH_LIST(Pair) Pairs;

/* ---- Matching rows ---- */

/* From the closest match to the loosest: by what was asked, a changed default still matches. */
static uint64_t match_key(const BenchRow *row, int32_t closeness) {
    if (closeness == 2) return hash_text(row->workload, cells_hash(row->asked));
    return hash_text(row->id, closeness ? 0 : hash_text(row->machine->name, 0));
}

static Pairs match_rows(BenchArena *arena, BenchRows before, BenchRows after) {
    BenchIndex *numbers = NULL;
    for (size_t number = before.count; number > 0; number--) /* so that the first stands */
        for (int32_t closeness = 0; closeness < CLOSENESSES; closeness++)
            *index_at(arena, &numbers, match_key(&before.items[number - 1], closeness)) = number;
    Pairs pairs = {0};
    BENCH_EACH(row, after) {
        size_t number = 0;
        for (int32_t closeness = 0; !number && closeness < CLOSENESSES; closeness++)
            number = *index_at(arena, &numbers, match_key(row, closeness));
        if (number)
            *BENCH_ADD(arena, pairs) = (Pair){.before = &before.items[number - 1], .after = row};
    }
    return pairs;
}

/* ---- Estimates ---- */

typedef double Speed(const BenchSample *sample);
static double calm_rate_of(const BenchSample *sample) { return sample->calm_rate; }
static double pace_of(const BenchSample *sample) { return sample->pace; }

static size_t log_samples(const BenchRow *row, Speed *speed, double values[BENCH_MAX_SAMPLES]) {
    size_t count = 0;
    BENCH_EACH(sample, row->samples) {
        const double value = log(speed(sample));
        if (isfinite(value) && count < BENCH_MAX_SAMPLES) values[count++] = value;
    }
    return count;
}

/* calm_rate leaves out the time that the first thread waited for a core. That is nearly all that a
 * busy machine costs one thread, but several also hold each other up. */
static double doubt_from_crowding(const BenchRow *row) {
    double values[BENCH_MAX_SAMPLES];
    size_t count = 0;
    BENCH_EACH(sample, row->samples)
        if (count < BENCH_MAX_SAMPLES) values[count++] = fmax(sample->queued, 0);
    const double share = fmax(bench_quantile(values, count, 0.5), 0), cold_caches = 0.02;
    return cells_get(row->settings, "threads").number > 1 ? share : cold_caches * share;
}

static BenchEstimate change_in(const Pair *pair, Speed *speed) {
    double before[BENCH_MAX_SAMPLES], after[BENCH_MAX_SAMPLES];
    const size_t old_count = log_samples(pair->before, speed, before);
    const size_t new_count = log_samples(pair->after, speed, after);
    if (!pair->interleaved || old_count != new_count)
        return bench_difference(bench_trimmed_mean(before, old_count),
                                bench_trimmed_mean(after, new_count));
    for (size_t k = 0; k < new_count; k++) after[k] -= before[k];
    return bench_trimmed_mean(after, new_count);
}

static bool same_cell(const Pair *pair, const char *column) {
    return text_is(cells_get(pair->before->columns, column).text,
                   cells_get(pair->after->columns, column).text);
}

/* A few samples say little about their own spread, so each row borrows from the typical row's
 * (Smyth 2004). A noisy row keeps its own. */
static void estimate(Pairs pairs, double *scratch) {
    size_t known = 0;
    BENCH_EACH(pair, pairs) {
        pair->interleaved =
            *pair->after->session && text_is(pair->before->session, pair->after->session);
        pair->change = change_in(pair, calm_rate_of);
        pair->doubt = fmax(doubt_from_crowding(pair->before), doubt_from_crowding(pair->after));
        if (!pair->interleaved && same_cell(pair, "cpu") && same_cell(pair, "system"))
            pair->pace_change = change_in(pair, pace_of).value;
        if (pair->change.freedom > 0) scratch[known++] = pair->change.variance;
    }
    const double typical = bench_quantile(scratch, known, 0.6);
    const double borrowed = fmin(MOST_BORROWED_FREEDOM, (double)known - 1);
    BENCH_EACH(pair, pairs) {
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
static BenchVerdict verdict_on(BenchInterval change, double pace_change, double threshold) {
    const double limit = -log(1 - threshold);
    const double allowance = change.middle * pace_change > 0 ? fabs(pace_change) : 0;
    if (change.high + allowance < 0 && change.middle + allowance < -limit) return BENCH_SLOWER;
    if (change.low - allowance > 0 && change.middle - allowance > limit) return BENCH_FASTER;
    /* "Same" rules out a change of three times the threshold. */
    return change.low > -3 * limit && change.high < 3 * limit ? BENCH_SAME : BENCH_UNCLEAR;
}

static double from_logarithm(double value) {
    return isfinite(value) ? round(1e3 * exp(value)) / 1e3 : (double)NAN;
}

static BenchInterval ratio_of(BenchInterval change) {
    return (BenchInterval){from_logarithm(change.middle), from_logarithm(change.low),
                           from_logarithm(change.high)};
}

/* The workload, and the values that are not the same in all its rows. */
static const char *name_row(BenchArena *arena, const BenchRow *row, Pairs pairs) {
    const char *name = row->workload;
    BENCH_EACH(asked, row->asked) {
        bool varies = false;
        for (size_t k = 0; !varies && k < pairs.count; k++) {
            const BenchRow *other = pairs.items[k].after;
            varies = text_is(other->workload, row->workload) &&
                     !text_is(cells_get(other->asked, asked->name).text, asked->text);
        }
        const char *key = cell_needs_name(*asked) ? asked->name : "";
        if (varies) name = text_join(arena, name, " ", text_join(arena, key, "=", asked->text));
    }
    return name;
}

static double speed_of(const BenchRow *row) {
    double values[BENCH_MAX_SAMPLES];
    return exp(bench_trimmed_mean(values, log_samples(row, calm_rate_of, values)).value);
}

static BenchChange judge(const Pair *pair, double tail, double threshold) {
    const BenchRow *before = pair->before, *after = pair->after;
    const BenchInterval interval = bench_confidence(pair->change, tail);
    BenchChange change = {
        ratio_of(interval),       verdict_on(interval, pair->pace_change, threshold),
        .id = after->id,          .before = speed_of(before),
        .after = speed_of(after), .hashed = *before->hash && *after->hash};
    change.hash_changed = change.hashed && !text_is(before->hash, after->hash);
    if (isnan(change.before + change.after)) change.verdict = BENCH_UNTIMED;
    if (after->status == BENCH_INVALID && before->status != BENCH_INVALID)
        change.verdict = BENCH_BROKEN;
    return change;
}

/* Catches a loss that all rows share, but that is too small to show in any one. Rows that were
 * crowded are left out, as that would not average away. */
static double judge_overall(Pairs pairs, double threshold, double *scratch, BenchChange *overall) {
    size_t known = 0;
    BENCH_EACH(pair, pairs)
        if (isfinite(pair->change.value) && pair->doubt < threshold + drift)
            scratch[known++] = pair->change.value;
    BenchEstimate all = bench_trimmed_mean(scratch, known);
    if (!pairs.items->interleaved) all.variance += drift * drift;
    if (pairs.count == 1) all = pairs.items->change;
    const BenchInterval change = bench_confidence(all, false_alarms / 2);
    known = 0;
    BENCH_EACH(pair, pairs)
        if (isfinite(pair->pace_change)) scratch[known++] = pair->pace_change;
    const double pace_change = known ? bench_trimmed_mean(scratch, known).value : 0;
    overall->ratio = ratio_of(change);
    overall->verdict = verdict_on(change, pace_change, threshold);
    return pace_change;
}

static void warn_of_differences(BenchArena *arena, Pairs pairs, BenchNames *warnings) {
    static const char *const facts[] = {"machine",  "cpu",    "cores",    "system",
                                        "governor", "openmp", "compiler", "flags"};
    for (size_t k = 0; k < GULLY_COUNT(facts); k++)
        BENCH_EACH(pair, pairs) {
            if (same_cell(pair, facts[k])) continue;
            *BENCH_ADD(arena, *warnings) =
                arena_format(arena, "the %s differ: %s was '%s', and is '%s'",
                             k + 2 < GULLY_COUNT(facts) ? "machines" : "builds", facts[k],
                             cells_get(pair->before->columns, facts[k]).text,
                             cells_get(pair->after->columns, facts[k]).text);
            break;
        }
}

bool bench_compare(BenchArena *arena, BenchRows before, BenchRows after, double threshold,
                   BenchComparison *comparison, GullyError *error) {
    const Pairs pairs = match_rows(arena, before, after);
    if (!pairs.count)
        return GULLY_FAIL(error, GULLY_INVALID, "the two runs have no configuration in common");
    *comparison = (BenchComparison){.only_before =
                                        before.count > pairs.count ? before.count - pairs.count : 0,
                                    .only_after = after.count - pairs.count};
    double *scratch = arena_new(arena, pairs.count, sizeof *scratch);
    estimate(pairs, scratch);
    int32_t *verdicts = comparison->verdicts;
    BENCH_EACH(pair, pairs) {
        BenchChange change = judge(pair, false_alarms / 2 / (double)pairs.count, threshold);
        change.configuration = name_row(arena, pair->after, pairs);
        *BENCH_ADD(arena, comparison->rows) = change;
        verdicts[change.verdict]++;
        comparison->changed_hashes += change.hash_changed;
    }
    const double pace_change = judge_overall(pairs, threshold, scratch, &comparison->overall);
    comparison->regression = verdicts[BENCH_SLOWER] || verdicts[BENCH_BROKEN] ||
                             comparison->overall.verdict == BENCH_SLOWER;
    warn_of_differences(arena, pairs, &comparison->warnings);
    if (verdicts[BENCH_UNCLEAR])
        *BENCH_ADD(arena, comparison->warnings) = arena_format(
            arena,
            "noise hides the answer in %d of %zu rows; take more samples, or use a quieter machine",
            verdicts[BENCH_UNCLEAR], pairs.count);
    if (fabs(pace_change) > threshold)
        *BENCH_ADD(arena, comparison->warnings) = arena_format(
            arena,
            "the machine itself ran at %.0f%% of its earlier pace; the verdicts allow for that",
            100 * exp(pace_change));
    return true;
}
