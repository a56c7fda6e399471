/* The command line's settings, beside those of the recipe and the input. */
#ifndef VIEWER_OPTIONS_H
#define VIEWER_OPTIONS_H

#include <gully/settings.h>

typedef struct Options {
    char scene[GULLY_NAME_SIZE];
    char drops[GULLY_NAME_SIZE]; /* a number, "full", or empty for no rain */
    char show[GULLY_NAME_SIZE];
    bool erode;
    double size[2];
    bool controls;

    /* NaN leaves these to the scene. */
    double look_at[2], heading, tilt, distance, stature;

    int32_t frames; /* 0 unless the run is scripted */
    bool free_run;
    char screenshot[GULLY_PATH_SIZE], csv[GULLY_PATH_SIZE], state[GULLY_PATH_SIZE];
} Options;

Options options_defaults(void);
extern const GullySchema window_schema, viewpoint_schema, script_schema;

typedef struct Overlays {
    bool rivers, wireframe, borders, change, split;
    double split_at; /* a share of the free width */
    char layer[GULLY_NAME_SIZE];
} Overlays;

Overlays overlays_defaults(void);
extern const GullySchema overlay_schema;

#endif
