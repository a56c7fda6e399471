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

static const GullyField window_fields[] = {
    GULLY_FIELD(Options, scene, "scene", NAME, "orbit, walk, system or descent"),
    GULLY_FIELD(Options, erode, "erode", BOOL,
                "run the recipe's process on each terrain that is made or read"),
    GULLY_FIELD(Options, drops, "drops", NAME,
                "start the rain: this many live drops, or 'full' speed"),
    GULLY_FIELD(Options, show, "show", NAME, "'world' adds biomes, roads, grass and trees"),
    GULLY_RANGE(Options, size, "window", PAIR, 64, 16384,
                "the window's width and height, in pixels at 100% scale"),
    GULLY_FIELD(Options, controls, "controls", BOOL, "show the panel, the graph and the keys"),
};
const GullySchema window_schema = {"window", window_fields, GULLY_COUNT(window_fields)};

static const GullyField viewpoint_fields[] = {
    GULLY_RANGE(Options, look_at, "look-at", PAIR, -1e9, 1e9,
                "latitude and longitude; on a plane, metres east and north"),
    GULLY_RANGE(Options, heading, "heading", REAL, -360, 360, "degrees clockwise from north"),
    GULLY_RANGE(Options, tilt, "tilt", REAL, 0, 85, "degrees from straight down"),
    GULLY_RANGE(Options, distance, "distance", REAL, 1e-6, 20,
                "from the ground, in radii or a plane's sides"),
    GULLY_RANGE(Options, stature, "stature", REAL, 0.01, 1e6, "the walker's height, in metres"),
};
const GullySchema viewpoint_schema = {"viewpoint", viewpoint_fields, GULLY_COUNT(viewpoint_fields)};

static const GullyField script_fields[] = {
    GULLY_RANGE(Options, frames, "frames", INT, 0, 1e6,
                "play the scene over this many frames, then exit"),
    GULLY_FIELD(Options, screenshot, "screenshot", PATH,
                "save the last frame as PNG; one frame by default"),
    GULLY_FIELD(Options, csv, "csv", PATH, "write each frame's times"),
    GULLY_FIELD(Options, free_run, "free-run", BOOL, "scripted frames do not wait for the rain"),
    GULLY_FIELD(Options, state, "state", PATH, "keep the viewer's state in this file, as JSON"),
};
const GullySchema script_schema = {"script", script_fields, GULLY_COUNT(script_fields)};

Overlays overlays_defaults(void) { return (Overlays){.split_at = 0.5}; }

static const GullyField overlay_fields[] = {
    GULLY_FIELD(Overlays, rivers, "rivers", BOOL,
                "rivers and lakes; running a process turns them on (L)"),
    GULLY_FIELD(Overlays, wireframe, "wireframe", BOOL, "the triangles as drawn (F)"),
    GULLY_FIELD(Overlays, borders, "borders", BOOL,
                "charts in orange, and uploaded tiles in white (G)"),
    GULLY_FIELD(Overlays, change, "change", BOOL, "colour by the change in height (C)"),
    GULLY_FIELD(Overlays, split, "split", BOOL, "before on the left, and after on the right (B)"),
    GULLY_RANGE(Overlays, split_at, "split-at", REAL, 0, 1, "where the two meet"),
    GULLY_FIELD(Overlays, layer, "layer", NAME, "colour by this layer"),
};
const GullySchema overlay_schema = {"overlays", overlay_fields, GULLY_COUNT(overlay_fields)};
