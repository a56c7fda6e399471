/* These run on whatever device Gully chooses: PoCL, where there is no GPU. */
#define CL_TARGET_OPENCL_VERSION 120
#include "kernels/opencl/api.h"
#include "tests/kernels/trial.h"
#include "tests/pinned/scenes.h"
#include <CL/cl.h>
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CONSTANT(name, value) static_assert(CL_##name == (value), #name);
GULLY_CL_CONSTANTS(CONSTANT)
#define FUNCTION(Result, name, ...)                                                                \
    static_assert(__builtin_types_compatible_p(__typeof__(cl##name), Result(__VA_ARGS__)), #name);
GULLY_CL_FUNCTIONS(FUNCTION)

TestSuite(opencl, .init = enter_scratch_folder);

/* A simulator, as the only device. It checks every access to memory, and looks for races. It
 * cannot run what LLVM leaves behind when it inlines. */
#define OCLGRIND_LIBRARY "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
#define OCLGRIND                                                                                   \
    "XDG_CACHE_HOME=$PWD/cache OCL_ICD_VENDORS=" OCLGRIND_LIBRARY " "                              \
    "OCLGRIND_BUILD_OPTIONS=-fno-inline "                                                          \
    "OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_CHECK_API=1 OCLGRIND_MAX_WGSIZE=16 "
#define ERODE "gully erode in.gully -o out.gully --json -q --process droplets "

static void require_exact_device(void) {
    GullyError error;
    const GullyDevice *device = gully_device_find(0, &error);
    cr_assert(device, "%s", error.message);
    if (!device->exact) cr_skip_test("%s does not round correctly", device->name);
}

/* Debian 13 has no such package. */
static void need_oclgrind(void) {
    if (access(OCLGRIND_LIBRARY, R_OK) != 0) cr_skip_test("this needs Oclgrind");
}

Test(opencl, a_batch_has_the_bits_of_the_pool) {
    require_exact_device();
    for (uint64_t seed = 0; seed < 40; seed++) {
        GullyDropletSettings settings;
        GullyTerrain *terrain = awkward_scene(seed, "pool", &settings);
        const Trial pool = try_droplets(terrain, settings, (GullyRun){0});
        strcpy(settings.kernel, "opencl");
        const Trial device = try_droplets(terrain, settings, (GullyRun){0});
        cr_expect_eq(device.hash, pool.hash, "seed %d", (int)seed);
        cr_expect_arr_eq(&device.ledger, &pool.ledger, sizeof pool.ledger, "seed %d", (int)seed);
        gully_terrain_destroy(pool.terrain);
        gully_terrain_destroy(device.terrain);
        gully_terrain_destroy(terrain);
    }
}

static char *pinned;
static int scenes_run;

static void expect_pinned(const char *line) {
    scenes_run++;
    cr_expect(strstr(pinned, line), "%s", line);
}

Test(opencl, gives_the_pinned_hashes_of_the_pool_and_of_live_rain) {
    require_exact_device();
    GullyError error;
    pinned = read_whole(SOURCE_DIR "/tests/pinned/hashes.txt", NULL);
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++)
        cr_assert(run_pool_scenes(shape, "opencl", expect_pinned, &error), "%s", error.message);
    cr_expect_gt(scenes_run, 20);
    free(pinned);
}

/* Sums that do not depend on the order of the list, or on which slot has which drop. */
static uint64_t summary_of(const GullyRain *rain, GullyTick tick, int32_t drops) {
    uint64_t sum = 0;
    for (uint32_t k = 0; k < tick.changed_count; k++) sum += gully_random(1, tick.changed[k]);
    for (int32_t slot = 0; slot < drops; slot++) {
        const GullyDrop drop = gully_rain_drop(rain, slot);
        const float parts[] = {drop.position.x, drop.position.y,
                               isnan(drop.height) ? 0 : drop.height, drop.load, drop.age};
        sum += gully_hash(parts, GULLY_COUNT(parts));
    }
    return sum;
}

Test(opencl, live_rain_has_the_bits_of_the_pool_at_every_tick_and_after_edits) {
    require_exact_device();
    for (uint64_t seed = 0; seed < 20; seed++) {
        GullyDropletSettings settings;
        GullyTerrain *terrains[2] = {awkward_scene(seed, "pool", &settings)};
        terrains[1] = gully_terrain_clone(terrains[0], NULL);
        const uint32_t count = terrains[0]->surface->vertex_count;
        const int32_t drops = 1 + (int32_t)(gully_random(seed, 0) % count) / 2;
        settings.droplets = seed % 2 ? 0 : 3 * drops / 2;
        GullyRain *rains[2] = {gully_rain_create(terrains[0], &settings, drops, NULL, NULL, NULL)};
        strcpy(settings.kernel, "opencl");
        rains[1] = gully_rain_create(terrains[1], &settings, drops, NULL, NULL, NULL);
        cr_assert_eq(!rains[0], !rains[1]);
        for (int number = 0; rains[0] && number < 30; number++) {
            GullyTick ticks[2];
            for (size_t k = 0; k < 2; k++) {
                for (uint32_t v = 0; number == 9 && v < count; v += 7) terrains[k]->heights[v] += 5;
                cr_assert(number != 9 || gully_rain_reload(rains[k], NULL));
                ticks[k] = gully_rain_tick(rains[k]);
            }
            cr_assert_arr_eq(terrains[0]->heights, terrains[1]->heights, count * sizeof(float),
                             "seed %d, tick %d", (int)seed, number);
            cr_assert_arr_eq(&ticks[0].ledger, &ticks[1].ledger, sizeof(GullyLedger));
            cr_assert(ticks[0].live == ticks[1].live && ticks[0].finished == ticks[1].finished &&
                      !ticks[1].error);
            cr_assert_eq(summary_of(rains[0], ticks[0], drops),
                         summary_of(rains[1], ticks[1], drops));
        }
        for (size_t k = 0; k < 2; k++) {
            gully_rain_destroy(rains[k]);
            gully_terrain_destroy(terrains[k]);
        }
    }
}

Test(opencl, passes_gully_check) {
    const cJSON *result =
        shell_json("gully check --kernel opencl --shapes plane,octa --level 4 --json");
    cr_expect(cJSON_IsTrue(cJSON_GetObjectItem(result, "passed")));
}

Test(opencl, has_no_race_and_stays_inside_its_buffers) {
    need_oclgrind();
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("under the sanitizer this checks the same, far more slowly");
#endif
    const char *const lines[] = {
        "gully generate --shape octa --level 3 -o in.gully -q >/dev/null && " OCLGRIND ERODE
        "--kernel opencl --rain 0.3 --lifetime 8",
        "gully generate --shape plane --level 4 -o in.gully -q >/dev/null && " OCLGRIND ERODE
        "--kernel opencl --rain 0.3 --lifetime 8 --rule dropoff",
        OCLGRIND "gully sample frames shape=cube level=3 hills=true voids=0.02 kernel=opencl "
                 "live=100 droplets=150 lifetime=8 --least 0 --warm-up 0 --json"};
    for (size_t k = 0; k < GULLY_COUNT(lines); k++) {
        const Outcome *outcome = shell("%s", lines[k]);
        cr_expect(outcome->status == 0 && strstr(outcome->out, "Oclgrind"), "%s", outcome->err);
        /* Each of its reports names the kernel, or the function that was misused. */
        cr_expect(!strstr(outcome->err, "Kernel:") && !strstr(outcome->err, "Function:"), "%s",
                  outcome->err);
    }
}

Test(opencl, says_when_a_device_does_not_round_correctly) {
    need_oclgrind();
    shell_json("gully generate --shape octa --level 2 -o in.gully --json");
    const Outcome *outcome = shell(OCLGRIND ERODE "--kernel opencl --lifetime 2");
    cr_expect(outcome->status == 0 && strstr(outcome->err, "does not round correctly"), "%s",
              outcome->err);
}

Test(opencl, keeps_its_program_and_replaces_a_damaged_one) {
    need_oclgrind();
    shell_json("gully generate --shape octa --level 2 -o in.gully --json");
    const char *const run = OCLGRIND ERODE "--kernel opencl --lifetime 2",
                      *const list = "stat -c '%i %s' cache/gully/*";
    const cJSON *first = shell_json("%s", run);
    cr_expect(json_number(first, "compile_s") > 0 && json_number(first, "transfer_s") > 0);
    char *hash = strdup(json_text(first, "hash")), *file = strdup(shell("%s", list)->out);
    cr_expect_str_not_empty(file);
    cr_expect_str_eq(json_text(shell_json("%s", run), "hash"), hash);
    cr_expect_str_eq(shell("%s", list)->out, file, "it was compiled again");
    shell("truncate -s -100 cache/gully/*");
    cr_expect_str_eq(json_text(shell_json("%s", run), "hash"), hash);
    cr_expect_str_eq(strchr(shell("%s", list)->out, ' '), strchr(file, ' '));
    free(hash);
    free(file);
}

Test(opencl, refuses_in_one_line_that_names_the_cause) {
    need_oclgrind();
    static const struct {
        const char *environment, *arguments, *cause;
        int status;
    } cases[] = {
        {"OCL_ICD_VENDORS=$PWD/none", "--kernel opencl", "install your GPU's OpenCL driver", 1},
        {"LD_LIBRARY_PATH=$PWD/none", "--kernel opencl", "install libOpenCL.so.1", 1},
        {OCLGRIND "OCLGRIND_GLOBAL_MEM_SIZE=2000000", "--kernel opencl", "MB of memory on Oclgrind",
         1},
        {OCLGRIND, "--kernel opencl --device 2", "choose from 1 (Oclgrind", 2},
        {OCLGRIND, "--kernel opencl --device=-1", "no OpenCL device is a GPU", 1},
        {"", "--device 1", "--kernel opencl", 2},
        {"", "--kernel opencl --plugin " BUILD_DIR "/plugins/example.so --rule steepest",
         "only the built-in rules", 1},
    };
    shell_json("mkdir none && echo >none/libOpenCL.so.1 && gully generate --level 8 --set "
               "terrain.sea=0 -o in.gully --json");
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        const Outcome *outcome = shell("%s " ERODE "%s", cases[k].environment, cases[k].arguments);
        cr_expect(outcome->status == cases[k].status && strstr(outcome->err, cases[k].cause), "%s",
                  outcome->err);
        cr_expect_eq(strchr(outcome->err, '\n'), strrchr(outcome->err, '\n'), "%s", outcome->err);
    }
    cr_expect_neq(shell("test -e out.gully")->status, 0);
    shell_json("LD_LIBRARY_PATH=$PWD/none " ERODE "--kernel pool --rain 0.01");
}

Test(opencl, the_default_benchmark_takes_only_a_real_gpu) {
    need_oclgrind();
    const Outcome *outcome = shell(OCLGRIND "gully bench --experiments gpu --levels 3 --samples 1 "
                                            "--out out && cut -d, -f1-40 out/*.csv");
    cr_expect(outcome->status == 0 && strstr(outcome->err, "no OpenCL device is a GPU"), "%s",
              outcome->err);
    const cJSON *row = shell_json("gully sample droplets level=4 kernel=opencl --json");
    const cJSON *measured = cJSON_GetObjectItem(row, "measured");
    cr_expect_str_eq(json_text(measured, "device_name"), gully_device_find(0, NULL)->name);
    cr_expect(json_number(measured, "compile_s") > 0 && json_number(measured, "transfer_s") > 0);
}
