/* Small procedural models: solids turned on a lathe and made lumpy, blades, and boxes. */
#include <assert.h>
#include <gully/lanes.h>
#include <gully/scatter.h>

typedef struct ModelBuilder {
    GullyModelVertex *vertices;
    int32_t count, level;
    GullyVec3 colour; /* the species' */
    double length;    /* of a wall or fence, so that each meets the next */
} ModelBuilder;

typedef struct Point {
    GullyVec3 position, normal, colour;
} Point;

static const GullyVec3 BARK = {0.33, 0.26, 0.19}, UP = {0, 0, 1};

static void add_triangle(ModelBuilder *builder, Point a, Point b, Point c) {
    const Point points[] = {a, b, c};
    for (int32_t k = 0; k < 3 && builder->count < GULLY_MAX_MODEL_VERTICES; k++) {
        const GullyVec3 p = points[k].position, n = gully_unit(points[k].normal),
                        rgb = points[k].colour;
        builder->vertices[builder->count++] = (GullyModelVertex){
            {(float)p.x, (float)p.y, (float)p.z},
            {(float)n.x, (float)n.y, (float)n.z},
            {(float)fmin(rgb.x, 1), (float)fmin(rgb.y, 1), (float)fmin(rgb.z, 1)}};
    }
}

static void add_facet(ModelBuilder *builder, GullyVec3 a, GullyVec3 b, GullyVec3 c,
                      GullyVec3 colour) {
    const GullyVec3 normal = gully_cross(gully_sub(b, a), gully_sub(c, a));
    add_triangle(builder, (Point){a, normal, colour}, (Point){b, normal, colour},
                 (Point){c, normal, colour});
}

static void add_quad(ModelBuilder *builder, GullyVec3 a, GullyVec3 b, GullyVec3 c, GullyVec3 d,
                     GullyVec3 colour) {
    add_facet(builder, a, b, c, colour);
    add_facet(builder, a, c, d, colour);
}

static GullyVec3 outwards(double turns) {
    float sine, cosine;
    vf_sincos((float)(2 * GULLY_PI * turns), &sine, &cosine);
    return gully_vec3((double)cosine, (double)sine, 0);
}

typedef struct Ring {
    double radius, z, shade;
} Ring;

typedef struct Solid {
    GullyVec3 foot, colour;
    double width, height; /* multiply the rings' */
    int32_t sides;
    double lumps;
    GullyVec3 lean; /* how far its top is moved */
} Solid;

static Point lathe_point(const Solid *solid, const Ring *rings, int32_t count, int32_t ring,
                         int32_t side, uint64_t seed) {
    const Ring here = rings[ring], below = rings[gully_maxi(ring - 1, 0)];
    const Ring above = rings[gully_mini(ring + 1, count - 1)];
    const uint64_t own = gully_random(
        seed, (uint64_t)ring * 64 + (uint64_t)(here.radius > 0 ? side % solid->sides : 0));
    const double lump = solid->lumps * (2 * gully_random_unit(own, 0) - 1);
    const GullyVec3 out = outwards((side % solid->sides + 0.5 * ring) / solid->sides);
    GullyVec3 position =
        gully_add_scaled(solid->foot, out, here.radius * solid->width * (1 + lump));
    position = gully_add_scaled(position, solid->lean, here.z);
    position.z += solid->height *
                  (here.z + 0.4 * here.radius * solid->lumps * (gully_random_unit(own, 1) - 0.5));
    const GullyVec3 normal = gully_add_scaled(gully_scale(out, (above.z - below.z) * solid->height),
                                              UP, (below.radius - above.radius) * solid->width);
    return (Point){position, normal, gully_scale(solid->colour, here.shade * (1 + 0.6 * lump))};
}

static void add_solid(ModelBuilder *builder, Solid solid, const Ring *rings, int32_t count) {
    const uint64_t seed = (uint64_t)builder->count;
    for (int32_t ring = 0; ring + 1 < count; ring++)
        for (int32_t side = 0; side < solid.sides; side++) {
            const Point a = lathe_point(&solid, rings, count, ring, side, seed);
            const Point b = lathe_point(&solid, rings, count, ring, side + 1, seed);
            const Point c = lathe_point(&solid, rings, count, ring + 1, side + 1, seed);
            const Point d = lathe_point(&solid, rings, count, ring + 1, side, seed);
            if (rings[ring].radius > 0) add_triangle(builder, a, b, d);
            if (rings[ring + 1].radius > 0) add_triangle(builder, b, c, d);
        }
}

