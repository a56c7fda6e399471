#include "viewer/world/flora.h"
#include "viewer/world/drawing.h"
#include "world/blend.h"
#include "world/geometry.h"

enum { MOST_BATCHES = 2048, RINGS = 5 };
static const double SCATTER_SECONDS = 0.005;

/* Chunks are twice as wide in each ring as in the one within it. */
typedef struct Habit {
    double first_reach; /* metres, for plants at life size */
    int32_t rings;
    int32_t models[RINGS];
    double apart[RINGS]; /* metres between those that are kept; 0 keeps all */
} Habit;

static const Habit habits[GULLY_KIND_COUNT] = {
    [GULLY_KIND_TREE] = {130, 5, {0, 1, 2, 2, 2}, {0, 0, 0, 0, 9}},
    [GULLY_KIND_DETAIL] = {11, 3, {0, 1, 2}, {0, 0, 0.55}},
    [GULLY_KIND_PROP] = {260, 5, {0, 1, 2, 2, 2}, {0}},
};

typedef struct Instance {
    float foot[3], scale;
    float normal[3], rotation;
    float tint[3];
} Instance;

/* A chunk's instances of one kind, in one buffer, species by species. */
typedef struct Batch {
    uint64_t key, last_frame;
    GullySpeciesKind kind;
    GLuint buffer;
    GullyVec3 origin;
    int32_t ring, firsts[GULLY_MAX_SPECIES + 1];
} Batch;

typedef struct Model {
    GLint first;
    GLsizei count;
    float crown; /* its radius */
} Model;

struct Flora {
    const GullyWorld *world;
    const GullyScatter *scatter;
    GLuint plants, shadows, array, vertices;
    Model models[GULLY_MAX_SPECIES][GULLY_MODEL_LEVELS];
    Batch batches[MOST_BATCHES];
    const Batch *shown[MOST_BATCHES];
    int32_t batch_count, shown_count;
    GullyInstances found;
    uint64_t frame;
    double lift, deadline;
};

double flora_sight(const GullyWorld *world, GullySpeciesKind kind) {
    return ldexp(habits[kind].first_reach * world->scale, habits[kind].rings - 1);
}

static bool send_models(Flora *flora, GullyError *error) {
    const GullyWorldTables *tables = &flora->world->tables;
    GullyModelVertex *vertices = gully_allocate((size_t)tables->species_count * GULLY_MODEL_LEVELS *
                                                    GULLY_MAX_MODEL_VERTICES,
                                                sizeof *vertices, error);
    if (!vertices) return false;
    GLint count = 0;
    for (int32_t s = 0; s < tables->species_count; s++)
        for (int32_t level = 0; level < GULLY_MODEL_LEVELS; level++) {
            Model *model = &flora->models[s][level];
            *model = (Model){count,
                             gully_species_model(&tables->species[s], level, vertices + count), 0};
            for (; count < model->first + model->count; count++)
                model->crown = gully_larger(model->crown, fabsf(vertices[count].position[1]));
        }
    glGenVertexArrays(1, &flora->array);
    glGenBuffers(1, &flora->vertices);
    glBindVertexArray(flora->array);
    glBindBuffer(GL_ARRAY_BUFFER, flora->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)((size_t)count * sizeof *vertices), vertices,
                 GL_STATIC_DRAW);
    for (GLuint k = 0; k < 3; k++)
        world_attribute(k, 3, sizeof *vertices, 3 * sizeof(float) * k, 0);
    gully_free(vertices);
    return true;
}

Flora *flora_create(const GullyWorld *world, const GullyScatter *scatter, GullyError *error) {
    Flora *flora = gully_allocate(1, sizeof *flora, error);
    if (!flora) return NULL;
    flora->world = world;
    flora->scatter = scatter;
    flora->plants = program_create("world_plants.glsl", NULL, error);
    flora->shadows =
        flora->plants ? program_create("world_plants.glsl", "#define SHADOWS\n", error) : 0;
    if (flora->shadows && send_models(flora, error)) return flora;
    flora_destroy(flora);
    return NULL;
}

static void forget_batches(Flora *flora) {
    while (flora->batch_count > 0) glDeleteBuffers(1, &flora->batches[--flora->batch_count].buffer);
}

void flora_destroy(Flora *flora) {
    if (!flora) return;
    forget_batches(flora);
    glDeleteProgram(flora->plants);
    glDeleteProgram(flora->shadows);
    glDeleteVertexArrays(1, &flora->array);
    glDeleteBuffers(1, &flora->vertices);
    gully_free(flora->found.items);
    gully_free(flora);
}

/* ---- Scattering ---- */

