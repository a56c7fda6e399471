#include "viewer/world/flora.h"
#include "viewer/world/decals.h"
#include "world/blend.h"
#include "world/geometry.h"

enum { MOST_BATCHES = 2048, RINGS = 5 };
static const double SCATTER_SECONDS = 0.005;

/* Chunks are twice as wide in each ring as in the one within it. */
typedef struct DetailRings {
    double first_reach; /* metres, for plants at life size */
    int32_t rings;
    int32_t models[RINGS];
    double apart[RINGS]; /* metres between those that are kept; 0 keeps all */
} DetailRings;

static const DetailRings detail_rings[GULLY_KIND_COUNT] = {
    [GULLY_KIND_TREE] = {130, 5, {0, 1, 2, 2, 2}, {0, 0, 0, 0, 9}},
    [GULLY_KIND_DETAIL] = {11, 3, {0, 1, 2}, {0, 0, 0.55}},
    [GULLY_KIND_PROP] = {260, 5, {0, 1, 2, 2, 2}, {0}},
};

typedef struct PlantInstance {
    float foot[3], scale;
    float normal[3], rotation;
    float tint[3];
} PlantInstance;

/* A chunk's instances of one kind, in one buffer, species by species. */
typedef struct Batch {
    uint64_t key, last_frame;
    GullySpeciesKind kind;
    GLuint buffer;
    GullyVec3 origin;
    int32_t ground_level, ring, firsts[GULLY_MAX_SPECIES + 1];
} Batch;

typedef struct PlantModel {
    GLint first;
    GLsizei count;
    float crown; /* its radius */
} PlantModel;

struct Flora {
    const GullyWorld *world;
    const GullyScatter *scatter;
    GLuint plants, shadows, array, vertices;
    PlantModel models[GULLY_MAX_SPECIES][GULLY_MODEL_LEVELS];
    Batch batches[MOST_BATCHES];
    const Batch *shown[MOST_BATCHES];
    int32_t batch_count, shown_count;
    GullyInstances found;
    uint64_t frame;
    double z_scale, deadline;
};

double flora_sight(const GullyWorld *world, GullySpeciesKind kind) {
    return ldexp(detail_rings[kind].first_reach * world->scale, detail_rings[kind].rings - 1);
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
            PlantModel *model = &flora->models[s][level];
            *model = (PlantModel){
                count, gully_species_model(&tables->species[s], level, vertices + count), 0};
            for (; count < model->first + model->count; count++)
                model->crown = gully_maxf(model->crown, fabsf(vertices[count].position[1]));
        }
    flora->array = vertex_array_create();
    flora->vertices = buffer_create(GL_ARRAY_BUFFER, (size_t)count * sizeof *vertices, vertices);
    for (GLuint k = 0; k < 3; k++)
        vertex_attribute(k, 3, sizeof *vertices, 3 * sizeof(float) * k, 0);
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

/* Grass takes the ground's pigment, so that it fades into it. Other plants vary at random. */
static void tint(const GullyWorld *world, const GullyInstance *plant, float out[3]) {
    static const float variety[] = {0.36F, 0.22F, 0.2F}, living[] = {0.88F, 0.96F, 0.78F};
    const GullySpecies *species = &world->tables.species[plant->species];
    const float variation = plant->rotation * 40 - floorf(plant->rotation * 40) - 0.5F;
    const bool turf = species->model == GULLY_MODEL_TUFT,
               built = species->model >= GULLY_MODEL_HOUSE;
    const GullySurface *surface = world->terrain->surface;
    const float shade =
        turf ? 0.95F - 0.3F * gully_world_canopy(world,
                                                 gully_surface_nearest(surface, plant->point), NULL)
             : 1;
    for (int32_t c = 0; c < 3; c++) {
        out[c] = 1 + variation * (built ? 0.15F : variety[c] * (turf ? 0.5F : 1));
        if (turf)
            out[c] *= gully_mix(1,
                                gully_surface_sample(surface, world->pigments[c], plant->point) /
                                    gully_maxf((float)species->colour[c], 0.01F),
                                0.7F) *
                      living[c] * shade;
    }
}

static void drop_unborne(GullyInstances *found, const FloraOptions *options) {
    const Floor *floor = options->floor;
    size_t kept = 0;
    for (const GullyInstance *plant = found->items; plant < found->items + found->count; plant++)
        if (options->ground->bears(floor->user, plant, floor->at(floor->user, plant->point)))
            found->items[kept++] = *plant;
    found->count = kept;
}

