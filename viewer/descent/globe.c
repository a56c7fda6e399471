#include "viewer/descent/globe.h"
#include "cli/input.h"
#include "cli/recipe.h"
#include "io/path.h"
#include "viewer/app.h"
#include <gully/pyramid.h>

static bool open_base(Globe *globe, Viewer *viewer, GullySource **base, GullyError *error) {
    App *app = viewer->app;
    *base = NULL;
    if (viewer->path && gully_has_extension(viewer->path, GULLY_PYRAMID_EXTENSION) &&
        app->planet.engine.ledger.eroded == 0) {
        *base = gully_pyramid_open(viewer->path, error);
        return *base != NULL;
    }
    if (!viewer->terrain && !viewer->path) {
        if (viewer->recipe_given || DIFFER(*viewer->recipe, app->planet.saved_recipe)) return true;
        viewer->recipe_given = cli_load_recipe(app->cli, "true-scale", viewer->recipe, error);
        planet_note_recipe_saved(&app->planet);
        return viewer->recipe_given;
    }
    globe->terrain = viewer->terrain ? gully_terrain_clone(viewer->terrain, error)
                                     : cli_read(app->cli, viewer->path,
                                                &app->planet.engine.config.import, error);
    if (globe->terrain)
        *base = gully_source_terrain(globe->terrain, globe->terrain->heights, error);
    return *base != NULL;
}

/* The six roots stand for the planet, as a small cube terrain. */
static bool sample_roots(Globe *globe, GullyChunkReader *reader, GullyTerrain *cube,
                         GullyError *error) {
    globe->lowest = INFINITY;
    globe->highest = cube->sea_level = globe->source->sea_level;
    for (uint32_t vertex = 0; vertex < cube->surface->vertex_count; vertex++) {
        const GullyChartPoint point = gully_chart_point(cube->surface, vertex);
        const GullyChunkData *data = gully_chunk_read(reader, gully_chunk_root(point.chart), error);
        if (!data) return false;
        cube->heights[vertex] = gully_chunk_height(data, point.i, point.j);
        globe->lowest = fmin(globe->lowest, fmax((double)data->low, cube->sea_level));
        globe->highest = fmax(globe->highest, (double)data->high);
    }
    globe->tinting = gully_tinting(cube);
    /* So coarse a sample misses the peaks, and the shader steepens distant slopes by itself. */
    globe->tinting.relief = fmax(globe->tinting.relief, globe->path.summit - globe->tinting.shore);
    globe->tinting.exaggeration = 1;
    globe->snow = gully_snow_line(cube, NULL, NULL);
    globe->snow.gain = 1;
    return true;
}

bool globe_open(Globe *globe, Viewer *viewer, const GullyDescentSettings *settings,
                GullyError *error) {
    GullySource *base;
    if (!open_base(globe, viewer, &base, error)) return false;
    const GullyRecipe *recipe = viewer->recipe_given || !viewer->path ? viewer->recipe : NULL;
    globe->source = gully_descent_source(base, recipe, settings, &viewer->run, error);
    if (!globe->source || !gully_descent_plan(globe->source, settings, &globe->path, error))
        return false;

    GullyChunkReader *reader = gully_chunk_reader_create(globe->source, GULLY_FACES, error);
    GullyTerrain *cube = gully_terrain_create(
        gully_surface_create(GULLY_CUBE, GULLY_CHUNK_BITS, globe->source->radius, error), error);
    const bool ok = reader && cube && sample_roots(globe, reader, cube, error);
    gully_terrain_destroy(cube);
    gully_chunk_reader_destroy(reader);
    return ok;
}

void globe_close(Globe *globe) {
    gully_source_destroy(globe->source);
    gully_terrain_destroy(globe->terrain);
}