/* Grass takes the ground's pigment, so that it fades into it; no two of anything else are alike. */
static void tint(const GullyWorld *world, const GullyInstance *plant, float out[3]) {
    static const float variety[] = {0.36F, 0.22F, 0.2F}, living[] = {0.88F, 0.96F, 0.78F};
    const GullySpecies *species = &world->tables.species[plant->species];
    const float lot = plant->rotation * 40 - floorf(plant->rotation * 40) - 0.5F;
    const bool turf = species->model == GULLY_MODEL_TUFT,
               built = species->model >= GULLY_MODEL_HOUSE;
    const GullySurface *surface = world->terrain->surface;
    const float shade =
        turf ? 0.95F - 0.3F * gully_world_canopy(world,
                                                 gully_surface_nearest(surface, plant->point), NULL)
             : 1;
    for (int32_t c = 0; c < 3; c++) {
        out[c] = 1 + lot * (built ? 0.15F : variety[c] * (turf ? 0.5F : 1));
        if (turf)
            out[c] *= gully_mix(1,
                                gully_surface_sample(surface, world->pigments[c], plant->point) /
                                    gully_larger((float)species->colour[c], 0.01F),
                                0.7F) *
                      living[c] * shade;
    }
}

static bool send_batch(Flora *flora, const Floor *floor, Batch *batch, GullyError *error) {
    const GullyInstances *found = &flora->found;
    Instance *instances = gully_allocate(found->count, sizeof *instances, error);
    if (!instances) return false;
    int32_t next[GULLY_MAX_SPECIES] = {0};
    for (size_t k = 0; k < found->count; k++) batch->firsts[found->items[k].species + 1]++;
    for (int32_t s = 0; s < GULLY_MAX_SPECIES; s++)
        batch->firsts[s + 1] += next[s] = batch->firsts[s];
    for (const GullyInstance *plant = found->items; plant < found->items + found->count; plant++) {
        const Footing footing = floor->at(floor->user, plant->point);
        const GullyVec3 foot =
            gully_sub(floor_raise(floor, plant->point, footing.height), batch->origin);
        Instance *instance = &instances[next[plant->species]++];
        *instance =
            (Instance){{(float)foot.x, (float)foot.y, (float)foot.z},
                       plant->scale,
                       {(float)footing.normal.x, (float)footing.normal.y, (float)footing.normal.z},
                       plant->rotation,
                       {0}};
        tint(flora->world, plant, instance->tint);
    }
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(found->count * sizeof *instances), instances,
                 GL_STATIC_DRAW);
    gully_free(instances);
    return true;
}

/* A new one, or else the longest unseen; NULL if all are in this frame. */
static Batch *spare_batch(Flora *flora) {
    if (flora->batch_count < MOST_BATCHES) {
        glGenBuffers(1, &flora->batches[flora->batch_count].buffer);
        return &flora->batches[flora->batch_count++];
    }
    Batch *oldest = flora->batches;
    for (Batch *batch = flora->batches; batch < flora->batches + MOST_BATCHES; batch++)
        if (batch->last_frame < oldest->last_frame) oldest = batch;
    return oldest->last_frame < flora->frame ? oldest : NULL;
}

typedef struct Survey {
    Flora *flora;
    const FloraView *view;
    GullySpeciesKind kind;
    int32_t finest; /* the level of the innermost ring */
    FloraTally *tally;
    GullyError *error;
} Survey;

static bool show(Survey *survey, GullyChunk chunk, GullyVec3 origin) {
    Flora *flora = survey->flora;
    const uint64_t key = gully_chunk_key(chunk);
    Batch *batch = flora->batches, *const end = batch + flora->batch_count;
    while (batch < end && (batch->key != key || batch->kind != survey->kind)) batch++;
    if (batch == end) {
        const bool late = !survey->view->complete && gully_seconds() > flora->deadline;
        survey->tally->pending |= late;
        if (late || !(batch = spare_batch(flora))) return true;
        *batch =
            (Batch){key, 0, survey->kind, batch->buffer, origin, survey->finest - chunk.level, {0}};
        flora->found.count = 0;
        if (!gully_scatter_chunk(flora->scatter, survey->kind, chunk,
                                 habits[survey->kind].apart[batch->ring] * flora->world->scale,
                                 &flora->found, survey->error) ||
            !send_batch(flora, survey->view->floor, batch, survey->error))
            return false;
    }
    batch->last_frame = flora->frame;
    flora->shown[flora->shown_count++] = batch;
    return true;
}

static bool visit(Survey *survey, GullyChunk chunk) {
    const FloraView *view = survey->view;
    const Floor *floor = view->floor;
    const GullyWorld *world = survey->flora->world;
    const Habit *habit = &habits[survey->kind];
    const GullyBall ball = gully_scatter_bounds(survey->flora->scatter, chunk);
    const GullyVec3 centre =
        floor_raise(floor, ball.centre, floor->at(floor->user, ball.centre).height);
    /* Room for slopes, and for the plants' own height and shadows. */
    const double relief = view->stage->tinting.relief * view->stage->lift;
    const double radius = ball.radius + fmin(0.5 * ball.radius * view->stage->lift, relief) +
                          0.2 * habit->first_reach * world->scale;
    const double middle = gully_length(gully_sub(centre, view->stage->camera.eye));
    if (middle - radius > flora_sight(world, survey->kind) * view->reach ||
        !camera_sees(&view->stage->camera, centre, radius))
        return true;

    const int32_t ring = survey->finest - chunk.level;
    const double inner = ldexp(habit->first_reach * world->scale * view->reach, ring - 1);
    if (ring == 0 || (ring < habit->rings && middle - 0.5 * ball.radius > inner))
        return show(survey, chunk, centre);
    for (int32_t quadrant = 0; quadrant < 4; quadrant++)
        if (!visit(survey, gully_chunk_child(chunk, quadrant))) return false;
    return true;
}

