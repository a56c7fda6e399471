/* Instances as CSV, and as glTF with a model for each species. */
#include "io/csv.h"
#include "io/export/model.h"
#include "io/text.h"
#include "io/world/folder.h"
#include <string.h>

enum { MOST_ROW_BYTES = 2 * GULLY_NAME_SIZE + 9 * GULLY_WORD_BYTES };

static GullyVec3 place_of(const GullySurface *surface, const GullyInstance *instance) {
    return gully_add_scaled(instance->point, gully_surface_up(surface, instance->point),
                            (double)instance->height);
}

static char *put_row(const void *context, size_t row, char *to) {
    const GullyWorldFolder *folder = context;
    const GullyInstance *instance = &folder->output->instances->items[row];
    const GullySurface *surface = folder->world->terrain->surface;
    const GullyVec3 place = place_of(surface, instance);
    GullyCsv csv = {.to = to};
    gully_csv_text(&csv, folder->world->tables.species[instance->species].name);
    gully_csv_fixed(&csv, place.x, 3);
    gully_csv_fixed(&csv, place.y, 3);
    gully_csv_fixed(&csv, place.z, 3);
    gully_csv_fixed(&csv, (double)instance->scale, 3);
    gully_csv_fixed(&csv, (double)instance->rotation / GULLY_DEGREE, 1);
    if (surface->radius > 0) {
        gully_csv_fixed(&csv, gully_longitude(instance->point), 8);
        gully_csv_fixed(&csv, gully_latitude(instance->point), 8);
        gully_csv_fixed(&csv, (double)instance->height, 3);
    }
    gully_csv_end_row(&csv);
    return csv.to;
}

static bool stage_csv(GullyWorldFolder *folder, GullyError *error) {
    FILE *file = gully_files_add(folder->files, gully_folder_path(folder, "instances.csv"), error);
    if (!file) return false;
    gully_csv_header(&(GullyCsv){.file = file},
                     folder->world->terrain->surface->radius > 0
                         ? "species,x,y,z,scale,rotation,longitude,latitude,height"
                         : "species,x,y,z,scale,rotation");
    const GullyLines rows = {put_row, folder, folder->output->instances->count, MOST_ROW_BYTES};
    return gully_put_lines(file, &rows, folder->run, error);
}

/* On a sphere a model is tilted from the pole down to its latitude, and carried round to its
 * longitude: turns about z, x and z, whose first sets its own rotation. */
static void put_rotation(float out[4], const GullySurface *surface, const GullyInstance *instance) {
    const bool round = surface->radius > 0;
    const double round_to = round ? (gully_longitude(instance->point) + 90) * GULLY_DEGREE : 0;
    const double tilt = round ? (90 - gully_latitude(instance->point)) * GULLY_DEGREE : 0;
    const double sum = (round_to + (double)instance->rotation) / 2;
    const double difference = (round_to - (double)instance->rotation) / 2;
    gully_model_put(out, gully_vec3(sin(tilt / 2) * cos(difference),
                                    sin(tilt / 2) * sin(difference), cos(tilt / 2) * sin(sum)));
    out[3] = (float)(cos(tilt / 2) * cos(sum));
}

/* One block, from `positions`, holds all of the model's arrays. */
static bool make_model(const GullySpecies *species, uint32_t instances, GullyModel *model,
                       GullyError *error) {
    GullyModelVertex vertices[GULLY_MAX_MODEL_VERTICES];
    const size_t count = (size_t)gully_species_model(species, 0, vertices);
    /* Blades and eaves are seen from behind too, so their triangles go in both ways round. */
    const GullyModelShape shape = species->model;
    const bool thin = shape == GULLY_MODEL_PALM || shape == GULLY_MODEL_TUFT ||
                      shape == GULLY_MODEL_FLOWER || shape == GULLY_MODEL_HOUSE;
    *model = (GullyModel){
        .name = species->name,
        .vertex_count = (uint32_t)count,
        .triangle_count = (uint32_t)count / 3 * (thin ? 2 : 1),
        .positions = gully_allocate(9 * count + 10 * (size_t)instances, sizeof(float), error)};
    if (!model->positions) return false;
    model->normals = model->positions + 3 * count;
    model->translations = model->normals + 3 * count;
    model->scales = model->translations + 3 * (size_t)instances;
    model->rotations = model->scales + 3 * (size_t)instances;
    model->indices = (void *)(model->rotations + 4 * (size_t)instances);
    model->colours = (uint8_t *)(model->indices + 2 * count);
    for (size_t k = 0; k < count; k++) {
        const float *p = vertices[k].position, *n = vertices[k].normal;
        gully_model_put(model->positions + 3 * k,
                        gully_vec3((double)p[0], (double)p[1], (double)p[2]));
        gully_model_put(model->normals + 3 * k,
                        gully_vec3((double)n[0], (double)n[1], (double)n[2]));
        for (size_t c = 0; c < 3; c++)
            model->colours[3 * k + c] = gully_to_byte(vertices[k].colour[c]);
        model->indices[k] = model->indices[2 * count - 1 - k] = (uint32_t)k;
    }
    return true;
}

