/* Sets of files in the sizes and conventions of game engines, by their documentation. */
#include "io/export/job.h"
#include "io/path.h"
#include <gully/world_layers.h>

enum { REGION = 256 /* Terrain3D's default */, STEPS = 65535, UNREAL_ZERO = 32768 };

typedef struct Engine {
    const char *name;
    const char *extensions[4]; /* for heights: the first is the default */
    int32_t sides[9];          /* none: any multiple of REGION */
    const char *legal;
    void (*describe)(const GullyExportJob *job, const GullyOutput *heights);
} Engine;

/* Of one file. */
static int32_t side_of(const GullyExportJob *job) {
    return job->settings.tile ? job->settings.tile : job->terrain->surface->columns;
}

/* Both engines divide a sample by 65536, where the file's range is 65535 steps. */
static double full_scale(const GullyOutput *heights) {
    return (heights->range[1] - heights->range[0]) * (STEPS + 1) / STEPS;
}

static void describe_unity(const GullyExportJob *job, const GullyOutput *heights) {
    const GullySurface *plane = job->terrain->surface;
    const int32_t side = side_of(job);
    /* Unity's inspector takes nothing larger, so beyond these it is given a scale model. */
    const double widest = 100000, highest = 10000;
    double width = (side - 1) * plane->cell_x, length = (side - 1) * plane->cell_y, metres = 1;
    while (fmax(width, length) > widest * metres || full_scale(heights) > highest * metres)
        metres *= 10;
    width /= metres;
    length /= metres;
    gully_note(job->notes,
               "Unity, Terrain Settings > Import Raw: Depth Bit 16, Resolution %d, Byte Order "
               "Windows, Flip Vertically off",
               side);
    gully_note(job->notes, "Unity, Terrain Size: X %.8g, Y %.8g, Z %.8g; Position Y %.8g", width,
               full_scale(heights) / metres, length, heights->range[0] / metres);
    if (metres > 1)
        gully_note(
            job->notes,
            "Unity: a terrain is at most %g units wide and %g high, so one unit is %g m here",
            widest, highest, metres);
    if (job->settings.tile)
        gully_note(job->notes, "Unity: put tile (x, y) at Position X = x * %.8g, Z = -y * %.8g",
                   width, length);
}

static void describe_unreal(const GullyExportJob *job, const GullyOutput *heights) {
    const GullySurface *plane = job->terrain->surface;
    const double centimetres = 100, span = 512; /* metres of height at a Z scale of 100 */
    const double zero = heights->range[0] + full_scale(heights) * UNREAL_ZERO / (STEPS + 1);
    gully_note(job->notes,
               "Unreal, Landscape > Import from File: Resolution %dx%d, Flip Y Axis off",
               plane->columns, plane->rows);
    gully_note(job->notes, "Unreal, Scale: X %.8g, Y %.8g, Z %.8g; Location Z %.8g",
               plane->cell_x * centimetres, plane->cell_y * centimetres,
               full_scale(heights) * centimetres / span, zero * centimetres);
}

static void describe_godot(const GullyExportJob *job, const GullyOutput *heights) {
    (void)heights;
    /* Terrain3D takes spacings within these, so beyond them the heights are scaled to keep the
     * slopes. */
    const double cell = job->terrain->surface->cell_x, spacing = gully_clamp(cell, 0.25, 100);
    gully_note(job->notes, "Godot, Terrain3D: Vertex Spacing %.8g, Region Size %d", spacing,
               REGION);
    gully_note(
        job->notes,
        "Godot, Terrain3D importer: Import Scale %.8g, Height Offset 0; the file holds metres%s",
        spacing / cell,
        spacing == cell
            ? ""
            : ", but its cells are beyond Terrain3D's spacings, so this is a scale model");
    if (job->settings.tile)
        gully_note(job->notes, "Godot: import tile (x, y) at Import Position (x * %d, y * %d)",
                   side_of(job), side_of(job));
}

static const Engine engines[] = {
    [GULLY_FOR_UNITY] = {"unity",
                         {".raw", ".r16"},
                         {33, 65, 129, 257, 513, 1025, 2049, 4097},
                         "2^n + 1, from 33 to 4097",
                         describe_unity},
    [GULLY_FOR_UNREAL] = {"unreal",
                          {".png", ".r16", ".raw"},
                          {127, 253, 505, 1009, 2017, 4033, 8129},
                          "127, 253, 505, 1009, 2017, 4033 or 8129",
                          describe_unreal},
    [GULLY_FOR_GODOT] = {"godot", {".exr"}, {0}, "a multiple of 256", describe_godot},
};

