/* A rule is the physics of a droplet, written once over gully/lanes.h and run by any kernel. */
#ifndef GULLY_RULE_H
#define GULLY_RULE_H

#include <gully/droplets.h>
#include <stdalign.h>

GULLY_BEGIN_C

enum { GULLY_PACKET_LANES = 64 };

/* Droplets in lock-step. Vectors are in a right-angled frame along the ground, in cells. Heights
 * are metres, and volumes are metres over a mean cell. */
typedef struct GullyPacket {
    /* The kernel says what each droplet has found where its last move led. */
    alignas(64) float rise[GULLY_PACKET_LANES]; /* height gained by that move; 0 at age 0 */
    float height[GULLY_PACKET_LANES];           /* above the lowest land */
    float slope_x[GULLY_PACKET_LANES], slope_y[GULLY_PACKET_LANES]; /* rise per cell */
    float softness[GULLY_PACKET_LANES];                             /* scales cuts, 0 to 1 */
    int32_t age[GULLY_PACKET_LANES];                                /* moves made so far */
    int32_t landed[GULLY_PACKET_LANES]; /* all bits set if this is its last call: sea or old age */

    /* The rule's own state. A droplet starts with speed and water 1, `chance` random, load 0. */
    float speed[GULLY_PACKET_LANES], water[GULLY_PACKET_LANES], load[GULLY_PACKET_LANES];
    int32_t chance[GULLY_PACKET_LANES];

    /* The rule answers. `amount` is dropped (positive) or cut (negative) where the last move began,
     * and comes out of `load`. The heading comes in as the last move (0 at age 0) and goes out as
     * the next: at most one cell, or 0 to end the droplet. */
    float amount[GULLY_PACKET_LANES];
    float heading_x[GULLY_PACKET_LANES], heading_y[GULLY_PACKET_LANES];
} GullyPacket;

/* The settings, and the scales that turn them into a packet's units. */
typedef struct GullyPhysics {
    GullyDropletSettings settings;
    float relief; /* metres, above 0 */
    float span;   /* the side of a square with the surface's area, in cells */
    float radius; /* from the planet's centre to its lowest land; 0 if flat */
    size_t own_offset;
} GullyPhysics;

/* The rule's own settings, as its GullySettingsType describes them. */
static inline const void *gully_rule_settings(const GullyPhysics *physics) {
    return (const char *)&physics->settings + physics->own_offset;
}

/* Advances the first `count` droplets. It may run on into the rest of the last vector. */
typedef void GullyRuleStep(GullyPacket *packet, int32_t count, const GullyPhysics *physics);

typedef struct GullyRule {
    const char *name, *summary;
    /* Cuts are spread by the brush. Otherwise they stay in the droplet's cell, as deposits always
     * do. The kernel trims these to the range of that cell's corners, and corrects the load. */
    bool brushed;
    GullyRuleStep *step[GULLY_ISA_COUNT]; /* the scalar one stands in for any that is NULL */
    /* The names of the droplet settings that it reads, with spaces between; NULL for all. */
    const char *shared_settings;
    GullySettingsType own_settings;
} GullyRule;

GULLY_END_C
#endif
