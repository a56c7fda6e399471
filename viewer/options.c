#include "viewer/options.h"
#include <math.h>

Options options_defaults(void) {
    const double unset = (double)NAN;
    return (Options){.scene = "orbit",
                     .size = {1280, 720},
                     .controls = true,
                     .look_at = {unset, unset},
                     .heading = unset,
                     .tilt = unset,
                     .distance = unset,
                     .stature = unset};
}

#define OPTION(name, type, member, low, high, help)                                                \
    { name, GULLY_FIELD_##type, offsetof(Options, member), low, high, help, NULL }

static const GullyField window_fields[] = {
    OPTION("scene", NAME, scene, 0, 0, "orbit, walk, system or descent"),
    OPTION("erode", BOOL, erode, 0, 0,
           "run the recipe's process on each terrain that is made or read"),
    OPTION("drops", NAME, drops, 0, 0, "start the rain: this many live drops, or 'full' speed"),
    OPTION("show", NAME, show, 0, 0, "'world' adds biomes, roads, grass and trees"),
    OPTION("window", PAIR, size, 64, 16384, "the window's width and height, in pixels"),
    OPTION("controls", BOOL, controls, 0, 0, "show the panel, the graph and the keys"),
};
const GullySchema window_schema = {"window", window_fields, GULLY_COUNT(window_fields)};

static const GullyField viewpoint_fields[] = {
    OPTION("look-at", PAIR, look_at, -1e9, 1e9,
           "latitude and longitude; on a plane, metres east and north"),
    OPTION("heading", REAL, heading, -360, 360, "degrees clockwise from north"),
    OPTION("tilt", REAL, tilt, 0, 85, "degrees from straight down"),
    OPTION("distance", REAL, distance, 1e-6, 20, "from the ground, in radii or a plane's sides"),
    OPTION("stature", REAL, stature, 0.01, 1e6, "the walker's height, in metres"),
};
const GullySchema viewpoint_schema = {"viewpoint", viewpoint_fields, GULLY_COUNT(viewpoint_fields)};

static const GullyField script_fields[] = {
    OPTION("frames", INT, frames, 0, 1e6, "play the scene over this many frames, then exit"),
    OPTION("screenshot", PATH, screenshot, 0, 0,
           "save the last frame as PNG; one frame by default"),
    OPTION("csv", PATH, csv, 0, 0, "write each frame's times"),
    OPTION("free-run", BOOL, free_run, 0, 0, "scripted frames do not wait for the rain"),
    OPTION("state", PATH, state, 0, 0, "keep the viewer's state in this file, as JSON"),
};
const GullySchema script_schema = {"script", script_fields, GULLY_COUNT(script_fields)};

Overlays overlays_defaults(void) { return (Overlays){.split_at = 0.5}; }

#define OVERLAY(name, type, member, high, help)                                                    \
    { name, GULLY_FIELD_##type, offsetof(Overlays, member), 0, high, help, NULL }

static const GullyField overlay_fields[] = {
    OVERLAY("rivers", BOOL, rivers, 0, "rivers and lakes; running a process turns them on (L)"),
    OVERLAY("wireframe", BOOL, wireframe, 0, "the triangles as drawn (F)"),
    OVERLAY("borders", BOOL, borders, 0, "charts in orange, and uploaded tiles in white (G)"),
    OVERLAY("change", BOOL, change, 0, "colour by the change in height (C)"),
    OVERLAY("split", BOOL, split, 0, "before on the left, and after on the right (B)"),
    OVERLAY("split-at", REAL, split_at, 1, "where the two meet"),
    OVERLAY("layer", NAME, layer, 0, "colour by this layer"),
};
const GullySchema overlay_schema = {"overlays", overlay_fields, GULLY_COUNT(overlay_fields)};
