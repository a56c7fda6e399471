#include "bench/harness/row.h"
#include <assert.h>

static const char *const status_names[] = {"ok", "budget", "invalid"};
static const BenchInterval no_time = {(double)NAN, (double)NAN, (double)NAN};

const char *bench_row_name(BenchArena *arena, const char *workload, BenchCells asked) {
    const char *name = workload;
    BENCH_EACH(cell, asked)
        name = text_join(arena, name, " ", text_join(arena, cell->name, "=", cell->text));
    return name;
}

bool bench_is_timed(const BenchRow *row, const char *column) {
    const char *unit = strrchr(column, '_');
    return text_is(column, "seconds") || text_is(column, row->rate_name) ||
           (unit && (text_is(unit, "_s") || text_is(unit, "_ms")));
}

/* ---- As cells ---- */

static void set_interval(BenchArena *arena, BenchCells *cells, const char *column,
                         BenchInterval interval) {
    cells_set_number(arena, cells, column, interval.middle);
    cells_set_number(arena, cells, arena_format(arena, "%s_low", column), interval.low);
    cells_set_number(arena, cells, arena_format(arena, "%s_high", column), interval.high);
}

BenchInterval bench_interval_in(BenchArena *arena, BenchCells cells, const char *column) {
    return (BenchInterval){cells_get(cells, column).number,
                           cells_get(cells, arena_format(arena, "%s_low", column)).number,
                           cells_get(cells, arena_format(arena, "%s_high", column)).number};
}

BenchCells bench_row_cells(BenchArena *arena, const BenchRow *row) {
    BenchCells cells = {0};
    cells_set_text(arena, &cells, "workload", row->workload);
    cells_set_text(arena, &cells, "status", status_names[row->status]);
    cells_set_text(arena, &cells, "hash", row->hash);
    cells_merge(arena, &cells, row->settings);
    cells_set_flag(arena, &cells, "oversubscribed", row->oversubscribed);
    cells_set_text(arena, &cells, "note", row->note);
    set_interval(arena, &cells, row->rate_name, row->rate);
    cells_set_number(arena, &cells, "spread", row->spread);
    set_interval(arena, &cells, "seconds", row->seconds);
    cells_set_number(arena, &cells, "samples", (double)row->samples.count);
    cells_set_flag(arena, &cells, "crowded", row->crowded);
    cells_merge(arena, &cells, row->measures);
    return cells;
}

/* The settings stand before the first fixed column that is left, and the measures after it. */
void bench_row_load(BenchArena *arena, BenchRow *row, BenchCells cells) {
    const char *status = cells_take(&cells, "status").text;
    for (size_t k = 0; k < GULLY_COUNT(status_names); k++)
        if (text_is(status, status_names[k])) row->status = (BenchStatus)k;
    row->workload = cells_take(&cells, "workload").text;
    row->hash = cells_take(&cells, "hash").text;
    row->note = cells_get(cells, "note").text;
    row->oversubscribed = text_is(cells_get(cells, "oversubscribed").text, "true");
    row->crowded = text_is(cells_get(cells, "crowded").text, "true");
    row->rate = bench_interval_in(arena, cells, row->rate_name);
    row->seconds = bench_interval_in(arena, cells, "seconds");
    row->spread = cells_get(cells, "spread").number;
    const BenchCells fixed = bench_row_cells(arena, row);
    BenchCells *part = &row->settings;
    BENCH_EACH(cell, cells) {
        if (text_is(cell->name, "oversubscribed")) part = &row->measures;
        if (part == &row->settings || !BENCH_FIND(fixed, cell->name))
            *BENCH_ADD(arena, *part) = *cell;
    }
}

/* ---- From samples ---- */

static BenchInterval median_of(BenchReplies replies, const char *column) {
    double values[BENCH_MAX_SAMPLES];
    size_t count = 0;
    BENCH_EACH(reply, replies) {
        const double value = cells_get(reply->measured, column).number;
        if (!isnan(value)) values[count++] = value;
    }
    return bench_median(values, count);
}

static void withhold_times(BenchArena *arena, BenchRow *row, BenchStatus status, const char *note) {
    BENCH_EACH(name, row->withheld)
        if (bench_is_timed(row, *name))
            set_interval(arena, &row->measures, *name, no_time);
        else
            cells_set_number(arena, &row->measures, *name, (double)NAN);
    row->rate = no_time;
    row->seconds = no_time;
    row->spread = (double)NAN;
    row->samples.count = 0;
    row->status = status;
    row->note = note;
}

