/* A grid of owned and empty parcels. Parcel (0, 0) has its south-west corner at the origin. */
#ifndef CORE_NOISE_PARCELS_H
#define CORE_NOISE_PARCELS_H

#include <gully/noise.h>

typedef struct Parcels {
    int32_t west, south, columns, rows; /* with the padding */
    double size;
    uint16_t highest;
    uint16_t distances[]; /* Chebyshev, to an owned parcel or the outside; south first */
} Parcels;

/* Checks the list of owned parcels. */
bool gully_parcels_check(const GullyNoiseSettings *settings, GullyError *error);
/* `map` may be NULL. Release with gully_free. */
Parcels *gully_parcels_create(const GullyNoiseSettings *settings, const GullyTerrain *map,
                              GullyError *error);
float gully_parcels_height(const Parcels *parcels, double x, double y);
bool gully_parcels_touch(const Parcels *parcels, double x, double y, double radius);

#endif
