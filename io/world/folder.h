/* A world's output folder, while it is being written. */
#ifndef IO_WORLD_FOLDER_H
#define IO_WORLD_FOLDER_H

#include "io/files.h"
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

typedef struct GullyWorldFolder {
    const GullyWorld *world;
    const GullyWorldOutput *output;
    const GullyRun *run;
    const char *path;
    GullyFiles files;
    cJSON *index;
    GullyPicture *atlas; /* may be NULL; it is packed alongside the layers */
    char scratch[2 * GULLY_PATH_SIZE];
} GullyWorldFolder;

/* The path of a file in the folder, until the next call. */
const char *gully_folder_path(GullyWorldFolder *folder, const char *name);
/* Adds {"file": name} to one of the index's lists, for the caller to fill further. */
cJSON *gully_folder_list(GullyWorldFolder *folder, const char *list, const char *name);

/* Fails if writing would replace an index that is not a world's, or a file that the settings name.
 */
bool gully_folder_check_earlier(GullyWorldFolder *folder, const GullyWorldSettings *settings,
                                GullyError *error);
/* Stages the removal of the files that the earlier index lists, and the new one does not. */
bool gully_folder_drop_earlier(GullyWorldFolder *folder, GullyError *error);

bool gully_world_stage_layers(GullyWorldFolder *folder, GullyError *error);
bool gully_world_stage_instances(GullyWorldFolder *folder, GullyError *error);
bool gully_world_stage_graphs(GullyWorldFolder *folder, GullyError *error);

static inline uint8_t gully_to_byte(float share) {
    return (uint8_t)(gully_smaller(gully_larger(share, 0), 1) * 255 + 0.5F);
}

#endif
