#include "viewer/gfx/patches.h"

/* The grid has a ring of vertices round it, which drop at a plane's rim to make its walls. */
enum { PATCH_CELLS = 16, GRID_SIDE = PATCH_CELLS + 3, MAX_PATCHES = 1 << 15, MAX_CHARTS = 10 };
enum { INNER_INDICES = 6 * PATCH_CELLS * PATCH_CELLS };
enum { ALL_INDICES = 6 * (GRID_SIDE - 1) * (GRID_SIDE - 1) };

/* A patch splits within this many of its own sides, at the least; nearer, cracks could open. */
#define LEAST_REACH 3.5

typedef struct Patch {
    int32_t chart, i, j, stride;
} Patch;

struct Patches {
    GLuint vertex_array, indices, instances;
    int32_t count;
    Patch list[MAX_PATCHES];
};

typedef struct PatchSelection {
    Patches *patches;
    const GullySurface *surface;
    const View *view;
    Floor floor;
    bool for_shadows;
    int32_t last_i, last_j;
    GullyVec3 foot;     /* on the surface under the eye */
    double clearance;   /* of the eye over the ground */
    double bottom, top; /* as drawn */
    double reach;       /* metres within which a patch splits, for each cell of its stride */
} PatchSelection;

static uint16_t *add_cells(uint16_t *out, bool ring) {
    static const int32_t corners[6] = {0, GRID_SIDE, GRID_SIDE + 1, 0, GRID_SIDE + 1, 1};
    for (int32_t j = 0; j < GRID_SIDE - 1; j++)
        for (int32_t i = 0; i < GRID_SIDE - 1; i++) {
            if (ring != (gully_mini(i, j) == 0 || gully_maxi(i, j) > PATCH_CELLS)) continue;
            for (int32_t k = 0; k < 6; k++) *out++ = (uint16_t)(j * GRID_SIDE + i + corners[k]);
        }
    return out;
}

