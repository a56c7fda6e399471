#include "bench/harness/journal.h"
#include "bench/harness/folder.h"
#include "bench/harness/format.h"
#include "io/input.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* ---- Setting an earlier run aside ---- */

static BenchNames files_made_from(BenchArena *arena, const BenchResults *results) {
    static const char *const endings[] = {".png", ".svg", ".pdf", ".gp"};
    BenchNames names =
        names_split(arena, "throughput.csv fps.csv samples.csv report.html report.md", " ");
    BENCH_EACH(row, results->rows)
        names_add(arena, &names, arena_format(arena, "%s.csv", row->table));
    BENCH_EACH(graph, results->suite.graphs)
        for (size_t k = 0; k < GULLY_COUNT(endings); k++)
            names_add(arena, &names, arena_format(arena, "%s%s", graph->name, endings[k]));
    BENCH_EACH(picture, results->suite.pictures)
        names_add(arena, &names, arena_format(arena, "%s.png", picture->name));
    return names;
}

/* Those of the names under which the folder has a run's own files. */
static BenchNames own_files(BenchArena *arena, const char *folder, BenchNames names) {
    BenchNames own = {0};
    BENCH_EACH(name, names)
        if (bench_wrote(arena_format(arena, "%s/%s", folder, *name))) names_add(arena, &own, *name);
    return own;
}

/* The journals in a folder, and all that was made from them. */
static BenchNames files_of_run(BenchArena *arena, const char *folder) {
    const BenchNames journals = bench_journals_in(arena, folder);
    const BenchResults *results =
        journals.count ? bench_results_read(arena, &folder, 1, NULL) : NULL;
    BenchNames names = results ? files_made_from(arena, results) : (BenchNames){0};
    BENCH_EACH(name, journals)
        if (bench_is_journal_name(*name)) names_add(arena, &names, *name);
    return own_files(arena, folder, names);
}

static bool remove_files(BenchArena *arena, GullyFiles *files, const char *folder, BenchNames names,
                         GullyError *error) {
    BENCH_EACH(name, names)
        if (!gully_files_search(files, arena_format(arena, "%s/%s", folder, *name), bench_vouch,
                                error))
            return false;
    return true;
}

/* Declares the move into previous/, and gives the names of the files that are to be copied there.
 */
static bool plan_move(BenchArena *arena, const BenchJournal *journal, bool carried_on,
                      GullyFiles *files, BenchNames *moved, GullyError *error) {
    const char *siblings = journal->shard.count > 1 ? strstr(journal->name, "-of-") : NULL;
    const char *to = arena_format(arena, "%s/" BENCH_PREVIOUS, journal->folder);
    BenchNames all = bench_journals_in(arena, journal->folder), stale = {0};
    BENCH_EACH(name, all) {
        if (!bench_is_journal_name(*name))
            return GULLY_FAIL(
                error, GULLY_SYSTEM,
                "%s/%s is another run's journal, and would be merged with this one's; "
                "move it away, or choose another folder",
                journal->folder, *name);
        if (text_is(*name, journal->name) ? !carried_on : !siblings || !strstr(*name, siblings))
            names_add(arena, &stale, *name);
    }
    /* A shard shares its folder with others that are running, so it moves nothing but journals. */
    const bool whole = stale.count && !siblings;
    *moved =
        whole ? files_of_run(arena, journal->folder) : own_files(arena, journal->folder, stale);
    const BenchNames own = {(const char *[]){journal->name}, 1, 0};
    return bench_claim(arena, files, journal->folder, own, error) &&
           bench_claim(arena, files, to, *moved, error) &&
           remove_files(arena, files, journal->folder, *moved, error) &&
           (!whole || remove_files(arena, files, to, files_of_run(arena, to), error));
}

/* The files are copied and removed, so that the move is one commit with the new journal. */
static bool set_aside(BenchArena *arena, const BenchJournal *journal, GullyFiles *files,
                      GullyError *error) {
    const bool carried_on = journal->old && journal->resumed.count == journal->old->rows.count;
    const char *to = arena_format(arena, "%s/" BENCH_PREVIOUS, journal->folder);
    BenchNames moved;
    bool ok = plan_move(arena, journal, carried_on, files, &moved, error) &&
              (!moved.count || gully_files_make_folder(files, to, error));
    BENCH_EACH(name, moved) {
        const char *path = arena_format(arena, "%s/%s", journal->folder, *name);
        size_t size;
        char *bytes = ok ? gully_file_read(path, SIZE_MAX, &size, error) : NULL;
        /* Another shard may just have moved it. */
        ok = bytes ? gully_files_put(files, arena_format(arena, "%s/%s", to, *name), bytes, size,
                                     error)
                   : ok && access(path, F_OK) != 0;
        gully_free(bytes);
    }
    return ok;
}