static void place_models(const GullyWorldFolder *folder, int32_t species, GullyModel *model) {
    const GullySurface *surface = folder->world->terrain->surface;
    const GullyInstances *all = folder->output->instances;
    /* A planet's metres are too many for a float. */
    const GullyVec3 origin = surface->radius > 0 ? all->items[0].point : gully_vec3(0, 0, 0);
    const GullyVec3 turned = gully_y_up(origin);
    model->origin[0] = turned.x;
    model->origin[1] = turned.y;
    model->origin[2] = turned.z;
    for (const GullyInstance *instance = all->items; instance < all->items + all->count;
         instance++) {
        if (instance->species != species) continue;
        const size_t k = model->instance_count++;
        gully_model_put(model->translations + 3 * k,
                        gully_sub(place_of(surface, instance), origin));
        put_rotation(model->rotations + 4 * k, surface, instance);
        for (size_t axis = 0; axis < 3; axis++) model->scales[3 * k + axis] = instance->scale;
    }
}

static bool stage_gltf(GullyWorldFolder *folder, const uint32_t *counts, GullyError *error) {
    const GullyWorldTables *tables = &folder->world->tables;
    GullyModel models[GULLY_MAX_SPECIES];
    int32_t species[GULLY_MAX_SPECIES], count = 0;
    bool ok = true;
    for (int32_t s = 0; ok && s < tables->species_count; s++) {
        if (counts[s] == 0) continue;
        ok = make_model(&tables->species[s], counts[s], &models[count], error);
        species[count++] = s;
    }
    if (ok) {
#pragma omp parallel for schedule(dynamic) num_threads(gully_run_threads(folder->run))
        for (int32_t k = 0; k < count; k++) place_models(folder, species[k], &models[k]);
        ok = gully_glb_stage(folder->files, gully_folder_path(folder, "instances.glb"), models,
                             (size_t)count, error);
    }
    for (int32_t k = 0; k < count; k++) gully_free(models[k].positions);
    return ok;
}

bool gully_world_stage_instances(GullyWorldFolder *folder, GullyError *error) {
    const GullyInstances *all = folder->output->instances;
    if (!all) return true;
    uint32_t counts[GULLY_MAX_SPECIES] = {0};
    for (size_t k = 0; k < all->count; k++) counts[all->items[k].species]++;

    const GullyArea area = folder->output->area;
    cJSON *entry = cJSON_AddObjectToObject(folder->index, "instances");
    cJSON_AddStringToObject(entry, "csv", "instances.csv");
    /* Importers refuse a scene with nothing in it. */
    if (all->count > 0) cJSON_AddStringToObject(entry, "gltf", "instances.glb");
    cJSON_AddItemToObject(
        entry, "region",
        cJSON_CreateDoubleArray((const double[]){area.west, area.south, area.east, area.north}, 4));
    cJSON_AddNumberToObject(entry, "count", (double)all->count);
    cJSON *by_species = cJSON_AddObjectToObject(entry, "species");
    for (int32_t s = 0; s < folder->world->tables.species_count; s++)
        if (counts[s])
            cJSON_AddNumberToObject(by_species, folder->world->tables.species[s].name, counts[s]);
    return stage_csv(folder, error) && (all->count == 0 || stage_gltf(folder, counts, error));
}