/* A little detail is given up before a size grows by a whole step. */
static const double spare = 0.1;

static int32_t whole_steps(double wanted, int32_t step) {
    return step * (int32_t)fmax(1, ceil(fmin(wanted, GULLY_MAX_SIDE) / step - spare));
}

static int32_t legal_side(const Engine *engine, double wanted) {
    if (engine->sides[0] == 0) return whole_steps(wanted, REGION);
    const int32_t *side = engine->sides;
    while (side[1] && side[0] < (1 - spare) * wanted) side++;
    return *side;
}

const char *gully_engine_extension(GullyEngine engine, const char *layer) {
    return gully_is_height_layer(layer) ? engines[engine].extensions[0] : ".png";
}

bool gully_engine_check(const char *path, const GullyOutput *output, const GullyExport *settings,
                        GullyError *error) {
    const Engine *engine = &engines[settings->engine];
    const bool heights = gully_is_height_layer(output->layer);
    bool known = !heights;
    for (const char *const *extension = engine->extensions; *extension; extension++)
        known |= gully_has_extension(path, *extension);
    if (!known)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--for %s writes heights as %s, not %s; give that extension, or none",
                          engine->name, engine->extensions[0], gully_extension(path));
    if (output->height > 0 || output->row_order != GULLY_ROWS_AUTO ||
        output->byte_order != GULLY_BYTES_AUTO || (heights && output->sample != GULLY_SAMPLE_AUTO))
        return GULLY_FAIL(
            error, GULLY_INVALID,
            "--for %s picks the height, type, rows and bytes of its output; give --width alone",
            engine->name);
    const int32_t side = settings->tile ? settings->tile : output->width;
    return side == 0 || legal_side(engine, side) == side ||
           GULLY_FAIL(error, GULLY_INVALID, "--for %s needs a %s of %s, not %d", engine->name,
                      settings->tile ? "--tile" : "--width", engine->legal, side);
}

/* Squares that share their edges. The two axes may get different scales, which keeps the slopes. */
static bool fit_squares(GullyExportJob *job, const Engine *engine) {
    const GullySurface *plane = job->terrain->surface;
    const GullyView wanted = gully_export_view(job);
    const int32_t longest =
        job->output.width ? job->output.width : gully_maxi(plane->columns, plane->rows);
    const int32_t step =
        (job->settings.tile ? job->settings.tile : legal_side(engine, longest)) - 1;
    int32_t across = step, down = step;
    if (job->settings.tile) {
        across = whole_steps(wanted.width - 1, step);
        down = whole_steps(wanted.height - 1, step);
    } else if (step + 1 < (1 - spare) * longest) {
        gully_note(job->notes,
                   "the map is larger than %s's largest heightmap; --tile keeps its detail",
                   engine->name);
    }
    /* A map that wraps ends with its first row and column again, so that copies join. */
    const int32_t ends = plane->border != GULLY_BORDER_WRAP;
    return gully_export_resize(job, across + ends, down + ends) &&
           gully_export_extend(job, across + 1, down + 1);
}

/* Terrain3D has one spacing for both axes, so the shorter side is padded to whole regions. */
static bool fit_regions(GullyExportJob *job) {
    const GullySurface *plane = job->terrain->surface;
    const int32_t ends = plane->border != GULLY_BORDER_WRAP,
                  unit = job->settings.tile ? job->settings.tile : REGION;
    const double width = (plane->columns - ends) * plane->cell_x,
                 height = (plane->rows - ends) * plane->cell_y;
    const double lead = job->output.width ? width : fmax(width, height);
    const double wanted =
        job->output.width ? job->output.width : lead / sqrt(plane->cell_x * plane->cell_y) + ends;
    const double spacing = lead / (whole_steps(wanted, unit) - ends);
    const int32_t columns = (int32_t)gully_clamp(round(width / spacing) + ends, 2, GULLY_MAX_SIDE);
    const int32_t rows = (int32_t)gully_clamp(round(height / spacing) + ends, 2, GULLY_MAX_SIDE);
    if (columns % unit || rows % unit)
        gully_note(
            job->notes,
            "the terrain fills the first %dx%d pixels; its edge is carried on to whole regions",
            columns, rows);
    return gully_export_resize(job, columns, rows) &&
           gully_export_extend(job, (columns + unit - 1) / unit * unit,
                               (rows + unit - 1) / unit * unit) &&
           gully_export_set_cells(job, spacing, spacing);
}

