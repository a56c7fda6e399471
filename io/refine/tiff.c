/* The stored pieces are a TIFF's tiles already, so the file needs only its header. */
#include "io/raster/tiff.h"
#include "io/refine/state.h"
#include "io/terrain/write.h"

static bool plan(GullyRefineJob *job, GullyFiles *files, double *bytes, GullyError *error) {
    (void)job;
    *bytes = 0;
    return gully_files_check(files, error);
}

static bool stage(GullyRefineJob *job, GullyFiles *files, const GullyRun *run, GullyNotes *notes,
                  GullyError *error) {
    const GullyRefineRequest *request = &job->request;
    const GullyRefineWindow pixel = {
        .i = job->window.i, .j = job->window.j, .columns = 1, .rows = 1};
    GullyTerrain *corner = gully_refined_outline(&job->map, pixel, error);
    GullyRaster raster = gully_raster_blank();
    bool ok =
        corner && gully_terrain_describe(corner, request->path, &request->output, &raster, error);
    gully_terrain_destroy(corner);
    if (!ok) return false;
    const GullyLabel whole = gully_refined_label(&job->map, job->window);
    raster.label.columns = whole.columns;
    raster.label.rows = whole.rows;
    raster.label.border = whole.border;
    raster.label.place = whole.place;
    cJSON *label = gully_label_to_json(&raster.label);
    raster.label_text = cJSON_PrintUnformatted(label);
    cJSON_Delete(label);

    const GullyRasterOutput output = {files, request->path, &raster, &request->output, run, notes};
    const GullyTiffTiles tiles = {job->store.pieces, job->store.start, GULLY_PIECE_SIDE};
    ok = (raster.label_text || GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory")) &&
         gully_write_tiff_header(&output, &tiles, error) &&
         gully_files_adopt(files, request->path, job->store.pieces_path, error);
    cJSON_free(raster.label_text);
    return ok;
}

const GullyRefineStream gully_tiff_stream = {plan, stage};
