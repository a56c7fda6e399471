/* One droplet of a packet, on its own. */
#ifndef KERNELS_DROPLETS_SHARED_DROPLET_H
#define KERNELS_DROPLETS_SHARED_DROPLET_H

#include "kernels/droplets/shared/metric.h"

/* What a droplet takes with it from one packet to another. */
typedef struct GullyDroplet {
    GullyVec2 heading;
    float speed, water, load;
    int32_t chance, age;
} GullyDroplet;

static inline GullyDroplet gully_new_droplet(int32_t chance) {
    return (GullyDroplet){.speed = 1, .water = 1, .chance = chance};
}

static inline GullyDroplet gully_packet_get(const GullyPacket *p, int32_t lane) {
    return (GullyDroplet){{p->heading_x[lane], p->heading_y[lane]},
                          p->speed[lane],
                          p->water[lane],
                          p->load[lane],
                          p->chance[lane],
                          p->age[lane]};
}

static inline void gully_packet_set(GullyPacket *p, int32_t lane, GullyDroplet droplet) {
    p->heading_x[lane] = droplet.heading.x;
    p->heading_y[lane] = droplet.heading.y;
    p->speed[lane] = droplet.speed;
    p->water[lane] = droplet.water;
    p->load[lane] = droplet.load;
    p->chance[lane] = droplet.chance;
    p->age[lane] = droplet.age;
}

/* Droplets in lock-step do not see each other's deposits, so they must be spread thinly. */
static inline int32_t gully_lock_step_limit(int64_t cells) {
    const int64_t cells_per_droplet = 64;
    return cells < cells_per_droplet ? 1 : (int32_t)(cells / cells_per_droplet);
}

#endif