/* ---- Drawing ---- */

static void set_species(GLuint program, const GullyWorld *world, const GullySpecies *species,
                        int32_t ring) {
    const GullyModelShape shape = species->model;
    const bool leafy = shape <= GULLY_MODEL_UMBRELLA || shape == GULLY_MODEL_BUSH;
    const bool blades = shape == GULLY_MODEL_TUFT || shape == GULLY_MODEL_FLOWER;
    const double apart = habits[species->kind].apart[ring];
    program_float(program, "u_leafy", leafy ? 0.02 * species->size[1] * world->scale : 0);
    program_float(program, "u_sway",
                  blades                               ? 0.06
                  : leafy || shape == GULLY_MODEL_PALM ? 0.008
                                                       : 0);
    program_float(program, "u_leaning", shape == GULLY_MODEL_WALL || shape == GULLY_MODEL_FENCE);
    program_float(program, "u_spread", sqrt(fmax(apart / species->spacing, 1)));
}

static void draw_batch(const Flora *flora, const FloraView *view, const Batch *batch, bool shadows,
                       FloraTally *tally) {
    const GullyWorld *world = flora->world;
    const Camera *camera = &view->stage->camera;
    const GLuint program = shadows ? flora->shadows : flora->plants;
    const Habit *habit = &habits[batch->kind];
    const GullyBearings bearings = gully_world_bearings(world->terrain->surface, batch->origin);
    const GullyVec3 origin = gully_sub(batch->origin, camera->eye);
    const double sight = flora_sight(world, batch->kind) * view->reach;
    program_vec3(program, "u_origin", origin);
    program_vec3(program, "u_east", bearings.east);
    program_vec3(program, "u_north", bearings.north);
    program_float(program, "u_sight", shadows ? sight / 4 : sight);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    for (int32_t s = 0; s < world->tables.species_count; s++) {
        const GullySpecies *species = &world->tables.species[s];
        const int32_t count = batch->firsts[s + 1] - batch->firsts[s],
                      level = habit->models[batch->ring];
        const double pixels =
            species->size[1] * world->scale * camera->focal / gully_length(origin);
        if (count == 0 || pixels < 1 || (shadows && species->model > GULLY_MODEL_HOUSE)) continue;
        const size_t first = (size_t)batch->firsts[s] * sizeof(Instance);
        world_attribute(3, 4, sizeof(Instance), first + offsetof(Instance, foot), 1);
        world_attribute(4, 4, sizeof(Instance), first + offsetof(Instance, normal), 1);
        world_attribute(5, 3, sizeof(Instance), first + offsetof(Instance, tint), 1);
        const Model *model = &flora->models[s][level];
        if (shadows) {
            program_float(program, "u_crown", (double)model->crown);
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
            continue;
        }
        set_species(program, world, species, species->kind == batch->kind ? batch->ring : 0);
        glDrawArraysInstanced(GL_TRIANGLES, model->first, model->count, count);
        tally->drawn[batch->kind] += count;
        tally->by_level[level] += count;
        tally->triangles += (int64_t)count * model->count / 3;
    }
}

bool flora_draw(Flora *flora, const FloraView *view, FloraTally *tally, GullyError *error) {
    const GullyWorld *world = flora->world;
    *tally = (FloraTally){0};
    if (flora->lift != view->stage->lift) forget_batches(flora);
    flora->lift = view->stage->lift;
    flora->frame++;
    flora->shown_count = 0;
    flora->deadline = gully_seconds() + SCATTER_SECONDS;
    for (GullySpeciesKind kind = 0; kind < GULLY_KIND_COUNT; kind++) {
        const int32_t finest =
            gully_scatter_level(flora->scatter, 0.3 * habits[kind].first_reach * world->scale);
        Survey survey = {flora, view, kind, finest, tally, error};
        for (int32_t face = 0;
             view->kinds[kind] && face < (view->floor->radius > 0 ? GULLY_FACES : 1); face++)
            if (!visit(&survey, gully_chunk_root(face))) return false;
    }

    glBindVertexArray(flora->array);
    glUseProgram(flora->shadows);
    world_begin_decals();
    for (int32_t k = 0; k < flora->shown_count; k++)
        if (flora->shown[k]->kind != GULLY_KIND_DETAIL && flora->shown[k]->ring <= 2)
            draw_batch(flora, view, flora->shown[k], true, tally);
    world_end_decals();
    /* The nearest first, so that less of what is behind them is shaded. */
    glUseProgram(flora->plants);
    glDisable(GL_CULL_FACE);
    for (int32_t ring = 0; ring < RINGS; ring++)
        for (int32_t k = 0; k < flora->shown_count; k++)
            if (flora->shown[k]->ring == ring)
                draw_batch(flora, view, flora->shown[k], false, tally);
    glEnable(GL_CULL_FACE);
    return true;
}
