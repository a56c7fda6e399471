/* Gives a model its texture coordinates and tangents. */
#ifndef IO_EXPORT_UNWRAP_H
#define IO_EXPORT_UNWRAP_H

#include "io/export/model.h"

/* One vertex of a model, in Gully's axes. */
typedef struct GullyModelVertex {
    GullyVec3 position, normal;
    double u, v;
    uint8_t colour[3];
} GullyModelVertex;

/* Fills the model's arrays with the triangles and the corners that they use. On a planet, corners
 * are repeated along the date line and at the poles, so that no triangle spans the texture; a
 * triangle that holds a pole is split there. */
bool gully_model_build(GullyModel *model, const GullyModelVertex *corners, uint32_t corner_count,
                       const uint32_t *indices, uint32_t triangle_count, GullyError *error);
/* Releases all that the model points to, apart from its name. */
void gully_model_release(GullyModel *model);

#endif