static void add_ball(ModelBuilder *builder, GullyVec3 foot, double radius, double height,
                     GullyVec3 colour) {
    static const Ring fine[] = {
        {0, 0, 0.55}, {0.8, 0.16, 0.7}, {1, 0.48, 0.95}, {0.68, 0.83, 1.12}, {0, 1, 1.2}};
    static const Ring middling[] = {{0, 0, 0.55}, {1, 0.28, 0.8}, {0.8, 0.76, 1.08}, {0, 1, 1.2}};
    static const Ring coarse[] = {{0, 0, 0.6}, {1.25, 0.5, 0.92}, {0, 1, 1.15}};
    const Ring *const rings[] = {fine, middling, coarse};
    add_solid(builder, (Solid){foot, colour, radius, height, 6 - builder->level, 0.2, {0, 0, 0}},
              rings[builder->level], 5 - builder->level);
}

static void add_stem(ModelBuilder *builder, GullyVec3 from, GullyVec3 to, double radius,
                     GullyVec3 colour) {
    static const Ring rings[] = {{1, 0, 0.85}, {0.6, 1, 1}};
    const GullyVec3 lean = {to.x - from.x, to.y - from.y, 0};
    add_solid(builder,
              (Solid){from, colour, radius, to.z - from.z, builder->level ? 3 : 6, 0, lean}, rings,
              2);
}

/* Trunks and walls reach below the ground, so that they meet it on a slope. */
static void add_trunk(ModelBuilder *builder, double height, double radius) {
    if (builder->level < 2)
        add_stem(builder, gully_vec3(0, 0, -0.06), gully_vec3(0, 0, height), radius, BARK);
}

static void conifer(ModelBuilder *builder) {
    static const Ring skirt[] = {{0, 0.12, 0.45}, {1, 0, 0.85}, {0, 1, 1.2}};
    static const int32_t tiers[] = {7, 3, 1}, sides[] = {9, 6, 4};
    const int32_t count = tiers[builder->level], hidden = builder->level > 0;
    add_trunk(builder, 0.3, 0.018);
    for (int32_t k = 0; k < count; k++) {
        const double t = (double)k / count, foot = (builder->level < 2 ? 0.14 : 0.05) + 0.8 * t;
        const Solid tier = {{0, 0, foot},
                            builder->colour,
                            0.21 * (1 - 0.85 * t),
                            fmin(2.2 / count, 1 - foot),
                            sides[builder->level],
                            0.25,
                            {0, 0, 0}};
        add_solid(builder, tier, skirt + hidden, 3 - hidden);
    }
}

/* Boughs spiral up a crown that runs from `foot` to the top. */
static void crowned_tree(ModelBuilder *builder, double foot, double radius, int32_t boughs) {
    const double height = 1 - foot;
    if (foot > 0) add_trunk(builder, foot + 0.4 * height, 0.01 + 0.035 * radius);
    if (builder->level > 0) {
        const double hanging = builder->level == 2 ? 0.6 * foot : foot;
        add_ball(builder, gully_vec3(0, 0, hanging), radius, 1 - hanging, builder->colour);
        return;
    }
    for (int32_t k = 0; k < boughs; k++) {
        const double t = (double)k / (boughs - 1),
                     size = 0.42 + 0.14 * gully_random_unit(7, (uint64_t)k);
        GullyVec3 place = gully_scale(outwards(0.382 * k), 0.62 * radius * sqrt(1 - t * t));
        place.z = foot + height * (1 - size) * t;
        add_ball(builder, place, radius * size, height * size,
                 gully_scale(builder->colour, 0.88 + 0.24 * t));
        if (foot > 0 && k < 5)
            add_stem(builder, gully_vec3(0, 0, 0.6 * foot),
                     gully_add_scaled(place, UP, 0.1 * height), 0.026 * radius, BARK);
    }
}

