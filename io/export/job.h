/* One export in progress, and the steps that its files share. */
#ifndef IO_EXPORT_JOB_H
#define IO_EXPORT_JOB_H

#include "io/export/stage.h"
#include "io/input.h"
#include <gully/export.h>
#include <string.h>

enum { GULLY_EXPORT_PATH_SIZE = 4096 };

/* A job runs twice. The first time it only plans: its terrain is an outline, a surface without
 * layers, and in place of writing files it claims their names and counts their memory. */
typedef struct GullyExportJob {
    const char *given;                 /* the caller's path */
    char path[GULLY_EXPORT_PATH_SIZE]; /* the same, with an extension */
    GullyOutput output;
    GullyExport settings;
    GullyTinting tinting;           /* of the whole terrain, so that its pieces agree */
    const GullyTerrain *source;     /* the caller's, with only the layers that are needed */
    const GullyTerrain *terrain;    /* as the steps so far have left it */
    GullyTerrain *owned;            /* the same, once a step has made a new one */
    float *masks[GULLY_MASK_COUNT]; /* those that the job has made, for the source */
    const GullyExportPart *part;    /* NULL unless the source is one tile of the map */
    bool planning;
    double mask_bytes;              /* planned */
    double owned_bytes, peak_bytes; /* planned: of that terrain, and the most at any time */
    GullyFiles *files;
    const GullyRun *run;
    GullyNotes *notes;
    GullyError *error;
} GullyExportJob;

/* Plans for a step that takes this much while it runs. */
static inline void gully_export_count_memory(GullyExportJob *job, double bytes) {
    job->peak_bytes = fmax(job->peak_bytes, job->mask_bytes + job->owned_bytes + bytes);
}

/* The plane that is cut into tiles. */
static inline const GullySurface *gully_export_plane(const GullyExportJob *job) {
    return job->part ? job->part->whole : job->terrain->surface;
}

/* What the ranges of a terrain's layers are taken from. */
static inline const GullyTerrain *gully_export_extremes(const GullyExportJob *job,
                                                        const GullyTerrain *terrain) {
    return job->part ? job->part->extremes : terrain;
}

/* ---- names.c ---- */

typedef struct GullyPath {
    char text[GULLY_EXPORT_PATH_SIZE + 2 * GULLY_NAME_SIZE];
} GullyPath;

/* `path` with "_suffix" before its extension, and another extension. Either may be NULL. */
GullyPath gully_sibling(const char *path, const char *suffix, const char *extension);
GullyPath gully_tile_path(const char *path, int32_t x, int32_t y);

typedef struct GullyObjParts {
    GullyPath material, colour, normal;
} GullyObjParts;

GullyObjParts gully_obj_parts(const char *path);
/* Claims a file and those that go with it; `stem_sidecar` is as for gully_claim_raster. */
bool gully_export_claim(GullyExportJob *job, const char *path, const char *stem_sidecar);
/* Vouches for the tiles that Gully made of `path`, with whatever goes with them. */
GullyFileSearch gully_vouch_for_tiles;

/* ---- masks.c ---- */

/* Adds the masks of `terrain` that the job writes or paints with to `slim`, a shallow copy. */
bool gully_export_add_masks(GullyExportJob *job, const GullyTerrain *terrain, GullyTerrain *slim);

/* ---- reshape.c: each replaces job->terrain ---- */

/* A sphere or a mesh as a plane, with a width of 0 for its own detail. */
bool gully_export_flatten(GullyExportJob *job, int32_t width);
bool gully_export_crop(GullyExportJob *job);
/* A plane with the same extent, or period. */
bool gully_export_resize(GullyExportJob *job, int32_t columns, int32_t rows);
bool gully_export_extend(GullyExportJob *job, int32_t columns, int32_t rows);
bool gully_export_set_cells(GullyExportJob *job, double cell_x, double cell_y);
bool gully_export_fill_voids(GullyExportJob *job);

bool gully_parse_crop(const char *text, GullyWindow *window, GullyError *error);
/* A crop that keeps its place on the map. */
GullyTerrain *gully_export_cut(const GullyTerrain *terrain, GullyWindow window, GullyError *error);

/* ---- pieces.c ---- */

/* The view that job->output asks for. */
GullyView gully_export_view(const GullyExportJob *job);
/* `name` is one of the picture layers. */
GullyPicture *gully_export_picture(const GullyExportJob *job, const GullyTerrain *terrain,
                                   const char *name, const GullyView *view);
/* What that takes for each pixel, at its peak. */
double gully_export_picture_bytes(const GullyExportJob *job);

/* Gives `output` the range of its layer over the whole terrain, unless it has one. */
void gully_share_range(const GullyTerrain *terrain, GullyOutput *output);
/* The world's own colours in place of the palette's: three layers, or false. */
bool gully_find_pigments(const GullyTerrain *terrain, const float *pigments[3]);

/* A layer or a picture: as one file, as a cube's faces, or as tiles. */
bool gully_export_layer(GullyExportJob *job, const char *path, GullyOutput output,
                        GullyNotes *notes);

typedef struct GullyExportTiles {
    int32_t across, down, step;
} GullyExportTiles;

/* One tile of everything if the settings ask for none. */
GullyExportTiles gully_tile_grid(const GullySurface *plane, const GullyExport *settings);
static inline GullyExportTiles gully_export_tiles(const GullyExportJob *job) {
    return gully_tile_grid(gully_export_plane(job), &job->settings);
}
/* Refuses too many, and notes how they lie. */
bool gully_export_plan_tiles(GullyExportJob *job);
GullyWindow gully_tile_window(const GullyExportJob *job, int32_t x, int32_t y);
/* Claims the file, or each of its tiles. */
bool gully_export_claim_tiles(GullyExportJob *job, const char *path, const char *stem_sidecar);

/* ---- engines.c and meshes.c ---- */

/* What a path without an extension gets. */
const char *gully_engine_extension(GullyEngine engine, const char *layer);
bool gully_engine_check(const char *path, const GullyOutput *output, const GullyExport *settings,
                        GullyError *error);
/* Whether it goes beside the heights: a world's workings do not. */
bool gully_is_companion_layer(const char *name);
bool gully_export_for_engine(GullyExportJob *job);

bool gully_is_mesh_path(const char *path);
bool gully_export_meshes(GullyExportJob *job);

static inline bool gully_is_height_layer(const char *name) {
    return name[0] == '\0' || strcmp(name, GULLY_LAYER_HEIGHT) == 0;
}

#endif