static bool send_batch(Flora *flora, const Floor *floor, Batch *batch, GullyError *error) {
    const GullyInstances *found = &flora->found;
    PlantInstance *instances = gully_allocate(found->count, sizeof *instances, error);
    if (!instances) return false;
    int32_t next[GULLY_MAX_SPECIES] = {0};
    for (size_t k = 0; k < found->count; k++) batch->firsts[found->items[k].species + 1]++;
    for (int32_t s = 0; s < GULLY_MAX_SPECIES; s++)
        batch->firsts[s + 1] += next[s] = batch->firsts[s];
    for (const GullyInstance *plant = found->items; plant < found->items + found->count; plant++) {
        const FloorHit hit = floor->at(floor->user, plant->point);
        PlantInstance *instance = &instances[next[plant->species]++];
        *instance = (PlantInstance){.scale = plant->scale, .rotation = plant->rotation};
        vec3_store(instance->foot,
                   gully_sub(floor_raise(floor, plant->point, hit.height), batch->origin));
        vec3_store(instance->normal, hit.normal);
        tint(flora->world, plant, instance->tint);
    }
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(found->count * sizeof *instances), instances,
                 GL_STATIC_DRAW);
    gully_free(instances);
    return true;
}

/* A new batch, or else the least recently drawn one; NULL if all are in this frame. */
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

typedef struct FloraSelection {
    Flora *flora;
    const FloraOptions *options;
    GullySpeciesKind kind;
    int32_t finest; /* the level of the innermost ring */
    FloraStats *stats;
    GullyError *error;
} FloraSelection;

static bool show(FloraSelection *selection, GullyChunk chunk, GullyVec3 origin) {
    Flora *flora = selection->flora;
    const uint64_t key = gully_chunk_key(chunk);
    Batch *batch = flora->batches, *const end = batch + flora->batch_count;
    while (batch < end && (batch->key != key || batch->kind != selection->kind)) batch++;
    const FloraOptions *options = selection->options;
    const int32_t level =
        options->ground ? options->ground->level(options->floor->user, origin) : 0;
    const bool wanted = batch == end || batch->ground_level < level;
    const bool late = wanted && !options->complete && gully_seconds() > flora->deadline;
    selection->stats->pending |= late;
    if (batch == end && (late || !(batch = spare_batch(flora)))) return true;
    if (wanted && !late) {
        *batch = (Batch){.key = key,
                         .kind = selection->kind,
                         .buffer = batch->buffer,
                         .origin = origin,
                         .ground_level = level,
                         .ring = selection->finest - chunk.level};
        flora->found.count = 0;
        if (!gully_scatter_chunk(flora->scatter, selection->kind, chunk,
                                 detail_rings[selection->kind].apart[batch->ring] *
                                     flora->world->scale,
                                 &flora->found, selection->error))
            return false;
        if (options->ground) drop_unborne(&flora->found, options);
        if (!send_batch(flora, options->floor, batch, selection->error)) return false;
    }
    batch->last_frame = flora->frame;
    flora->shown[flora->shown_count++] = batch;
    return true;
}

static bool visit(FloraSelection *selection, GullyChunk chunk) {
    const FloraOptions *options = selection->options;
    const Floor *floor = options->floor;
    const GullyWorld *world = selection->flora->world;
    const DetailRings *detail = &detail_rings[selection->kind];
    const GullyBall ball = gully_scatter_bounds(selection->flora->scatter, chunk);
    const GullyVec3 centre =
        floor_raise(floor, ball.centre, floor->at(floor->user, ball.centre).height);
    /* Room for slopes, and for the plants' own height and shadows. */
    const double relief = options->view->tinting.relief * options->view->z_scale;
    const double radius = ball.radius + fmin(0.5 * ball.radius * options->view->z_scale, relief) +
                          0.2 * detail->first_reach * world->scale;
    const Camera *camera = &options->view->camera;
    const double middle = gully_length(gully_sub(centre, camera->eye));
    const double ahead = gully_dot(gully_sub(centre, camera->eye), camera->forward);
    if (middle - radius > flora_sight(world, selection->kind) * options->reach ||
        ahead + radius < camera->near || ahead - radius > camera->far ||
        !camera_sees(camera, centre, radius))
        return true;

    const int32_t ring = selection->finest - chunk.level;
    const double inner = ldexp(detail->first_reach * world->scale * options->reach, ring - 1);
    if (ring == 0 || (ring < detail->rings && middle - 0.5 * ball.radius > inner))
        return show(selection, chunk, centre);
    for (int32_t quadrant = 0; quadrant < 4; quadrant++)
        if (!visit(selection, gully_chunk_child(chunk, quadrant))) return false;
    return true;
}

/* ---- Drawing ---- */

