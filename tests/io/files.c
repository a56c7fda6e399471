/* A set of files appears together or not at all, whatever stops its commit. */
#include "io/files.h"
#include "io/json.h"
#include "tests/support/support.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(files, .init = enter_scratch_folder);

/* The rename that this counts down to raises the signal, or without one fails. */
static int renames_left = -1, fault_signal;

int rename(const char *from, const char *to) { // NOLINT: the C library's names are reserved
    if (renames_left >= 0 && renames_left-- == 0) {
        if (fault_signal) raise(fault_signal);
        errno = EIO;
        if (!fault_signal) return -1;
    }
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

/* The set replaces two files, adds one, and removes one, in two folders. */
#define OLD "a/kept:old\na/stale:old\nb/kept:old\n"
#define NEW "a/fresh:new\na/kept:new\nb/kept:new\n"
enum { RENAMES = 4 };

static void lay_out_old_files(void) {
    cr_assert_eq(
        shell("rm -rf a b; mkdir a b; for f in a/kept a/stale b/kept; do echo old >$f; done")
            ->status,
        0);
}

static const char *all_files(void) {
    return shell("grep -r '' a b | sort; find a b -name '.*'")->out;
}

static bool vouch(GullyFiles *files, const char *path, GullyError *error) {
    return gully_files_vouch(files, path, NULL, error);
}

static bool write_set(const char *text) {
    static const char *const paths[] = {"a/kept", "b/kept", "a/fresh"};
    GullyFiles files = {0};
    bool ok = gully_files_search(&files, "a/stale", vouch, NULL);
    for (size_t k = 0; ok && k < GULLY_COUNT(paths); k++)
        ok = gully_files_claim(&files, paths[k], GULLY_CLAIM_CHOSEN, NULL) &&
             gully_files_put(&files, paths[k], text, strlen(text), NULL);
    return gully_files_finish(&files, ok, NULL);
}

/* The signal that ended the writer, or 0. */
static int write_with_fault(int renames, int signal_number) {
    const pid_t child = fork();
    if (child == 0) {
        if (signal_number != SIGKILL) signal(signal_number, SIG_DFL);
        renames_left = renames;
        fault_signal = signal_number;
        _exit(write_set("new\n"));
    }
    int status;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void visit(const char *path) {
    GullyFiles files = {0};
    cr_assert(gully_files_claim(&files, path, GULLY_CLAIM_NAMED, NULL) &&
              gully_files_check(&files, NULL));
    gully_files_finish(&files, false, NULL);
}

Test(files, a_failed_rename_puts_every_old_file_back) {
    for (int k = 0; k <= RENAMES; k++) {
        lay_out_old_files();
        renames_left = k;
        cr_assert_eq(write_set("new\n"), k == RENAMES);
        renames_left = -1;
        cr_assert_str_eq(all_files(), k == RENAMES ? NEW : OLD, "rename %d", k);
    }
}

Test(files, a_signal_waits_for_the_commit_to_end_one_way_or_the_other) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t s = 0; s < GULLY_COUNT(signals); s++)
        for (int k = 0; k < RENAMES; k++) {
            lay_out_old_files();
            cr_assert_eq(write_with_fault(k, signals[s]), signals[s]);
            /* The first rename only sets the stale file aside. */
            cr_assert_str_eq(all_files(), k == 0 ? OLD : NEW, "rename %d", k);
        }
}

Test(files, the_next_run_in_either_folder_finishes_a_killed_commit) {
    for (int k = 1; k < 2 * RENAMES - 1; k++) {
        lay_out_old_files();
        cr_assert_eq(write_with_fault(1 + (k - 1) / 2, SIGKILL), SIGKILL);
        visit(k % 2 ? "a/other" : "b/other");
        cr_assert_str_eq(shell("grep -r '' a b | sort")->out, NEW);
        visit(k % 2 ? "b/other" : "a/other");
        cr_assert_str_eq(all_files(), NEW);
    }
}

Test(files, the_next_run_undoes_a_commit_that_was_not_decided) {
    lay_out_old_files();
    cr_assert_eq(write_with_fault(1, SIGKILL), SIGKILL);
    cr_assert_eq(
        shell("truncate -s 0 b/.gully-*.part/record && touch a/.gully-0123456789abcdef.part")
            ->status,
        0);
    visit("a/other");
    visit("b/other");
    cr_assert_str_eq(all_files(), OLD);
}

Test(files, what_a_user_saved_after_the_kill_stays) {
    lay_out_old_files();
    cr_assert_eq(write_with_fault(1, SIGKILL), SIGKILL);
    shell("echo mine >a/fresh; echo mine >b/kept; touch -d '1 minute' b/kept");
    visit("a/other");
    visit("b/other");
    cr_assert_str_eq(all_files(), "a/fresh:mine\na/kept:new\nb/kept:mine\n");
}

Test(files, a_living_runs_files_are_not_cleared) {
    GullyFiles files = {0};
    cr_assert(gully_files_put(&files, "one", "1", 1, NULL) &&
              gully_files_put(&files, "two", "2", 1, NULL));
    cr_assert(gully_file_write("three", "3", 1, NULL) && gully_files_finish(&files, true, NULL));
    cr_assert_str_eq(shell("cat one two three")->out, "123");
}

Test(files, runs_at_once_leave_one_runs_files) {
    lay_out_old_files();
    for (int round = 0; round < 10; round++) {
        for (int k = 0; k < 3; k++)
            if (fork() == 0) _exit(!write_set((char[]){(char)('0' + k), '\n', '\0'}));
        for (int k = 0, status; k < 3; k++) cr_assert(wait(&status) > 0 && status == 0);
        cr_assert_str_eq(shell("cat a/* b/* | uniq | wc -l; find a b -name '.*'")->out, "1\n");
    }
}

Test(files, two_names_for_one_file_are_refused) {
    shell("echo old >real; ln -s real link");
    GullyFiles files = {0};
    GullyError error;
    const bool ok = gully_files_claim(&files, "real", GULLY_CLAIM_NAMED, NULL) &&
                    gully_files_claim(&files, "link", GULLY_CLAIM_CHOSEN, NULL) &&
                    gully_files_put(&files, "real", "a", 1, NULL) &&
                    gully_files_put(&files, "link", "b", 1, NULL);
    cr_assert(ok && !gully_files_finish(&files, true, &error) &&
              strstr(error.message, "would both be"));
    cr_assert_str_eq(shell("cat real")->out, "old\n");
}

/* iconv is the judge of what is UTF-8. */
Test(files, json_is_utf8_whatever_its_strings_hold) {
    static const char *const pieces[] = {
        "é",        "€",    "𝄞",    "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe0\x9f\xbf",
        "\xe2\x82", "\xf6", "\x80", "a"};
    cJSON *list = cJSON_CreateArray();
    for (size_t k = 0; k < GULLY_COUNT(pieces) * GULLY_COUNT(pieces); k++) {
        char pair[16];
        snprintf(pair, sizeof pair, "%s%s", pieces[k / GULLY_COUNT(pieces)],
                 pieces[k % GULLY_COUNT(pieces)]);
        cJSON_AddItemToArray(list, cJSON_CreateString(pair));
    }
    char *text = gully_json_print(list, false);
    write_text("all.json", text);
    cr_assert_eq(shell("iconv -f UTF-8 -t UTF-16 all.json >/dev/null")->status, 0);
    cr_assert(strstr(text, "\"€𝄞\"") && strstr(text, "\"\xef\xbf\xbd"
                                                     "a\""));
    free(text);
    cJSON_Delete(list);
}
