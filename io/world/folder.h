/* A world's output folder, while it is being written. */
#ifndef IO_WORLD_FOLDER_H
#define IO_WORLD_FOLDER_H

#include "io/world/stage.h"
#include "world/blend.h"
#include "world/blocks.h"
#include "world/geometry.h"
#include <cjson/cJSON.h>
#include <gully/world.h>
#include <gully/world_io.h>

#define GULLY_ATLAS_FILE "atlas.png"
#define GULLY_INDEX_FILE "index.json"
#define GULLY_INDEX_FORMAT "gully-world"
#define GULLY_LAYERS_FOLDER "layers"

enum { GULLY_MIXTURE_CHANNELS = 4 }; /* the layers of a family that share a picture */

typedef struct GullyWorldFolder {
    const GullyWorld *world;
    const GullyWorldOutput *output;
    const GullyRun *run;
    const char *path;
    GullyFiles *files;
    cJSON *index;
    GullyPicture *atlas; /* may be NULL; it is packed alongside the layers */
    char scratch[2 * GULLY_PATH_SIZE];
} GullyWorldFolder;

/* The path of a file in the folder, until the next call. */
const char *gully_folder_path(GullyWorldFolder *folder, const char *name);
/* Adds {"file": name} to one of the index's lists, for the caller to fill further. */
cJSON *gully_folder_list(GullyWorldFolder *folder, const char *list, const char *name);

/* The part of gully_world_plan that concerns names. */
bool gully_world_claim(GullyFiles *files, const char *path, const GullyWorldPlan *plan,
                       GullyError *error);
/* The view of the layers' pictures; a `width` of 0 keeps the detail. */
GullyView gully_world_view(const GullySurface *surface, int32_t width);

bool gully_world_stage_layers(GullyWorldFolder *folder, GullyError *error);
bool gully_world_stage_instances(GullyWorldFolder *folder, GullyError *error);
bool gully_world_stage_graphs(GullyWorldFolder *folder, GullyError *error);

static inline uint8_t gully_to_byte(float share) {
    return (uint8_t)(gully_minf(gully_maxf(share, 0), 1) * 255 + 0.5F);
}

#endif