static void set_species(GLuint program, const GullyWorld *world, const GullySpecies *species,
                        int32_t ring) {
    const GullyModelShape shape = species->model;
    const bool leafy = shape <= GULLY_MODEL_UMBRELLA || shape == GULLY_MODEL_BUSH;
    const bool blades = shape == GULLY_MODEL_TUFT || shape == GULLY_MODEL_FLOWER;
    const double apart = detail_rings[species->kind].apart[ring];
    program_float(program, "u_leafy", leafy ? 0.02 * species->size[1] * world->scale : 0);
    program_float(program, "u_sway",
                  blades                               ? 0.06
                  : leafy || shape == GULLY_MODEL_PALM ? 0.008
                                                       : 0);
    program_float(program, "u_leaning", shape == GULLY_MODEL_WALL || shape == GULLY_MODEL_FENCE);
    program_float(program, "u_spread", sqrt(fmax(apart / species->spacing, 1)));
}

static void draw_batch(const Flora *flora, const FloraOptions *options, const Batch *batch,
                       bool shadows, FloraStats *stats) {
    const GullyWorld *world = flora->world;
    const Camera *camera = &options->view->camera;
    const GLuint program = shadows ? flora->shadows : flora->plants;
    const DetailRings *detail = &detail_rings[batch->kind];
    const GullyBearings bearings = gully_world_bearings(world->terrain->surface, batch->origin);
    const GullyVec3 origin = gully_sub(batch->origin, camera->eye);
    const double sight = flora_sight(world, batch->kind) * options->reach;
    program_vec3(program, "u_origin", origin);
    program_vec3(program, "u_east", bearings.east);
    program_vec3(program, "u_north", bearings.north);
    program_float(program, "u_sight", shadows ? sight / 4 : sight);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    for (int32_t s = 0; s < world->tables.species_count; s++) {
        const GullySpecies *species = &world->tables.species[s];
        const int32_t count = batch->firsts[s + 1] - batch->firsts[s],
                      level = detail->models[batch->ring];
        const double pixels =
            species->size[1] * world->scale * camera->focal / gully_length(origin);
        if (count == 0 || pixels < 1 || (shadows && species->model > GULLY_MODEL_HOUSE)) continue;
        const size_t first = (size_t)batch->firsts[s] * sizeof(PlantInstance);
        vertex_attribute(3, 4, sizeof(PlantInstance), first + offsetof(PlantInstance, foot), 1);
        vertex_attribute(4, 4, sizeof(PlantInstance), first + offsetof(PlantInstance, normal), 1);
        vertex_attribute(5, 3, sizeof(PlantInstance), first + offsetof(PlantInstance, tint), 1);
        const PlantModel *model = &flora->models[s][level];
        if (shadows) {
            program_float(program, "u_crown", (double)model->crown);
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
            continue;
        }
        set_species(program, world, species, species->kind == batch->kind ? batch->ring : 0);
        glDrawArraysInstanced(GL_TRIANGLES, model->first, model->count, count);
        stats->drawn[batch->kind] += count;
        stats->by_level[level] += count;
        stats->triangles += (int64_t)count * model->count / 3;
    }
}

bool flora_draw(Flora *flora, const FloraOptions *options, FloraStats *stats, GullyError *error) {
    const GullyWorld *world = flora->world;
    *stats = (FloraStats){0};
    if (flora->z_scale != options->view->z_scale) forget_batches(flora);
    flora->z_scale = options->view->z_scale;
    flora->frame++;
    flora->shown_count = 0;
    flora->deadline = gully_seconds() + SCATTER_SECONDS;
    for (GullySpeciesKind kind = 0; kind < GULLY_KIND_COUNT; kind++) {
        const int32_t finest = gully_scatter_level(
            flora->scatter, 0.3 * detail_rings[kind].first_reach * world->scale);
        FloraSelection selection = {flora, options, kind, finest, stats, error};
        for (int32_t face = 0;
             options->kinds[kind] && face < (options->floor->radius > 0 ? GULLY_FACES : 1); face++)
            if (!visit(&selection, gully_chunk_root(face))) return false;
    }

    glBindVertexArray(flora->array);
    glUseProgram(flora->shadows);
    world_begin_decals();
    for (int32_t k = 0; k < flora->shown_count; k++)
        if (flora->shown[k]->kind != GULLY_KIND_DETAIL && flora->shown[k]->ring <= 2)
            draw_batch(flora, options, flora->shown[k], true, stats);
    world_end_decals();
    /* The nearest first, so that less of what is behind them is shaded. */
    glUseProgram(flora->plants);
    glDisable(GL_CULL_FACE);
    for (int32_t ring = 0; ring < RINGS; ring++)
        for (int32_t k = 0; k < flora->shown_count; k++)
            if (flora->shown[k]->ring == ring)
                draw_batch(flora, options, flora->shown[k], false, stats);
    glEnable(GL_CULL_FACE);
    return true;
}