/* It arches out from `root`, and is lit as the ground is, like a lawn. */
static void add_blade(ModelBuilder *builder, GullyVec3 root, GullyVec3 reach, double droop,
                      double width, GullyVec3 colour) {
    const int32_t parts = gully_maxi((droop > 0.2 ? 3 : 2) - builder->level, 1);
    const GullyVec3 aside = gully_unit(gully_cross(UP, reach));
    const GullyVec3 normal = gully_add_scaled(UP, gully_cross(aside, UP), 0.3);
    Point left = {0}, right = {0};
    for (int32_t k = 0; k <= parts; k++) {
        const double t = (double)k / parts, half = width * (1 - t * t);
        const GullyVec3 middle = {root.x + reach.x * t * (0.5 + 0.5 * t),
                                  root.y + reach.y * t * (0.5 + 0.5 * t),
                                  root.z + reach.z * t - droop * t * t};
        const GullyVec3 tint = gully_scale(colour, 0.8 + 0.4 * t);
        const Point next_left = {gully_add_scaled(middle, aside, half), normal, tint};
        const Point next_right = {gully_add_scaled(middle, aside, -half), normal, tint};
        if (k > 0) add_triangle(builder, left, right, next_left);
        if (k > 0 && k < parts) add_triangle(builder, right, next_right, next_left);
        left = next_left;
        right = next_right;
    }
}

static void palm(ModelBuilder *builder) {
    const GullyVec3 top = {0.07, 0, 0.84};
    const int32_t fronds = 14 - 4 * builder->level;
    add_stem(builder, gully_vec3(0, 0, -0.06), top, 0.022, gully_scale(BARK, 1.4));
    for (int32_t k = 0; k < fronds; k++) {
        GullyVec3 reach = gully_scale(outwards(0.382 * k), 0.33);
        reach.z = 0.12 + 0.3 * k / fronds;
        add_blade(builder, top, reach, 0.28, 0.04 + 0.02 * builder->level, builder->colour);
    }
}

static void cactus(ModelBuilder *builder) {
    static const Ring limb[] = {{0.85, 0, 0.85}, {1, 0.88, 1}, {0, 1, 1.15}};
    const int32_t sides = 7 - 2 * builder->level;
    add_solid(builder, (Solid){{0, 0, -0.06}, builder->colour, 0.07, 1.06, sides, 0.05, {0, 0, 0}},
              limb, 3);
    for (int32_t arm = 0; builder->level < 2 && arm < 2; arm++) {
        const GullyVec3 elbow = {arm ? 0.19 : -0.18, 0, 0.4 + 0.12 * arm};
        add_stem(builder, gully_vec3(0, 0, elbow.z - 0.09), gully_add_scaled(elbow, UP, 0.04), 0.07,
                 builder->colour);
        add_solid(builder, (Solid){elbow, builder->colour, 0.05, 0.32, sides, 0.05, {0, 0, 0}},
                  limb, 3);
    }
}

static void tuft(ModelBuilder *builder, int32_t blades, bool flowers) {
    for (int32_t k = 0; k < blades >> builder->level; k++) {
        const double lot = gully_random_unit(3, (uint64_t)k);
        const GullyVec3 root =
            gully_scale(outwards(0.382 * k), 1.1 * sqrt(gully_random_unit(5, (uint64_t)k)));
        GullyVec3 reach = gully_scale(outwards(3 * lot), 0.15 + 0.3 * lot);
        reach.z = 1.1 - 0.5 * lot;
        add_blade(builder, root, reach, 0.1, 0.04 * (1 << builder->level),
                  flowers ? gully_vec3(0.3, 0.45, 0.18)
                          : gully_scale(builder->colour, 0.9 + 0.2 * lot));
        if (!flowers) continue;
        static const Ring head[] = {{0, 0, 0.8}, {1, 0.6, 1}, {0, 1, 1}};
        const GullyVec3 tip = gully_add_scaled(gully_add(root, reach), UP, -0.15);
        add_solid(builder, (Solid){tip, builder->colour, 0.08, 0.1, 4, 0, {0, 0, 0}}, head, 3);
    }
}

static void add_box(ModelBuilder *builder, GullyVec3 low, GullyVec3 high, GullyVec3 colour) {
    const GullyVec3 feet[] = {
        low, {high.x, low.y, low.z}, {high.x, high.y, low.z}, {low.x, high.y, low.z}};
    GullyVec3 tops[4];
    for (int32_t k = 0; k < 4; k++) tops[k] = gully_vec3(feet[k].x, feet[k].y, high.z);
    for (int32_t k = 0; k < 4; k++)
        add_quad(builder, feet[k], feet[(k + 1) % 4], tops[(k + 1) % 4], tops[k], colour);
    add_quad(builder, tops[0], tops[1], tops[2], tops[3], colour);
}

