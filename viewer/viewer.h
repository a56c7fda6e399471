/* What scenes and decorations see of the viewer. Everything here runs on the main thread. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "cli/cli.h"
#include "viewer/gfx/view.h"
#include "viewer/input.h"
#include "viewer/walker.h"
#include <cjson/cJSON.h>
#include <gully/recipe.h>
#include <string.h>

/* Compares settings with a copy of them that memcpy made, so that their padding agrees too. */
#define DIFFER(a, b) (memcmp((const char *)&(a), (const char *)&(b), sizeof(a)) != 0)

typedef struct Viewer {
    const char *path; /* the terrain file in use, or NULL */
    const char *data_folder;
    GullyRecipe *recipe; /* as the sliders have it; copy it for another thread */
    bool recipe_given;   /* it came from a file */
    const void *options; /* while a scene opens: its own, from declare_options */
    GullyRun run;
    Input input;
    Appearance appearance;
    View view;
    double script; /* from 0 to 1 over a scripted run; negative when a person is at the controls */

    /* The terrain on screen, or NULL. It changes between frames; clone it for another thread. */
    const GullyTerrain *terrain;
    uint64_t revision; /* grows when `terrain` is replaced, or comes to rest after erosion */

    struct App *app; /* private */
} Viewer;

/* Shows one line to the user for a while. An error also goes to standard error, and makes a
 * scripted run exit with status 1. */
void viewer_note(Viewer *viewer, const char *format, ...) GULLY_PRINTF(2, 3);
void viewer_report(Viewer *viewer, const GullyError *error);

/* For an error that a scene can survive: a scripted run writes its files before it fails. */
void viewer_warn(Viewer *viewer, const GullyError *error);
/* Adds a scene's own work, in seconds and counts, to this frame's row of --csv. */
void viewer_add_cost(Viewer *viewer, double simulate, double upload, int64_t tiles,
                     int64_t triangles);
/* Within a scene's draw: the depth of each of the camera's pixels so far, bottom row first. */
void viewer_read_depth(const Viewer *viewer, float *depths);

/* A way to look at things. viewer/scenes/NAME.c defines `const Scene scene_NAME`. */
typedef struct Scene {
    const char *name;     /* for --scene */
    int32_t place;        /* its tab, from 1, and its number key */
    const char *controls; /* "Drag: turn|Wheel: zoom", shown on screen */
    bool own_terrain;     /* it reads viewer->path itself, so the viewer need not */
    void *(*open)(Viewer *viewer, GullyError *error);
    void (*close)(void *state);
    /* Reads the input and sets viewer->view. Returns whether it needs another frame even without
     * input: the viewer sleeps when nothing moves. */
    bool (*update)(void *state, Viewer *viewer);
    /* The frame is cleared, the depth test and back-face culling are on, and the view is applied.
     */
    void (*draw)(void *state, Viewer *viewer);
    /* The rest may be NULL. */
    /* Fills a block of `options_size` bytes with defaults, and calls cli_options on its parts. */
    void (*declare_options)(Cli *cli, void *options);
    size_t options_size;
    void (*panel)(void *state, Viewer *viewer);   /* widgets, at the top of the side panel */
    void (*describe)(void *state, cJSON *object); /* adds to --state's JSON */
} Scene;

/* Something laid over the viewer's terrain in the orbit and walk scenes. viewer/decorations/NAME.c
 * defines `const Decoration decoration_NAME`. */
typedef struct Decoration {
    const char *name;  /* for --show */
    const char *title; /* of its checkbox and its part of the side panel */
    /* A GLSL file, or NULL. Its `void NAME_cover(inout Ground ground)` is called for pixels of land
     * alone, where fwidth and its like are undefined. So it takes any derivatives beforehand, in
     * `void NAME_derivatives(float height)`. Both may use field_at; see viewer/shaders/ground.glsl.
     */
    const char *cover;
    void *(*open)(Viewer *viewer, GullyError *error); /* when it is switched on */
    void (*close)(void *state);
    /* Each frame, once the view is set. Returns whether it is still working in the background; a
     * scripted run calls it until it is not. */
    bool (*update)(void *state, Viewer *viewer);
    /* The rest may be NULL. */
    double (*stature)(const Viewer *viewer); /* the walker's height that suits it */
    /* Sets the cover's uniforms, on texture units from FIRST_DECORATION_UNIT. Returns false while
     * the cover has nothing to show, and it is then left out. */
    bool (*bind)(void *state, Viewer *viewer, GLuint program);
    void (*draw)(void *state, Viewer *viewer, const Floor *floor); /* after the ground */
    void (*panel)(void *state, Viewer *viewer);
    void (*describe)(void *state, cJSON *object);
} Decoration;

#endif