static void add_measures(BenchArena *arena, BenchRow *row, BenchReplies replies) {
    const double crowded_share = 0.2; /* of the time, spent waiting for a core */
    row->rate = median_of(replies, "rate");
    row->spread = round(1e4 * (row->rate.high - row->rate.low) / row->rate.middle) / 1e4;
    row->seconds = median_of(replies, "seconds");
    row->crowded = median_of(replies, "queued").middle > crowded_share && !row->oversubscribed;
    for (BenchReply *reply = replies.items; reply < replies.items + replies.count; reply++) {
        BenchSample *sample = BENCH_ADD(arena, row->samples);
        sample->seconds = cells_take(&reply->measured, "seconds").number;
        sample->rate = cells_take(&reply->measured, "rate").number;
        sample->calm_rate = cells_take(&reply->measured, "calm_rate").number;
        sample->queued = cells_take(&reply->measured, "queued").number;
        sample->pace = cells_take(&reply->measured, "pace").number;
    }
    BENCH_EACH(cell, replies.items->measured) {
        const char *name = cell->name;
        if (cell->kind == BENCH_TEXT)
            cells_set_text(arena, &row->measures, name, cell->text);
        else if (bench_is_timed(row, name))
            set_interval(arena, &row->measures, name, median_of(replies, name));
        else
            cells_set_number(arena, &row->measures, name, median_of(replies, name).middle);
        const bool given = BENCH_FIND(replies.items->settings, name) || text_is(name, "vertices") ||
                           text_is(name, "spacing_m") || text_is(name, "threads_asked") ||
                           text_is(name, "error");
        if (cell->kind != BENCH_TEXT && !given) names_add(arena, &row->withheld, name);
    }
}

static void judge(BenchArena *arena, BenchRow *row, BenchReplies replies) {
    if (row->rate.middle == 0)
        row->note = "there was no work to count, as when the ground is all sea";
    BENCH_EACH(reply, replies) {
        if (reply->status == GULLY_CANCELLED)
            withhold_times(arena, row, BENCH_BUDGET, "not finished within the time budget");
        else if (reply->status != GULLY_OK)
            withhold_times(arena, row, BENCH_INVALID, reply->error);
        else if (*reply->hash && *row->hash && !text_is(row->hash, reply->hash))
            withhold_times(arena, row, BENCH_INVALID, "the result changes from run to run");
        if (!row->samples.count) return;
        if (*reply->hash) row->hash = reply->hash;
        if (!reply->over_budget) continue;
        row->status = BENCH_BUDGET;
        row->note = "stopped at the time budget; the rate is for the part done";
    }
}

static void set_family(BenchArena *arena, BenchRow *row, BenchCells settings, BenchCells twin,
                       const char *program) {
    BenchCells family = {0};
    cells_merge(arena, &family, settings);
    cells_merge(arena, &family, twin);
    /* The plainest row speaks for its family. */
    row->seniority = 4 * (cells_hash(family) == cells_hash(settings));
    row->seniority += 2 * text_is(cells_take(&family, "isa").text, "scalar");
    row->seniority += cells_take(&family, "threads").number == 1;
    cells_set_text(arena, &family, "workload", row->workload);
    cells_set_text(arena, &family, "program", program);
    row->family = hash_name(arena, "", cells_hash(family));
}

BenchRow bench_row(BenchArena *arena, const BenchConfiguration *configuration, BenchReplies replies,
                   const BenchMachine *machine) {
    assert(replies.items && replies.count > 0);
    const BenchWorkload *workload = configuration->workload;
    BenchRow row = {.id = configuration->id,
                    .workload = workload->name,
                    .asked = configuration->asked,
                    .protocol = configuration->protocol,
                    .experiments = configuration->experiments,
                    .build = machine->build,
                    .table = workload->table ? workload->table : workload->name,
                    .rate_name = workload->rate.name,
                    .session = "",
                    .hash = "",
                    .note = ""};
    cells_merge(arena, &row.settings, configuration->settings);
    cells_merge(arena, &row.settings, replies.items->settings); /* another build's may differ */
    row.oversubscribed = cells_get(row.settings, "threads").number > machine->cores;
    add_measures(arena, &row, replies);
    judge(arena, &row, replies);
    set_family(arena, &row, configuration->settings, replies.items->twin, machine->program);
    return row;
}

/* ---- Families ---- */

void bench_check_families(BenchArena *arena, BenchFamilies *families, BenchRows rows) {
    BENCH_EACH(row, rows) {
        if (!*row->hash || row->status == BENCH_INVALID) continue;
        size_t *number = index_at(arena, &families->numbers, hash_text(row->family, 0));
        if (*number && row->seniority <= families->list.items[*number - 1].seniority) continue;
        *BENCH_ADD(arena, families->list) = (BenchFamily){
            arena_copy(arena, row->hash), bench_row_name(arena, "", row->asked), row->seniority};
        *number = families->list.count;
    }
    BENCH_EACH(row, rows) {
        if (!*row->hash || row->status == BENCH_INVALID) continue;
        const size_t number = *index_at(arena, &families->numbers, hash_text(row->family, 0));
        const BenchFamily *family = &families->list.items[number - 1];
        if (!text_is(row->hash, family->hash))
            withhold_times(arena, row, BENCH_INVALID,
                           arena_format(arena, "its hash is not that of %s", family->name));
    }
}
