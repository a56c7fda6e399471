/* Values by vertex on the GPU, for any surface. The ground's shader reads one with field_at. */
#ifndef VIEWER_GFX_FIELD_H
#define VIEWER_GFX_FIELD_H

#include "viewer/gfx/program.h"
#include "viewer/sim/tiles.h"

enum { FIELD_CHANNELS = 4 };

typedef struct Field Field;

/* `format` is the texture's: GL_R32F, GL_RGBA16F or GL_RGBA8 (values from 0 to 1), say. The surface
 * must outlive the field. Every tile starts out stale. */
Field *field_create(const GullySurface *surface, GLenum format, GullyError *error);
/* For heights. On a mesh it also holds their gradient, which a shader finds for itself on charts.
 */
Field *field_create_relief(const GullySurface *surface, GullyError *error);
void field_destroy(Field *field);

/* Marks as stale the tiles whose flag is set, and those made from them; NULL marks all. */
void field_touch(Field *field, const uint8_t *changed_tiles);
/* Sends stale tiles from `count` layers, one a channel, but no more than a frame has time for.
 * Returns whether all are now fresh. */
bool field_upload(Field *field, const float *const *layers, int32_t count);
/* For a `uniform sampler2DArray`. */
void field_bind(const Field *field, GLuint program, const char *name, int32_t unit);

/* Texels before a chart's first vertex, each way. */
int32_t field_margin(const GullySurface *surface);

/* What the field has sent since it was last asked. */
typedef struct UploadStats {
    int32_t tiles;
    double prepare, upload; /* seconds spent packing tiles, and in OpenGL */
} UploadStats;

void field_take_uploads(Field *field, UploadStats *sum);

#endif