static void house(ModelBuilder *builder) {
    const GullyVec3 plaster = {0.88, 0.84, 0.74}, glass = {0.16, 0.18, 0.22};
    const double x = 0.75, y = 0.45, eaves = 0.52, over = 0.07;
    add_box(builder, gully_vec3(-x, -y, -0.4), gully_vec3(x, y, eaves), plaster);
    for (int32_t side = -1; side <= 1; side += 2) {
        const double s = side, end = s * (x + over), edge = -s * (y + over);
        add_facet(builder, gully_vec3(s * x, -s * y, eaves), gully_vec3(s * x, s * y, eaves),
                  gully_vec3(s * x, 0, 0.94), plaster);
        add_quad(builder, gully_vec3(-end, edge, eaves - 0.05), gully_vec3(end, edge, eaves - 0.05),
                 gully_vec3(end, 0, 0.96), gully_vec3(-end, 0, 0.96), builder->colour);
    }
    if (builder->level > 0) return;
    add_box(builder, gully_vec3(0.4, -0.07, 0.7), gully_vec3(0.54, 0.07, 1.08),
            gully_scale(plaster, 0.7));
    add_box(builder, gully_vec3(-0.08, -y - 0.01, -0.1), gully_vec3(0.08, y + 0.01, 0.34), BARK);
    for (int32_t side = -1; side <= 1; side += 2)
        add_box(builder, gully_vec3(0.43 * side - 0.09, -y - 0.01, 0.17),
                gully_vec3(0.43 * side + 0.09, y + 0.01, 0.35), glass);
    add_box(builder, gully_vec3(-x - 0.01, -0.09, 0.17), gully_vec3(x + 0.01, 0.09, 0.35), glass);
}

static void fence(ModelBuilder *builder) {
    const double half = builder->length / 2;
    add_box(builder, gully_vec3(-0.05, -0.05, -0.3), gully_vec3(0.05, 0.05, 1), builder->colour);
    for (int32_t rail = 0; rail < 2 - builder->level; rail++)
        add_box(builder, gully_vec3(-half, -0.02, 0.76 - 0.38 * rail),
                gully_vec3(half, 0.02, 0.86 - 0.38 * rail), gully_scale(builder->colour, 1.1));
}

int32_t gully_species_model(const GullySpecies *species, int32_t level,
                            GullyModelVertex vertices[GULLY_MAX_MODEL_VERTICES]) {
    assert(species && level >= 0 && level < GULLY_MODEL_LEVELS);
    ModelBuilder builder = {vertices, 0, gully_clampi(level, 0, GULLY_MODEL_LEVELS - 1),
                            gully_vec3(species->colour[0], species->colour[1], species->colour[2]),
                            species->spacing / species->size[0]};
    const double half = builder.length / 2;
    switch (species->model) {
    case GULLY_MODEL_CONIFER: conifer(&builder); break;
    case GULLY_MODEL_BROADLEAF: crowned_tree(&builder, 0.28, 0.38, 11); break;
    case GULLY_MODEL_COLUMN: crowned_tree(&builder, 0.12, 0.16, 7); break;
    case GULLY_MODEL_UMBRELLA: crowned_tree(&builder, 0.68, 0.55, 9); break;
    case GULLY_MODEL_BUSH: crowned_tree(&builder, -0.1, 0.8, 5); break;
    case GULLY_MODEL_PALM: palm(&builder); break;
    case GULLY_MODEL_CACTUS: cactus(&builder); break;
    case GULLY_MODEL_BOULDER:
        add_ball(&builder, gully_vec3(0, 0, -0.5), 0.95, 1.5, builder.colour);
        break;
    case GULLY_MODEL_TUFT: tuft(&builder, 32, false); break;
    case GULLY_MODEL_FLOWER: tuft(&builder, 4, true); break;
    case GULLY_MODEL_HOUSE: house(&builder); break;
    case GULLY_MODEL_FENCE: fence(&builder); break;
    default:
        add_box(&builder, gully_vec3(-half, -0.25, -0.5), gully_vec3(half, 0.25, 1),
                builder.colour);
    }
    return builder.count;
}
