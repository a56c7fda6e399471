/* Checks settings before a job starts. */
#ifndef KERNELS_SETTINGS_H
#define KERNELS_SETTINGS_H

#include <gully/settings.h>

/* gully_schema_check, which also refuses a NaN wherever the default is a number. A NULL schema
 * passes. */
bool gully_settings_complete(const GullySchema *schema, const void *settings, const void *defaults,
                             GullyError *error);

#endif
