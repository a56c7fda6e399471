/* Keeps the erosion and deposition layers, which add up over every erosion of a terrain. */
#ifndef KERNELS_RECORD_H
#define KERNELS_RECORD_H

#include <gully/kernel.h>

bool gully_is_recorded(const GullyTerrain *terrain);
/* Between these two the layers hold working values. The first sets job->loose. */
bool gully_record_start(GullyJob *job, const GullyProcessType *process, GullyError *error);
void gully_record_finish(const GullyJob *job, const GullyProcessType *process);

#endif