/* Unreal reads a .raw file's size from a JSON file of the same name. */
static bool stage_raw_sizes(GullyExportJob *job) {
    const GullyExportTiles tiles = gully_export_tiles(job);
    for (int32_t k = 0; k < tiles.across * tiles.down; k++) {
        const GullyPath json = gully_sibling(job->path, NULL, ".json");
        const GullyPath name = job->settings.tile
                                   ? gully_tile_path(json.text, k % tiles.across, k / tiles.across)
                                   : json;
        FILE *file = gully_files_add(&job->files, name.text, job->error);
        if (!file) return false;
        fprintf(file, "{\"width\": %d, \"height\": %d, \"bbp\": 16}\n", side_of(job), side_of(job));
    }
    return true;
}

static bool stage_heights(GullyExportJob *job) {
    const GullyEngine engine = job->settings.engine;
    GullyOutput heights = job->output;
    heights.sample = engine == GULLY_FOR_GODOT ? GULLY_FLOAT32 : GULLY_UINT16;
    heights.rgb = engine == GULLY_FOR_GODOT;
    if (engine == GULLY_FOR_UNITY) heights.row_order = GULLY_SOUTH_FIRST;
    if (engine != GULLY_FOR_GODOT) gully_share_range(job->terrain, &heights);
    engines[engine].describe(job, &heights);
    return gully_export_layer(job, job->path, heights, job->notes) &&
           (engine != GULLY_FOR_UNREAL || !gully_has_extension(job->path, ".raw") ||
            stage_raw_sizes(job));
}

/* Weights keep their meaning of 0 to 1, in the 8 bits that paint layers have. */
static bool stage_companion(GullyExportJob *job, const char *name) {
    GullyOutput output = gully_output_defaults();
    snprintf(output.layer, sizeof output.layer, "%s", name);
    const float *values =
        gully_is_picture_layer(name) ? NULL : gully_terrain_layer(job->terrain, name);
    const GullySummary summary =
        values ? gully_summarise(job->terrain->surface, values) : (GullySummary){0};
    const bool weight = values && summary.min >= 0 && summary.max <= 1 &&
                        gully_layer_filter(name) != GULLY_FILTER_NEAREST;
    if (weight) {
        output.range[0] = 0;
        output.range[1] = 1;
        output.sample = GULLY_UINT8;
    }
    const bool exr = values && !weight && job->settings.engine == GULLY_FOR_GODOT;
    output.rgb = exr;
    return gully_export_layer(job, gully_sibling(job->path, name, exr ? ".exr" : ".png").text,
                              output, values && !weight ? job->notes : NULL);
}

bool gully_is_companion_layer(const char *name) {
    static const char *const workings[] = {GULLY_LAYERS_BIOME, GULLY_LAYERS_PIGMENT,
                                           GULLY_LAYERS_DENSITY};
    for (size_t k = 0; k < GULLY_COUNT(workings); k++)
        if (strncmp(name, workings[k], strlen(workings[k])) == 0) return false;
    return strcmp(name, GULLY_LAYER_NATURAL) != 0 && strcmp(name, GULLY_LAYER_EARTHWORKS) != 0;
}

static bool stage_companions(GullyExportJob *job) {
    const GullyLayer *layers = job->terrain->layers;
    int32_t others = 0;
    bool ok =
        stage_companion(job, GULLY_PICTURE_COLOUR) && stage_companion(job, GULLY_PICTURE_NORMAL);
    for (int32_t k = 1; ok && k < job->terrain->layer_count; k++) {
        if (!gully_is_companion_layer(layers[k].name)) continue;
        ok = stage_companion(job, layers[k].name);
        others++;
    }
    gully_note(job->notes, "beside %s, at the same size: %s and %s", job->path,
               gully_sibling(job->path, GULLY_PICTURE_COLOUR, ".png").text,
               gully_sibling(job->path, GULLY_PICTURE_NORMAL, ".png").text);
    if (others)
        gully_note(job->notes,
                   "%d more layers are named likewise; --layer NAME writes any one alone", others);
    return ok;
}

bool gully_export_for_engine(GullyExportJob *job) {
    const Engine *engine = &engines[job->settings.engine];
    if (!gully_export_fill_voids(job) ||
        !(engine->sides[0] ? fit_squares(job, engine) : fit_regions(job)))
        return false;
    job->output.width = 0;
    if (!gully_export_plan_tiles(job)) return false;
    if (!gully_is_height_layer(job->output.layer))
        return gully_export_layer(job, job->path, job->output, job->notes);
    return stage_heights(job) && stage_companions(job);
}
