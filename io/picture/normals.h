/* Normal maps for a coarse mesh. */
#ifndef IO_PICTURE_NORMALS_H
#define IO_PICTURE_NORMALS_H

#include <gully/picture.h>

/* A mesh over the same ground as a terrain, and the unit normals of its vertices. */
typedef struct GullyBase {
    const GullySurface *surface;
    const GullyVec3 *normals;
} GullyBase;

/* The tangent-space map that makes the base shade as the terrain does. */
GullyPicture *gully_bake_normals(const GullyTerrain *terrain, const GullyView *view,
                                 const GullyBase *base, const GullyRun *run, GullyError *error);

#endif
