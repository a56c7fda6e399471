/* Measures that tell real terrain from noise, and show the faults of a grid. Only land counts. A
 * measure is NaN where the terrain has too little land to tell. */
#ifndef GULLY_QUALITY_H
#define GULLY_QUALITY_H

#include <gully/hydrology.h>

GULLY_BEGIN_C

typedef struct GullyQuality {
    double depressions;    /* the share of the area that lies in closed depressions */
    double concavity;      /* minus the log-log slope of slope against drained area */
    double skewness;       /* of the curvature; trenches raise it, and creased ridges lower it */
    double hack;           /* the log-log slope of the longest upstream path against drained area */
    double spikes;         /* the share of vertices that stand far above or below all neighbours */
    double direction_bias; /* 0 if slopes face every way alike, 1 if only along the grid */
    double seam_slope;     /* mean slope on chart edges over that beside them; NaN without seams */
    double seam_drainage;  /* likewise for the density of channels */
    double seam_contrast;  /* likewise for the size of the curvature: 1 if no seam shows */
} GullyQuality;

/* Names each member, as a real with a line of help, for printing and for CSV columns. */
extern const GullySchema gully_quality_schema;

/* NULL settings mean the defaults. */
bool gully_quality(const GullyTerrain *terrain, const GullyHydrologySettings *settings,
                   const GullyRun *run, GullyQuality *quality, GullyError *error);

GULLY_END_C
#endif
