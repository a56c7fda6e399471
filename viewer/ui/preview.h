/* A live picture of one named noise. */
#ifndef VIEWER_UI_PREVIEW_H
#define VIEWER_UI_PREVIEW_H

#include "viewer/viewer.h"

typedef struct Preview Preview;

Preview *preview_create(GullyError *error);
void preview_destroy(Preview *preview);

/* Shows the latest picture as a widget, and has another made if the recipe has changed. */
void preview_show(Preview *preview, const Viewer *viewer, const char *noise,
                  GullyPreviewColours colours);
/* Takes in a picture that is ready; returns whether there is more to show. */
bool preview_busy(Preview *preview);

#endif
