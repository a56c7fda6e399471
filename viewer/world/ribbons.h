/* Roads, canals and rivers, draped on the ground as strips that never thin below a pixel. */
#ifndef VIEWER_WORLD_RIBBONS_H
#define VIEWER_WORLD_RIBBONS_H

#include "viewer/viewer.h"
#include <gully/world.h>

/* Start from zeros. */
typedef struct Ribbons {
    GLuint program, array, buffer;
    GLsizei count;
    double z_scale; /* that they were draped for */
} Ribbons;

bool ribbons_draw(Ribbons *ribbons, const GullyWorld *world, const View *view, const Floor *floor,
                  GullyError *error);
void ribbons_release(Ribbons *ribbons);

#endif