Patches *patches_create(GullyError *error) {
    Patches *patches = gully_allocate(1, sizeof *patches, error);
    if (!patches) return NULL;
    uint16_t indices[ALL_INDICES];
    add_cells(add_cells(indices, false), true);
    patches->vertex_array = vertex_array_create();
    patches->indices = buffer_create(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    patches->instances = buffer_create(GL_ARRAY_BUFFER, 0, NULL);
    glEnableVertexAttribArray(0);
    glVertexAttribIPointer(0, 4, GL_INT, sizeof(Patch), NULL);
    glVertexAttribDivisor(0, 1);
    return patches;
}

void patches_destroy(Patches *patches) {
    if (!patches) return;
    glDeleteVertexArrays(1, &patches->vertex_array);
    glDeleteBuffers(1, &patches->indices);
    glDeleteBuffers(1, &patches->instances);
    gully_free(patches);
}

/* The angle, from the planet's centre, between a point at that height and its horizon. */
static double horizon(const PatchSelection *selection, double height) {
    const double radius = selection->surface->radius;
    return acos(fmin((radius + selection->bottom) / (radius + height), 1));
}

static bool is_wanted(const PatchSelection *selection, GullyVec3 middle, double spread) {
    const double radius = selection->surface->radius,
                 swell = radius > 0 ? 1 + selection->top / radius : 1;
    const GullyVec3 centre =
        floor_raise(&selection->floor, middle, (selection->bottom + selection->top) / 2);
    const double bound = spread * fmax(swell, 1) + (selection->top - selection->bottom) / 2;
    if (selection->for_shadows) return view_shadow_holds(selection->view, centre, bound);
    const Camera *camera = &selection->view->camera;
    if (!camera_sees(camera, centre, bound)) return false;
    if (radius == 0) return true;
    const double away =
        acos(gully_clamp(gully_dot(middle, selection->foot) / radius / radius, -1, 1));
    const double width = 2 * asin(fmin(spread / radius / 2, 1));
    return away - width < horizon(selection, floor_level(&selection->floor, camera->eye)) +
                              horizon(selection, selection->top);
}

static void select_patch(const PatchSelection *selection, Patch patch) {
    if (patch.i >= selection->last_i || patch.j >= selection->last_j) return;
    const int32_t side = PATCH_CELLS * patch.stride;
    const double i[2] = {patch.i, gully_mini(patch.i + side, selection->last_i)};
    const double j[2] = {patch.j, gully_mini(patch.j + side, selection->last_j)};
    const GullyVec3 middle = gully_chart_position(
        selection->surface, (GullyChartPoint){patch.chart, (i[0] + i[1]) / 2, (j[0] + j[1]) / 2});
    double spread = 0;
    for (int32_t k = 0; k < 4; k++) {
        const GullyVec3 corner = gully_chart_position(
            selection->surface, (GullyChartPoint){patch.chart, i[k & 1], j[k / 2]});
        spread = fmax(spread, gully_length(gully_sub(corner, middle)));
    }
    if (!is_wanted(selection, middle, spread)) return;

    const double aside = fmax(gully_length(gully_sub(middle, selection->foot)) - spread, 0);
    if (patch.stride > 1 && hypot(aside, selection->clearance) < selection->reach * patch.stride) {
        for (int32_t k = 0; k < 4; k++)
            select_patch(selection, (Patch){patch.chart, patch.i + (k & 1) * side / 2,
                                            patch.j + k / 2 * side / 2, patch.stride / 2});
    } else if (selection->patches->count < MAX_PATCHES) {
        selection->patches->list[selection->patches->count++] = patch;
    }
}

/* Three axes that turn with a chart. */
static void chart_frame(const GullySurface *surface, int32_t chart, GullyVec3 axes[3]) {
    const GullyVec3 along =
        gully_chart_position(surface, (GullyChartPoint){chart, surface->columns, 0});
    axes[0] = gully_unit(gully_chart_position(surface, (GullyChartPoint){chart, 0, 0}));
    axes[1] = level_with(along, axes[0]);
    axes[2] = gully_cross(axes[0], axes[1]);
}

/* Sets the rotations that carry the first chart onto each. */
static void set_turns(GLuint program, const GullySurface *surface) {
    float turns[MAX_CHARTS][3][3] = {0};
    GullyVec3 from[3], to[3];
    chart_frame(surface, 0, from);
    for (int32_t chart = 0; chart < surface->chart_count; chart++) {
        chart_frame(surface, chart, to);
        for (int32_t column = 0; column < 3; column++) {
            const GullyVec3 unit = gully_vec3(column == 0, column == 1, column == 2);
            GullyVec3 turned = {0};
            for (int32_t k = 0; k < 3; k++)
                turned = gully_add_scaled(turned, to[k], gully_dot(from[k], unit));
            vec3_store(turns[chart][column], turned);
        }
    }
    glUniformMatrix3fv(glGetUniformLocation(program, "u_turns"), MAX_CHARTS, GL_FALSE,
                       &turns[0][0][0]);
}

static PatchSelection begin_selection(Model *model, const View *view, double triangle) {
    const GullySurface *surface = model->terrain->surface;
    const Camera *camera = &view->camera;
    const bool flat = surface->radius == 0;
    const double cell = flat ? fmax(surface->cell_x, surface->cell_y) : surface->spacing;
    PatchSelection selection = {.surface = surface,
                                .view = view,
                                .floor = model_floor(model),
                                .last_i = surface->columns - flat,
                                .last_j = surface->rows - flat,
                                .bottom = model_bottom(model),
                                .top = model_top(model),
                                .reach = cell *
                                         fmax(camera->focal / triangle, LEAST_REACH * PATCH_CELLS)};
    selection.foot = flat ? gully_vec3(camera->eye.x, camera->eye.y, 0)
                          : floor_raise(&selection.floor, camera->eye, 0);
    selection.clearance = fabs(floor_level(&selection.floor, camera->eye) -
                               selection.floor.at(model, camera->eye).height);
    return selection;
}

int64_t patches_draw(Patches *patches, GLuint program, Model *model, const View *view,
                     double triangle, bool for_shadows) {
    const GullySurface *surface = model->terrain->surface;
    PatchSelection selection = begin_selection(model, view, triangle);
    selection.patches = patches;
    selection.for_shadows = for_shadows;
    int32_t stride = 1;
    while (PATCH_CELLS * stride < gully_maxi(selection.last_i, selection.last_j)) stride *= 2;
    patches->count = 0;
    for (int32_t chart = 0; chart < surface->chart_count; chart++)
        select_patch(&selection, (Patch){chart, 0, 0, stride});

    if (surface->radius > 0) set_turns(program, surface);
    program_texture(program, "u_directions", UNIT_COUNT, GL_TEXTURE_2D, model->directions);
    program_vec2(program, "u_last", selection.last_i, selection.last_j);
    program_vec2(program, "u_plane_cell", surface->cell_x, surface->cell_y);
    program_vec3(program, "u_foot", selection.foot);
    program_float(program, "u_clearance", selection.clearance);
    program_float(program, "u_reach", selection.reach);
    program_float(program, "u_bottom", selection.bottom);
    program_int(program, "u_top_stride", stride);

    const GLsizei indices = surface->radius > 0 ? INNER_INDICES : ALL_INDICES;
    glBindVertexArray(patches->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, patches->instances);
    glBufferData(GL_ARRAY_BUFFER, patches->count * (GLsizeiptr)sizeof(Patch), patches->list,
                 GL_STREAM_DRAW);
    glDrawElementsInstanced(GL_TRIANGLES, indices, GL_UNSIGNED_SHORT, NULL, patches->count);
    return (int64_t)patches->count * indices / 3;
}
