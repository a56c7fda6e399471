#include "bench/pictures.h"
#include "bench/gnuplot.h"
#include "bench/plan.h"
#include <gully/picture.h>
#include <string.h>

enum { MAX_COLUMNS = 16, CAPTION = 30, GUTTER = 6 };

typedef struct Scene {
    BenchGround ground;
    GullyDropletSettings droplets;
    bool before;
    int32_t pixels;
    double zoom, centre[2];
} Scene;

static const GullyField scene_fields[] = {
    GULLY_FIELD(Scene, before, "before", BOOL, "a row without erosion"),
    GULLY_RANGE(Scene, pixels, "pixels", INT, 32, 2048, "a panel's width"),
    GULLY_RANGE(Scene, zoom, "zoom", REAL, 1, 1000, "a globe's magnification"),
    GULLY_RANGE(Scene, centre, "centre", PAIR, -180, 180, "latitude, longitude"),
};
static const GullySchema scene_schema = {"picture", scene_fields, GULLY_COUNT(scene_fields)};

static void defaults(void *user) {
    *(Scene *)user =
        (Scene){bench_ground_defaults(), gully_droplet_defaults(), false, 190, 1, {20, 0}};
}

static bool check(void *user, BenchTrial *trial, GullyError *error) {
    return bench_ground_check(&((Scene *)user)->ground, 16, trial, error);
}

const BenchWorkload bench_picture_workload = {
    .name = "picture",
    .state_size = sizeof(Scene),
    .settings = {{&bench_ground_schema, offsetof(Scene, ground)},
                 {&gully_droplet_schema, offsetof(Scene, droplets)},
                 {&scene_schema, 0}},
    .defaults = defaults,
    .check = check};

typedef struct Sheet {
    GullyPicture *picture;
    int32_t columns, rows, pitch_x, pitch_y;
} Sheet;

static bool paste(Sheet *sheet, const GullyTerrain *terrain, const Scene *scene,
                  const GullyRelief *relief, int32_t column, int32_t row, GullyError *error) {
    GullyView view = gully_view(terrain->surface, GULLY_PROJECTION_GLOBE, scene->pixels);
    view.zoom = scene->zoom;
    view.latitude = gully_clamp(scene->centre[0], -90, 90);
    view.longitude = scene->centre[1];
    if (!sheet->picture) {
        sheet->rows = scene->before ? 2 : 1;
        sheet->pitch_x = view.width + GUTTER;
        sheet->pitch_y = view.height + GUTTER;
        sheet->picture = gully_picture_create(sheet->columns * sheet->pitch_x - GUTTER,
                                              sheet->rows * sheet->pitch_y - GUTTER, error);
    }
    GullyPicture *part =
        sheet->picture ? gully_picture_relief(terrain, &view, relief, NULL, error) : NULL;
    if (part)
        gully_picture_paste(sheet->picture, part, column * sheet->pitch_x, row * sheet->pitch_y);
    gully_picture_destroy(part);
    return part != NULL;
}

static bool draw_column(Sheet *sheet, BenchTrial *trial, int32_t column, GullyError *error) {
    const Scene *scene = trial->state;
    GullyTerrain *terrain = bench_ground(&scene->ground, trial, error);
    if (!terrain) return false;
    GullyRelief relief = gully_relief_defaults();
    relief.tinting = gully_tinting(terrain);
    const bool ok = (!scene->before || paste(sheet, terrain, scene, &relief, column, 0, error)) &&
                    gully_erode_droplets(terrain, &scene->droplets, bench_registry(trial),
                                         bench_run(trial), NULL, error) &&
                    paste(sheet, terrain, scene, &relief, column, scene->before, error);
    gully_terrain_destroy(terrain);
    return ok;
}

