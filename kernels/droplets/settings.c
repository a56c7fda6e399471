#include <gully/rule.h>

GullyDropletSettings gully_droplet_defaults(void) {
    return (GullyDropletSettings){.rule = "beyer",
                                  .seed = 1,
                                  .rain = 1,
                                  .lifetime = 30,
                                  .brush = 3,
                                  .gravity = 4,
                                  .inertia = 0.05,
                                  .capacity = 4,
                                  .min_capacity = 1e-4,
                                  .erosion = 0.3,
                                  .deposition = 0.3,
                                  .evaporation = 0.01,
                                  .friction = 0.2,
                                  .bite = 0.01,
                                  .load_cap = 0.005};
}

#define FIELD(name, type, member, low, high, help)                                                 \
    { name, GULLY_FIELD_##type, offsetof(GullyDropletSettings, member), low, high, help, NULL }

static const GullyField fields[] = {
    FIELD("rule", NAME, rule, 0, 0, "the physics: beyer, none, dropoff or dropoff-cap"),
    FIELD("kernel", NAME, kernel, 0, 0,
          "naive, mesh, scalar, simd, openmp or simd-openmp (the default on charts)"),
    FIELD("seed", SEED, seed, 0, 0, "where the rain falls"),
    FIELD("rain", REAL, rain, 0, 1000, "droplets per vertex"),
    FIELD("droplets", INT, droplets, 0, INT32_MAX, "droplets in all; 0 goes by the rain"),
    FIELD("lifetime", INT, lifetime, 1, 4096, "steps that a droplet lasts"),
    FIELD("brush", REAL, brush, 1, 16, "radius of beyer's cuts, in cells"),
    FIELD("relief", REAL, relief, 0, 1e10, "the unit of height, in metres; 0 measures the land"),
    FIELD("settle", BOOL, settle, 0, 0, "a droplet that dries up on land leaves its load there"),
    FIELD("keep-coast", BOOL, keep_coast, 0, 0, "nothing changes between land and sea"),
    FIELD("gravity", REAL, gravity, 0, 100, "how fast droplets gain speed downhill"),
    FIELD("inertia", REAL, inertia, 0, 0.99, "beyer: how much a droplet keeps its heading"),
    FIELD("capacity", REAL, capacity, 0, 64, "beyer: load carried per unit of descent and speed"),
    FIELD("min-capacity", REAL, min_capacity, 0, 0.1, "beyer: load carried on flat ground"),
    FIELD("erosion", REAL, erosion, 0, 1, "beyer: share of spare capacity cut per step"),
    FIELD("deposition", REAL, deposition, 0, 1, "beyer: share of excess load dropped per step"),
    FIELD("evaporation", REAL, evaporation, 0, 0.99, "beyer: share of water lost per step"),
    FIELD("friction", REAL, friction, 0, 1, "none, dropoff: share of speed lost per step"),
    FIELD("bite", REAL, bite, 0, 1, "none, dropoff: the deepest bite, as a share of the relief"),
    FIELD("load-cap", REAL, load_cap, 0, 1, "dropoff-cap: a full load, as a share of the relief"),
    FIELD("tile", INT, tile, 0, 1 << 14, "cells along a tile; 0 chooses"),
    FIELD("packet", INT, packet, 0, GULLY_PACKET_LANES, "droplets in lock-step; 0 chooses"),
};

const GullySchema gully_droplet_schema = {"droplets", fields, GULLY_COUNT(fields)};