/* Makes the folder, and fails before any sample is taken if the first write would. */
static bool check_folder(BenchArena *arena, const BenchJournal *journal, GullyError *error) {
    GullyFiles files = {0};
    BenchNames moved;
    const bool ok = plan_move(arena, journal, false, &files, &moved, error) &&
                    gully_files_check(&files, error) &&
                    gully_files_make_folder(&files, journal->folder, error) &&
                    gully_check_writable(journal->path, error);
    return gully_files_finish(&files, ok, error);
}

/* ---- Resuming ---- */

static void add_line(BenchJournal *journal, BenchLine line) {
    *BENCH_ADD(journal->arena, journal->opening) = bench_line_write(journal->arena, line);
}

static void index_old_rows(BenchJournal *journal, const BenchMachine *machine) {
    const BenchRows rows = journal->old->rows;
    BENCH_EACH(known, journal->old->machines) {
        if (!text_is(known->program, machine->program)) continue;
        /* A requeued job may wake on another node. Its rows keep the one that measured them. */
        if (!text_is(known->build, machine->build))
            add_line(journal, (BenchLine){.machine = known});
        BENCH_EACH(row, rows) {
            size_t *number = index_at(journal->arena, &journal->resumable, hash_text(row->id, 0));
            if (!*number && text_is(row->build, known->build))
                *number = (size_t)(row - rows.items) + 1;
        }
    }
}

bool bench_journal_open(BenchArena *arena, BenchJournal *journal, const char *folder,
                        BenchShard shard, BenchSuite *suite, BenchMachine *machine,
                        BenchResume resume, GullyError *error) {
    const char *name = shard.count > 1
                           ? arena_format(arena, "results-%d-of-%d.jsonl", shard.index, shard.count)
                           : "results.jsonl";
    *journal = (BenchJournal){arena, folder,    name, arena_format(arena, "%s/%s", folder, name),
                              shard, .lock = -1};
    if (!check_folder(arena, journal, error)) return false;
    journal->lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (journal->lock >= 0 &&
        flock(journal->lock, LOCK_NB | (shard.count > 1 ? LOCK_SH : LOCK_EX)) != 0 &&
        errno == EWOULDBLOCK)
        return GULLY_FAIL(error, GULLY_SYSTEM, "another benchmark is writing to %s", folder);
    add_line(journal, (BenchLine){.suite = suite, .shard = shard.count > 1 ? &shard : NULL});
    add_line(journal, (BenchLine){.machine = machine});
    if (resume == BENCH_RESUME_NEVER || access(journal->path, F_OK) != 0) return true;
    journal->old = bench_results_read_one(arena, journal->path, error);
    if (!journal->old)
        return GULLY_FAIL(error, error->status, "%s; --fresh sets it aside", error->message);
    if (resume == BENCH_RESUME_ALWAYS || journal->old->unfinished) index_old_rows(journal, machine);
    return true;
}

bool bench_journal_resume(BenchJournal *journal, const BenchConfiguration *configuration) {
    const size_t number =
        *index_at(journal->arena, &journal->resumable, hash_text(configuration->id, 0));
    if (!number) return false;
    BenchRow row = journal->old->rows.items[number - 1];
    const BenchProtocol a = row.protocol, b = configuration->protocol;
    if (row.status == BENCH_INVALID || a.samples != b.samples || a.budget != b.budget ||
        a.least != b.least || a.warm_up != b.warm_up)
        return false;
    row.experiments = configuration->experiments;
    *BENCH_ADD(journal->arena, journal->resumed) = row;
    add_line(journal, (BenchLine){.row = &row});
    return true;
}

/* ---- Writing ---- */

static void print_rows(BenchArena *arena, BenchRows rows, FILE *file) {
    BENCH_EACH(row, rows) fprintf(file, "%s\n", bench_line_write(arena, (BenchLine){.row = row}));
    if (!rows.count) fprintf(file, "%s\n", bench_line_write(arena, (BenchLine){.finished = true}));
}

static bool begin(BenchArena *arena, BenchJournal *journal, BenchRows rows, GullyError *error) {
    GullyFiles files = {0};
    FILE *file = set_aside(arena, journal, &files, error)
                     ? gully_files_add(&files, journal->path, error)
                     : NULL;
    if (file) {
        BENCH_EACH(line, journal->opening) fprintf(file, "%s\n", *line);
        print_rows(arena, rows, file);
    }
    journal->begun = gully_files_finish(&files, file != NULL, error);
    return journal->begun;
}

static bool append(BenchArena *arena, BenchJournal *journal, BenchRows rows, GullyError *error) {
    FILE *file = fopen(journal->path, "ae");
    if (file) print_rows(arena, rows, file);
    bool ok = file && fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
    if (file && fclose(file) != 0) ok = false;
    return ok ||
           GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: %s", journal->path, strerror(errno));
}

bool bench_journal_add(BenchJournal *journal, BenchRows rows, GullyError *error) {
    BenchArena arena = {0};
    const bool ok = (journal->begun ? append : begin)(&arena, journal, rows, error);
    arena_release(&arena);
    return ok;
}

void bench_journal_close(BenchJournal *journal) {
    if (journal->lock >= 0) close(journal->lock);
}