static void write_captions(FILE *file, const Sheet *sheet, const cJSON *keys,
                           const cJSON *combinations) {
    double centre = (sheet->pitch_x - GUTTER) / 2.0;
    BENCH_EACH(asked, combinations) {
        char caption[GULLY_PATH_SIZE] = "";
        BENCH_EACH(value, asked) {
            if (cJSON_GetArraySize(record_get(keys, value->string)) < 2) continue;
            record_append(caption, sizeof caption, ", ", value->string);
            record_append(caption, sizeof caption, " ", value->valuestring);
        }
        gnuplot_text(file, "set label ", caption, "");
        fprintf(file, " at first %g, graph 1 centre offset 0,0.8 textcolor 'white'\n", centre);
        centre += sheet->pitch_x;
    }
    for (int32_t row = 0; sheet->rows > 1 && row < sheet->rows; row++)
        fprintf(file,
                "set label '%s' at graph 0, %g centre rotate offset -1.5,0 textcolor 'white'\n",
                row ? "after" : "before", row ? 0.25 : 0.75);
}

/* gnuplot adds the captions; the pixels follow its plot command. */
static bool write_sheet(const Sheet *sheet, const cJSON *keys, const cJSON *combinations,
                        const char *path, GullyError *error) {
    const int32_t width = sheet->picture->width, height = sheet->picture->height;
    const int32_t left = sheet->rows > 1 ? CAPTION : 0;
    GnuplotScript script;
    if (!gnuplot_begin(&script, path, width + left, height + CAPTION, error)) return false;
    fprintf(script.file,
            "unset border\nunset tics\nunset key\nset xrange [-0.5:%g]\nset yrange [-0.5:%g]\n"
            "set margins screen %g, screen 1, screen 0, screen %g\n"
            "set object rectangle from screen -1,-1 to screen 2,2 behind fillcolor 'black'\n",
            width - 0.5, height - 0.5, (double)left / (width + left),
            (double)height / (height + CAPTION));
    write_captions(script.file, sheet, keys, combinations);
    fprintf(script.file, "plot '-' binary array=(%d,%d) flipy format='%%uchar' with rgbimage\n",
            width, height);
    fwrite(sheet->picture->rgb, 3, (size_t)width * (size_t)height, script.file);
    GullyFiles files = {0};
    return gully_files_finish(&files, gnuplot_stage(&script, &files, path, error), error);
}

static bool write_picture(const cJSON *section, BenchPlace place, const char *folder,
                          GullyError *error) {
    const cJSON *keys = record_get(section, "keys");
    cJSON *combinations = bench_combinations(keys, error);
    Sheet sheet = {.columns = cJSON_GetArraySize(combinations)};
    place.suite_folder = record_text(section, "folder");
    bool ok =
        combinations &&
        (sheet.columns <= MAX_COLUMNS ||
         GULLY_FAIL(error, GULLY_INVALID, "%s:%.0f: a picture has at most %d columns",
                    record_text(section, "file"), record_number(section, "line"), MAX_COLUMNS));
    int32_t column = 0;
    for (const cJSON *asked = record_first(combinations); ok && asked; asked = asked->next) {
        BenchTrial trial;
        ok = bench_trial_open(&trial, &bench_picture_workload, asked, &place, error) &&
             bench_plan_check(&trial, section, asked, error) &&
             (!folder || draw_column(&sheet, &trial, column++, error));
        bench_trial_close(&trial);
    }
    char path[GULLY_PATH_SIZE];
    if (ok && folder && sheet.picture)
        ok = record_path(path, folder, record_text(section, "name"), ".png", error) &&
             write_sheet(&sheet, keys, combinations, path, error);
    gully_picture_destroy(sheet.picture);
    cJSON_Delete(combinations);
    return ok;
}

bool bench_write_pictures(const cJSON *suite, const BenchPlace *place, const char *folder,
                          const GullyRun *run, GullyError *error) {
    const cJSON *pictures = record_get(suite, "pictures");
    double done = 0;
    BENCH_EACH(section, pictures) {
        if (!gully_run_report(run, "pictures", done++ / cJSON_GetArraySize(pictures), error) ||
            !write_picture(section, *place, folder, error))
            return false;
    }
    return true;
}
