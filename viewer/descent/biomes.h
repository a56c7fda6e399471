/* The descent's biomes: a world on a coarse copy of the planet gives the ground its colours, and
 * says what grows where. The fine ground decides whether a plant can stand. */
#ifndef VIEWER_DESCENT_BIOMES_H
#define VIEWER_DESCENT_BIOMES_H

#include "viewer/world/flora.h"

enum { BIOME_MAPS = 2 };

typedef struct Biomes {
    GullyTerrain *terrain;
    GullyWorld *world;
    GullyScatter *scatter;
    uint8_t *maps; /* RGBA: the ground's colour, then the crowns' colour and share */
    GLuint textures[BIOME_MAPS];
    Flora *flora; /* NULL until they are sent */
} Biomes;

/* Takes over the terrain. Needs no OpenGL, so it may run on any thread. */
bool biomes_build(Biomes *biomes, GullyTerrain *terrain, const GullyWorldSettings *settings,
                  const char *data_folder, const GullyRun *run, GullyError *error);
bool biomes_send(Biomes *biomes, GullyError *error);
/* Sets descent_ground.glsl's uniforms. Nothing grows above `tree_line`, in metres. */
void biomes_bind(const Biomes *biomes, GLuint program, double tree_line);
void biomes_release(Biomes *biomes);

#endif
