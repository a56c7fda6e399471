/* How a sphere's charts join. */
#include "core/surface/atlas.h"
#include "core/surface/cube_map.h"
#include <string.h>

static const int32_t unit_corners[GULLY_EDGES][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

int32_t gully_grid_steps(GullyShape shape, const int32_t (**steps)[2]) {
    static const int32_t six[][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}};
    static const int32_t eight[][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                       {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    const bool triangles = shape == GULLY_OCTA || shape == GULLY_ICOSA;
    *steps = triangles ? six : eight;
    return triangles ? 6 : 8;
}

static void place_chart(GullyAtlas *atlas, GullyVec3 west, GullyVec3 north, GullyVec3 east,
                        GullyVec3 south) {
    const GullyVec3 corners[] = {west, north, east, south};
    memcpy(atlas->corners[atlas->chart_count++], corners, sizeof corners);
}

static void place_octahedron(GullyAtlas *atlas) {
    const GullyVec3 equator[] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    for (int32_t k = 0; k < 4; k++)
        place_chart(atlas, equator[k], gully_vec3(0, 0, 1), equator[(k + 1) % 4],
                    gully_vec3(0, 0, -1));
    atlas->warp_a = 0.68, atlas->warp_b = -0.52;
}

static void place_icosahedron(GullyAtlas *atlas) {
    /* Ten corners zigzag round the equator, 36 degrees apart. */
    const double cosine = (1 + sqrt(5)) / 4, sine = sqrt(1 - cosine * cosine);
    GullyVec3 belt[10] = {{2 / sqrt(5), 0, 1 / sqrt(5)}};
    for (int32_t k = 1; k < 10; k++) {
        const GullyVec3 last = belt[k - 1];
        belt[k] =
            gully_vec3(last.x * cosine - last.y * sine, last.x * sine + last.y * cosine, -last.z);
    }
    for (int32_t k = 0; k < 10; k += 2)
        place_chart(atlas, belt[k], gully_vec3(0, 0, 1), belt[(k + 2) % 10], belt[k + 1]);
    for (int32_t k = 1; k < 10; k += 2)
        place_chart(atlas, belt[k], belt[(k + 1) % 10], belt[(k + 2) % 10], gully_vec3(0, 0, -1));
    atlas->warp_a = 0.28, atlas->warp_b = -0.12;
}

static void place_cube(GullyAtlas *atlas) {
    for (int32_t face = 0; face < GULLY_CUBE_FACES; face++)
        place_chart(atlas, gully_unit(gully_cube_point(face, -1, -1)),
                    gully_unit(gully_cube_point(face, 1, -1)),
                    gully_unit(gully_cube_point(face, 1, 1)),
                    gully_unit(gully_cube_point(face, -1, 1)));
}

static void describe_faces(GullyAtlas *atlas) {
    for (int32_t face = 0; face < 2 * atlas->chart_count; face++) {
        const GullyVec3 *corners = atlas->corners[face / 2];
        const GullyVec3 tips[] = {corners[0], corners[face % 2 ? 3 : 1], corners[2]};
        atlas->face_centres[face] = gully_add(gully_add(tips[0], tips[1]), tips[2]);
        for (int32_t k = 0; k < 3; k++) {
            const GullyVec3 normal = gully_cross(tips[(k + 1) % 3], tips[(k + 2) % 3]);
            atlas->face_duals[face][k] = gully_scale(normal, 1 / gully_dot(normal, tips[k]));
        }
    }
}

static bool same_corner(GullyVec3 a, GullyVec3 b) { return gully_dot(a, b) > 0.99; }

static GullyTurn turn_after(GullyTurn second, GullyTurn first) {
    return (GullyTurn){
        second.ii * first.ii + second.ij * first.ji, second.ii * first.ij + second.ij * first.jj,
        second.ji * first.ii + second.jj * first.ji, second.ji * first.ij + second.jj * first.jj};
}

/* The neighbour runs along the shared edge the other way. */
static GullySeam join(const GullyAtlas *atlas, int32_t edge, int32_t chart, int32_t its_edge) {
    const int32_t *from = unit_corners[edge], *to = unit_corners[(edge + 1) % GULLY_EDGES];
    const int32_t *its_from = unit_corners[(its_edge + 1) % GULLY_EDGES];
    const int32_t *its_to = unit_corners[its_edge];
    const int32_t i = to[0] - from[0], j = to[1] - from[1];
    const GullyTurn quarter = {0, -1, 1, 0}, sixth = {1, -1, 1, 0};
    GullyTurn turn = {1, 0, 0, 1};
    while (turn.ii * i + turn.ij * j != its_to[0] - its_from[0] ||
           turn.ji * i + turn.jj * j != its_to[1] - its_from[1])
        turn = turn_after(atlas->shape == GULLY_CUBE ? quarter : sixth, turn);
    return (GullySeam){chart, turn,
                       atlas->side * (its_from[0] - turn.ii * from[0] - turn.ij * from[1]),
                       atlas->side * (its_from[1] - turn.ji * from[0] - turn.jj * from[1])};
}

static void connect_corner(GullyAtlas *atlas, int32_t chart, int32_t corner) {
    const GullyVec3 here = atlas->corners[chart][corner];
    const GullyVec3 next = atlas->corners[chart][(corner + 1) % GULLY_EDGES];
    GullyOwner *owner = &atlas->corner_owners[chart][corner];
    *owner = here.z > 0 ? (GullyOwner){0, atlas->side, 0}
                        : (GullyOwner){atlas->chart_count - 1, 0, atlas->side};
    for (int32_t other = 0; other < atlas->chart_count; other++) {
        const GullyVec3 *corners = atlas->corners[other];
        if (same_corner(here, corners[0])) *owner = (GullyOwner){other, 0, 0};
        for (int32_t edge = 0; edge < GULLY_EDGES; edge++)
            if (same_corner(next, corners[edge]) &&
                same_corner(here, corners[(edge + 1) % GULLY_EDGES]))
                atlas->seams[chart][corner] = join(atlas, corner, other, edge);
    }
}

void gully_atlas_init(GullyAtlas *atlas, GullyShape shape, int32_t side) {
    *atlas = (GullyAtlas){.shape = shape, .side = side};
    if (shape == GULLY_CUBE) {
        place_cube(atlas);
    } else {
        (shape == GULLY_OCTA ? place_octahedron : place_icosahedron)(atlas);
        describe_faces(atlas);
    }
    for (int32_t chart = 0; chart < atlas->chart_count; chart++)
        for (int32_t corner = 0; corner < GULLY_EDGES; corner++)
            connect_corner(atlas, chart, corner);
}

static GullyChartPoint cross(const GullySeam *seam, GullyChartPoint point) {
    const GullyTurn turn = seam->turn;
    return (GullyChartPoint){seam->chart, turn.ii * point.i + turn.ij * point.j + seam->shift_i,
                             turn.ji * point.i + turn.jj * point.j + seam->shift_j};
}

static inline GullyChartPoint fold(const GullyAtlas *atlas, int32_t chart, double i, double j,
                                   GullyTurn *turn) {
    /* Rounding in a crossing must not send a point on an edge back and forth. */
    const double side = atlas->side, tolerance = 1e-9;
    if (turn) *turn = (GullyTurn){1, 0, 0, 1};
    for (;;) {
        const bool right = 2 * i > side, bottom = 2 * j > side;
        const double past_i = fabs(i - side / 2) - side / 2, past_j = fabs(j - side / 2) - side / 2;
        if (!(past_i > tolerance || past_j > tolerance)) return (GullyChartPoint){chart, i, j};
        const int32_t edge =
            past_i > past_j ? GULLY_EDGE_LEFT - 2 * right : GULLY_EDGE_TOP + 2 * bottom;
        const GullySeam *seam = &atlas->seams[chart][edge];
        const GullyChartPoint across = cross(seam, (GullyChartPoint){chart, i, j});
        chart = across.chart;
        i = across.i;
        j = across.j;
        if (turn) *turn = turn_after(seam->turn, *turn);
    }
}

GullyChartPoint gully_atlas_fold(const GullyAtlas *atlas, GullyChartPoint point, GullyTurn *turn) {
    return fold(atlas, point.chart, point.i, point.j, turn);
}

static inline GullyOwner owner_of(const GullyAtlas *atlas, int32_t chart, int32_t i, int32_t j) {
    const int32_t side = atlas->side;
    GullyChartPoint point = fold(atlas, chart, i, j, NULL);
    const bool right = point.i == side, bottom = point.j == side;
    if (right && bottom) return atlas->corner_owners[point.chart][2];
    if (right && point.j == 0) return atlas->corner_owners[point.chart][1];
    if (bottom && point.i == 0) return atlas->corner_owners[point.chart][3];
    if (right || bottom)
        point =
            cross(&atlas->seams[point.chart][right ? GULLY_EDGE_RIGHT : GULLY_EDGE_BOTTOM], point);
    return (GullyOwner){point.chart, (int32_t)point.i, (int32_t)point.j};
}

GullyOwner gully_atlas_owner(const GullyAtlas *atlas, int32_t chart, int32_t i, int32_t j) {
    return owner_of(atlas, chart, i, j);
}

uint32_t gully_atlas_vertex(const GullyAtlas *atlas, int32_t chart, int32_t i, int32_t j) {
    const GullyOwner owner = owner_of(atlas, chart, i, j);
    const uint32_t side = (uint32_t)atlas->side;
    if (owner.i == atlas->side || owner.j == atlas->side)
        return (uint32_t)atlas->chart_count * side * side + (owner.j > 0);
    return ((uint32_t)owner.chart * side + (uint32_t)owner.j) * side + (uint32_t)owner.i;
}
