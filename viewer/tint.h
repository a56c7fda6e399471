/* Chooses the colours and range for the change in height, or for a layer, and draws the legend. */
#ifndef VIEWER_TINT_H
#define VIEWER_TINT_H

#include "viewer/gfx/renderer.h"
#include "viewer/options.h"

/* Also asks the model for the field that it needs. Fails if there is no such layer. */
bool tint_choose(Tint *tint, Model *model, const Overlays *overlays, GullyError *error);
/* Whether the chosen layer is one that snapshots with waters have. */
bool tint_needs_waters(const Overlays *overlays);
/* Widgets. */
void tint_legend(const Tint *tint, const Overlays *overlays);

#endif
