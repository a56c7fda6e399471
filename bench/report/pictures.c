#include "bench/report/pictures.h"
#include "bench/harness/plan.h"
#include "bench/harness/scene.h"
#include "bench/report/gnuplot.h"
#include <gully/picture.h>

enum { MAX_COLUMNS = 16, CAPTION = 30, GUTTER = 6 };

typedef struct Sheet {
    GullyPicture *picture;
    int32_t columns, rows, pitch_x, pitch_y;
    BenchNames captions;
} Sheet;

static bool paste(Sheet *sheet, const GullyTerrain *terrain, const BenchScene *scene,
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
    const BenchScene *scene = trial->state;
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

static void write_captions(FILE *file, const Sheet *sheet) {
    double centre = (sheet->pitch_x - GUTTER) / 2.0;
    BENCH_EACH(caption, sheet->captions) {
        gnuplot_text(file, "set label ", *caption, "");
        fprintf(file, " at first %g, graph 1 centre offset 0,0.8 textcolor 'white'\n", centre);
        centre += sheet->pitch_x;
    }
    for (int32_t row = 0; sheet->rows > 1 && row < sheet->rows; row++)
        fprintf(file,
                "set label '%s' at graph 0, %g centre rotate offset -1.5,0 textcolor 'white'\n",
                row ? "after" : "before", row ? 0.25 : 0.75);
}

/* gnuplot adds the captions; the pixels follow its plot command. */
static bool write_sheet(const Sheet *sheet, GullyFiles *files, const char *path,
                        GullyError *error) {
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
    write_captions(script.file, sheet);
    fprintf(script.file, "plot '-' binary array=(%d,%d) flipy format='%%uchar' with rgbimage\n",
            width, height);
    fwrite(sheet->picture->rgb, 3, (size_t)width * (size_t)height, script.file);
    return gnuplot_stage(&script, files, path, error);
}

/* The values that differ from column to column. */
static const char *caption_of(BenchArena *arena, BenchKeys keys, BenchCells asked) {
    const char *caption = "";
    BENCH_EACH(key, keys)
        if (key->values.count > 1)
            caption = text_join(arena, caption, ", ",
                                text_join(arena, key->name, " ", cells_get(asked, key->name).text));
    return caption;
}

static bool write_picture(BenchArena *arena, const BenchExperiment *section, BenchPlace place,
                          GullyFiles *files, const char *folder, GullyError *error) {
    BenchCombinations all;
    if (!bench_combinations(arena, section, &all, error)) return false;
    if (all.count > MAX_COLUMNS)
        return GULLY_FAIL(error, GULLY_INVALID, "%s:%d: a picture has at most %d columns",
                          section->file, section->line, MAX_COLUMNS);
    Sheet sheet = {.columns = (int32_t)all.count};
    place.suite_folder = section->folder;
    bool ok = true;
    for (int32_t column = 0; ok && column < sheet.columns; column++) {
        BenchTrial trial;
        ok = bench_trial_open(&trial, &bench_picture_workload, all.items[column], &place, error) &&
             bench_plan_check(&trial, section, all.items[column], error) &&
             (!folder || draw_column(&sheet, &trial, column, error));
        bench_trial_close(&trial);
        *BENCH_ADD(arena, sheet.captions) = caption_of(arena, section->keys, all.items[column]);
    }
    if (ok && sheet.picture)
        ok = write_sheet(&sheet, files, arena_format(arena, "%s/%s.png", folder, section->name),
                         error);
    gully_picture_destroy(sheet.picture);
    return ok;
}

bool bench_stage_pictures(BenchArena *arena, GullyFiles *files, const BenchSuite *suite,
                          const BenchPlace *place, const char *folder, const GullyRun *run,
                          GullyError *error) {
    double done = 0;
    BENCH_EACH(section, suite->pictures)
        if (!gully_run_report(run, "pictures", done++ / (double)suite->pictures.count, error) ||
            !write_picture(arena, section, *place, files, folder, error))
            return false;
    return true;
}
