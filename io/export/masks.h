/* Masks as an export makes them. */
#ifndef IO_EXPORT_MASKS_H
#define IO_EXPORT_MASKS_H

#include <gully/export.h>

/* gully_mask, at the latitudes of the terrain's file, and with the palette's snow line unless the
 * settings give a height. */
bool gully_export_mask(const GullyTerrain *terrain, const char *name, const GullyExport *settings,
                       float *values, const GullyRun *run, GullyError *error);
/* The masks' settings, with the terrain's latitudes and the palette's snow line. */
GullyMaskSettings gully_export_snow_settings(const GullyTerrain *terrain,
                                             const GullyExport *settings);

#endif
