/* Draws a chunk cache's patches. The GPU holds textures of their samples, and no vertices. */
#ifndef VIEWER_DESCENT_GROUND_H
#define VIEWER_DESCENT_GROUND_H

#include "viewer/descent/globe.h"

typedef struct ChunkGround ChunkGround;

typedef struct ChunkStyle {
    int32_t stride; /* cells from one vertex to the next: 1, 2, 4 or 8 */
    bool show_chunks;
    const Globe *globe;
    /* Draws what stands on the ground, once for each slice of the view's depth. */
    void (*draw_over)(void *user, const View *slice);
    void *user;
} ChunkStyle;

/* The most slots that one texture can hold. */
int32_t chunk_ground_capacity(void);
ChunkGround *chunk_ground_create(const GullyLod *lod, GullyError *error);
void chunk_ground_destroy(ChunkGround *ground);

/* Call it for every frame of the cache, drawn or not. */
void chunk_ground_upload(const ChunkGround *ground, const GullyLodFrame *frame);
void chunk_ground_cast_shadows(ChunkGround *ground, const GullyLodFrame *frame, const View *view);
/* Draws the patches of view 0, and returns how many. */
int32_t chunk_ground_draw(ChunkGround *ground, const GullyLodFrame *frame, const View *view,
                          ChunkStyle style);
/* The furthest, in metres, that the shader puts a vertex from its true place, over the patches
 * within a kilometre of the eye. NaN if there are none. It waits for the GPU. */
double chunk_ground_error(ChunkGround *ground, const GullyLodFrame *frame, const View *view);

#endif
