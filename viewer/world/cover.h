/* A world's colours and splat weights on the GPU, for world_cover.glsl. */
#ifndef VIEWER_WORLD_COVER_H
#define VIEWER_WORLD_COVER_H

#include "viewer/gfx/field.h"
#include <gully/world.h>

typedef enum CoverMode { COVER_NATURAL, COVER_BIOMES, COVER_SPLAT } CoverMode;

enum { COVER_FIELDS = 5 };

typedef struct Cover {
    Field *fields[COVER_FIELDS];
    const float *layers[COVER_FIELDS][FIELD_CHANNELS];
    float *derived; /* those of the layers that the world has not; freed once they are sent */
    bool sent;
} Cover;

/* Needs no OpenGL, so it may run on any thread. The world must outlive the cover. */
bool cover_prepare(Cover *cover, const GullyWorld *world, GullyError *error);
/* Sends what a frame has time for, until `sent`. */
bool cover_send(Cover *cover, const GullySurface *surface, GullyError *error);
void cover_bind(const Cover *cover, GLuint program);
void cover_release(Cover *cover);

#endif
