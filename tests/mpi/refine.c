/* gully-mpi against gully refine, on ranks of this machine. */
#include "tests/support/support.h"
#include <gully/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MPIRUN "mpirun --allow-run-as-root --oversubscribe --bind-to none "

static void start(void) {
    static const char *const local_only[][2] = {{"OMPI_MCA_pml", "ob1"},
                                                {"OMPI_MCA_btl", "self,vader"},
                                                {"OMPI_MCA_osc", "sm"},
                                                {"OMPI_MCA_plm", "isolated"},
                                                {"OMPI_MCA_oob_tcp_if_include", "lo"},
                                                {"HWLOC_COMPONENTS", "-gl,-opencl"},
                                                /* Otherwise a failed job lingers for 2 s. */
                                                {"OMPI_MCA_odls_base_sigkill_timeout", "0"}};
    if (access(BUILD_DIR "/gully-mpi", X_OK) != 0) cr_skip_test("gully-mpi needs MPI");
    enter_scratch_folder();
    for (size_t k = 0; k < GULLY_COUNT(local_only); k++)
        setenv(local_only[k][0], local_only[k][1], 1);
    /* Open MPI leaks from plugins that it has unloaded, which no suppression can name. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    /* Jobs that start at once race to make a shared session folder. */
    char folder[GULLY_PATH_SIZE];
    cr_assert(getcwd(folder, sizeof folder));
    setenv("TMPDIR", folder, 1);
    GullyTerrain *hills = hilly_terrain(GULLY_PLANE, 7, 1);
    hills->sea_level = 450;
    cr_assert(gully_terrain_write(hills, "in.gully", NULL, NULL, NULL, NULL));
    gully_terrain_destroy(hills);
}

TestSuite(mpi, .init = start, .timeout = 300);

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

/* The pieces that the ranks made. */
static double pieces_made(const cJSON *result) {
    double pieces = 0;
    const cJSON *row;
    cJSON_ArrayForEach(row, cJSON_GetObjectItem(result, "by_rank")) pieces +=
        json_number(row, "pieces");
    return pieces;
}

Test(mpi, any_ranks_and_threads_write_the_same_file) {
    cr_assert_eq(shell("gully refine in.gully --by 3 -o alone.gully")->status, 0);
    static const int teams[][2] = {{1, 2}, {2, 1}, {3, 2}};
    for (size_t k = 0; k < GULLY_COUNT(teams); k++) {
        const cJSON *result = shell_json(
            MPIRUN "-np %d gully-mpi refine in.gully --by 3 --threads %d -o %zu.gully --json",
            teams[k][0], teams[k][1], k);
        cr_expect_eq(json_number(result, "ranks"), teams[k][0]);
        cr_expect_eq(pieces_made(result), json_number(result, "pieces"));
        const cJSON *first = cJSON_GetArrayItem(cJSON_GetObjectItem(result, "by_rank"), 0);
        cr_expect(json_number(first, "pieces") > 0 && json_number(first, "threads") == teams[k][1]);
        cr_expect_eq(shell("cmp alone.gully %zu.gully", k)->status, 0, "team %zu", k);
    }
}

Test(mpi, a_mistake_is_reported_once_and_nothing_is_written) {
    static const struct {
        const char *ranks, *message;
        int status;
    } cases[] = {
        {"-np 3 gully-mpi refine in.gully -o out.tif", "give --by N", 2},
        {"-np 2 gully-mpi erode in.gully -o out.tif", "its one command is refine", 2},
        /* Debian 13's mpirun crashes on a list of programs, so a shell makes ranks differ. */
        {"-np 3 sh -c 'name=absent; [ $OMPI_COMM_WORLD_RANK = 0 ] && name=in; "
         "exec gully-mpi refine $name.gully --by 1 -o out.tif'",
         "cannot read absent.gully", 1},
        {"-np 2 sh -c 'exec gully-mpi refine in.gully --by 1 -o out.tif "
         "--seed $((1 + OMPI_COMM_WORLD_RANK))'",
         "do not all have the same input", 1}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        const Outcome *outcome = shell(MPIRUN "%s", cases[k].ranks);
        cr_expect_eq(outcome->status, cases[k].status, "case %zu: %s", k, outcome->err);
        cr_expect_eq(count_of(outcome->err, cases[k].message), 1, "case %zu: %s", k, outcome->err);
        cr_expect_neq(access("out.tif", F_OK), 0);
    }
}

Test(mpi, the_same_command_finishes_a_job_whose_rank_died) {
    /* With the least memory that it can work in, the job is streamed, and keeps a journal. */
    const char *refusal = shell("gully refine in.gully --by 4 --memory 1 -o out.tif")->err;
    const char *need = strstr(refusal, "needs ");
    cr_assert(need, "%s", refusal);
    char job[128], script[256];
    snprintf(job, sizeof job, "refine in.gully --by 4 --threads 1 --memory %ld",
             strtol(need + strlen("needs "), NULL, 10));
    snprintf(script, sizeof script,
             "echo $$ >rank$OMPI_COMM_WORLD_RANK; exec gully-mpi %s -o out.tif --json", job);
    write_text("rank.sh", script);
    /* A failure on rank 0, once the others are waiting for pieces, dismisses them. */
    const Outcome *blocked = shell("touch .out.tif.refining; " MPIRUN "-np 2 sh rank.sh");
    cr_assert(blocked->status == 1 && strstr(blocked->err, "is in the way"), "%s", blocked->err);
    cr_assert_eq(remove(".out.tif.refining"), 0);
    const Outcome *killed =
        shell(MPIRUN "-np 2 sh rank.sh & "
                     "while kill -0 $! && [ -z \"$(find . -name journal -size +8c)\" ]; do "
                     "sleep 0.005; done; kill -KILL $(cat rank1); wait $!");
    cr_assert_neq(killed->status, 0, "%s", killed->out);
    cr_assert_neq(access("out.tif", F_OK), 0);

    const cJSON *result = shell_json(MPIRUN "-np 2 sh rank.sh");
    cr_expect_gt(json_number(result, "pieces_resumed"), 0);
    cr_expect_eq(json_number(result, "pieces_resumed") + pieces_made(result),
                 json_number(result, "pieces"));
    const Outcome *same =
        shell("gully %s -o alone.tif && cmp alone.tif out.tif && ! ls -A | grep refining", job);
    cr_expect_eq(same->status, 0, "%s%s", same->out, same->err);
}

Test(mpi, the_benchmark_times_each_phase) {
    const cJSON *result = shell_json("gully sample ranks shape=plane columns=33 rows=33 weak=true "
                                     "by=2 ranks=2 cores=2 threads=1 --json");
    char *text = cJSON_PrintUnformatted(result);
    cr_expect(strstr(text, "launch_s") && strstr(text, "pieces_s"), "%s", text);
    free(text);
}
