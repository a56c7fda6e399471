/* Journals that Gully 0.1.0 wrote are read whole. */
#include "tests/support/support.h"

#define SAVED SOURCE_DIR "/tests/released/journal"

TestSuite(released_journal, .init = enter_scratch_folder);

Test(released_journal, gives_the_tables_that_the_release_made_of_it) {
    const cJSON *result =
        shell_json("mkdir r && cp " SAVED "/finished/results.jsonl r && gully report r --json");
    cr_assert_eq(json_number(result, "rows"), 3);
    cr_assert_eq(cJSON_GetArraySize(cJSON_GetObjectItem(result, "graphs")), 1);
    const Outcome *outcome =
        shell("for table in throughput fps samples; do diff r/$table.csv " SAVED
              "/finished/$table.csv || exit; done");
    cr_assert_eq(outcome->status, 0, "%s", outcome->out);
}

Test(released_journal, is_compared_row_by_row_with_a_new_run) {
    const cJSON *result =
        shell_json("gully bench " SAVED "/suite.ini --no-graphs --out r >/dev/null && "
                   "gully compare " SAVED "/finished r --no-graphs --json; test $? -lt 2");
    const cJSON *rows = cJSON_GetObjectItem(result, "rows");
    cr_assert_eq(cJSON_GetArraySize(rows), 3);
    for (const cJSON *row = rows->child; row; row = row->next) {
        cr_assert_gt(json_number(row, "before"), 0);
        /* Droplets have changed since the release, and the comparison must notice. */
        cr_assert_str_eq(json_text(row, "hash"), "changed");
    }
    const char *same_ids =
        "cut -d, -f1 " SAVED "/finished/samples.csv >ids; cut -d, -f1 r/samples.csv | diff - ids";
    cr_assert_eq(shell("%s", same_ids)->status, 0);
}

/* Only the program that began a run carries it on, so the journal is given this program's hash. */
Test(released_journal, resumes_with_its_finished_rows_as_they_were) {
    const cJSON *result =
        shell_json("gully bench " SAVED
                   "/suite.ini --samples 1 --no-graphs --out new >/dev/null && mkdir r && "
                   "own=$(grep -o '\"program\":\"[^\"]*' new/results.jsonl) && "
                   "sed \"s/\\\"program\\\":\\\"[^\\\"]*/$own/\" " SAVED
                   "/unfinished/results.jsonl >r/results.jsonl && "
                   "gully bench " SAVED "/suite.ini --no-graphs --out r --json");
    cr_assert_eq(json_number(result, "rows"), 3);
    cr_assert_str_eq(
        shell("sed -n 3,4p " SAVED "/unfinished/results.jsonl | grep -cFxf - r/results.jsonl")->out,
        "2\n");
}
