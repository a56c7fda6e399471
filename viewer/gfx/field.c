/* A chart is a layer of an array texture. On a sphere it also holds the last row and column, which
 * other charts own, and a ring of ghosts. These continue the chart's own grid in a straight line,
 * where the next chart's bends, so that slopes taken across a seam are true. */
#include "viewer/gfx/field.h"
#include <gully/refresh.h>
#include <string.h>

enum { PATCH_SIDE = TILE_SIDE + 3, PATCH_TEXELS = PATCH_SIDE * PATCH_SIDE };

#define SECONDS_PER_UPLOAD 0.005

typedef struct Ghost {
    int32_t texel;
    GullyWeights weights;
} Ghost;

/* What a tile's texels are made from, beside its own vertices. Found at its first upload. */
typedef struct Links {
    bool found;
    Ghost *ghosts;
    int32_t *sources; /* tiles */
    int32_t ghost_count, source_count;
} Links;

struct Field {
    const GullySurface *surface;
    Tiling tiling;
    /* A Delaunay mesh's relief also holds the gradient, from normals that are kept up to date. On
     * charts, the shaders find it. */
    GullyRefresher *refresher;
    float *normals, *refreshed; /* and the heights that they were made from */
    GLuint texture;
    uint8_t *stale, *noted; /* by tile */
    Links *links;
    int32_t next; /* the tile to start from, so that every one gets its turn */
    UploadStats uploads;
    float channels[FIELD_CHANNELS][PATCH_TEXELS];
    float texels[FIELD_CHANNELS * PATCH_TEXELS];
};

int32_t field_margin(const GullySurface *surface) {
    return surface->chart_count > 0 && surface->radius > 0;
}

static bool create_texture(Field *field, GLenum format, GullyError *error) {
    const int32_t extra = 3 * field_margin(field->surface);
    const int32_t width = field->tiling.columns + extra, height = field->tiling.rows + extra;
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (width > limit || height > limit)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED,
                          "this terrain needs textures of %d x %d, and the graphics driver stops "
                          "at %d a side; view it at a lower --level",
                          width, height, limit);
    field->texture = texture_create(GL_TEXTURE_2D_ARRAY, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)format, width, height, field->tiling.charts, 0,
                 GL_RED, GL_FLOAT, NULL);
    return glGetError() != GL_OUT_OF_MEMORY ||
           GULLY_FAIL(error, GULLY_NO_MEMORY,
                      "the graphics memory cannot hold this terrain; view it at a lower --level");
}

Field *field_create(const GullySurface *surface, GLenum format, GullyError *error) {
    Field *field = gully_allocate(1, sizeof *field, error);
    if (!field) return NULL;
    field->surface = surface;
    field->tiling = tiling_of(surface);
    const size_t count = (size_t)field->tiling.count;
    field->stale = gully_allocate(2, count, error);
    field->links = gully_allocate(count, sizeof *field->links, error);
    if (!field->stale || !field->links || !create_texture(field, format, error)) {
        field_destroy(field);
        return NULL;
    }
    field->noted = field->stale + count;
    field_touch(field, NULL);
    return field;
}

Field *field_create_relief(const GullySurface *surface, GullyError *error) {
    Field *field = field_create(surface, surface->mesh ? GL_RGBA32F : GL_R32F, error);
    if (!field || !surface->mesh) return field;
    if ((field->normals = gully_allocate(surface->vertex_count, sizeof(float[3]), error)) &&
        (field->refreshed = gully_allocate(surface->vertex_count, sizeof(float), error)) &&
        (field->refresher = gully_refresher_create(surface, &(GullyRun){.threads = 1}, error))) {
        for (uint32_t v = 0; v < surface->vertex_count; v++) field->refreshed[v] = INFINITY;
        return field;
    }
    field_destroy(field);
    return NULL;
}

void field_destroy(Field *field) {
    if (!field) return;
    for (int32_t t = 0; field->links && t < field->tiling.count; t++) {
        gully_free(field->links[t].ghosts);
        gully_free(field->links[t].sources);
    }
    glDeleteTextures(1, &field->texture);
    gully_refresher_destroy(field->refresher);
    gully_free(field->normals);
    gully_free(field->refreshed);
    gully_free(field->links);
    gully_free(field->stale);
    gully_free(field);
}

void field_touch(Field *field, const uint8_t *changed_tiles) {
    for (int32_t t = 0; t < field->tiling.count - 1; t++) {
        const Links *links = &field->links[t];
        field->stale[t] |= !changed_tiles || changed_tiles[t];
        for (int32_t k = 0; k < links->source_count && !field->stale[t]; k++)
            field->stale[t] = changed_tiles[links->sources[k]];
    }
}

/* The tile with its share of the chart's border. */
static Tile patch_of(const Field *field, int32_t index) {
    Tile patch = tiling_tile(&field->tiling, index);
    if (!field_margin(field->surface)) return patch;
    if (patch.i + patch.columns == field->tiling.columns) patch.columns += 2;
    if (patch.j + patch.rows == field->tiling.rows) patch.rows += 2;
    patch.columns += patch.i == 0;
    patch.rows += patch.j == 0;
    patch.i -= patch.i == 0;
    patch.j -= patch.j == 0;
    return patch;
}

static void note_source(Field *field, uint32_t vertex) {
    field->noted[tiling_find(&field->tiling, vertex)] = 1;
}

static GullyWeights ghost_weights(const GullySurface *surface, int32_t chart, int32_t i,
                                  int32_t j) {
    const int32_t edge_i = gully_clampi(i, 0, surface->columns);
    const int32_t edge_j = gully_clampi(j, 0, surface->rows);
    const GullyVec3 edge = gully_chart_position(surface, (GullyChartPoint){chart, edge_i, edge_j});
    const GullyVec3 inside =
        gully_chart_position(surface, (GullyChartPoint){chart, 2 * edge_i - i, 2 * edge_j - j});
    return gully_surface_weights(surface, gully_sub(gully_scale(edge, 2), inside));
}

static void find_border(Field *field, Tile patch, Links *links) {
    const int32_t n = field->tiling.columns;
    if (patch.i >= 0 && patch.j >= 0 && patch.i + patch.columns < n && patch.j + patch.rows < n)
        return;
    /* Without the memory for ghosts, the next chart's own vertices stand in. */
    links->ghosts = gully_allocate(4, PATCH_SIDE * sizeof(Ghost), NULL);
    for (int32_t texel = 0; texel < patch.columns * patch.rows; texel++) {
        const int32_t i = patch.i + texel % patch.columns, j = patch.j + texel / patch.columns;
        if (links->ghosts && (i < 0 || j < 0 || i > n || j > n)) {
            const Ghost ghost = {texel, ghost_weights(field->surface, patch.chart, i, j)};
            links->ghosts[links->ghost_count++] = ghost;
            for (int32_t k = 0; k < 3; k++) note_source(field, ghost.weights.vertex[k]);
        } else if (i == n || j == n) {
            note_source(field, gully_chart_vertex(field->surface, patch.chart, i, j));
        }
    }
}

static void find_neighbours(Field *field, Tile patch) {
    for (uint32_t v = patch.first; v < patch.first + (uint32_t)patch.columns; v++) {
        uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
        const int32_t count = gully_surface_neighbours(field->surface, v, neighbours);
        for (int32_t k = 0; k < count; k++) note_source(field, neighbours[k]);
    }
}

static void find_links(Field *field, Tile patch, Links *links) {
    links->found = true;
    memset(field->noted, 0, (size_t)field->tiling.count);
    if (field_margin(field->surface)) find_border(field, patch, links);
    if (field->refresher) find_neighbours(field, patch);
    size_t count = 0;
    for (int32_t t = 0; t < field->tiling.count; t++) count += field->noted[t];
    links->sources = count ? gully_allocate(count, sizeof(int32_t), NULL) : NULL;
    for (int32_t t = 0; links->sources && t < field->tiling.count; t++)
        if (field->noted[t]) links->sources[links->source_count++] = t;
}

static void read_patch(const Field *field, Tile patch, const Links *links, const float *values,
                       float *out) {
    if (field->surface->chart_count == 0) {
        memcpy(out, values + patch.first, (size_t)patch.columns * sizeof(float));
        return;
    }
    gully_chart_read(field->surface, values, patch.chart, patch.i, patch.j, patch.columns,
                     patch.rows, out, (size_t)patch.columns);
    for (int32_t g = 0; g < links->ghost_count; g++) {
        const GullyWeights *weights = &links->ghosts[g].weights;
        double sum = 0;
        for (int32_t k = 0; k < 3; k++)
            sum += weights->weight[k] * (double)values[weights->vertex[k]];
        out[links->ghosts[g].texel] = (float)sum;
    }
}

static void refresh_tile(Field *field, Tile tile, const float *heights) {
    uint32_t changed[TILE_VERTICES], count = 0;
    for (uint32_t v = tile.first; v < tile.first + (uint32_t)tile.columns; v++) {
        if (heights[v] != field->refreshed[v] && !(isnan(heights[v]) && isnan(field->refreshed[v])))
            changed[count++] = v;
        field->refreshed[v] = heights[v];
    }
    gully_refresh(field->refresher, heights, changed, count,
                  (GullyVertexBuffer){.normals = field->normals});
}

static void read_gradient(Field *field, Tile patch, const Links *links, const float *heights) {
    refresh_tile(field, patch, heights);
    for (int32_t k = 0; k < links->source_count; k++)
        refresh_tile(field, tiling_tile(&field->tiling, links->sources[k]), heights);
    const GullySurface *surface = field->surface;
    for (int32_t k = 0; k < patch.columns; k++) {
        const uint32_t vertex = patch.first + (uint32_t)k;
        const float *parts = field->normals + 3 * (size_t)vertex;
        const GullyVec3 normal = gully_vec3((double)parts[0], (double)parts[1], (double)parts[2]);
        const GullyVec3 up = gully_surface_up(surface, gully_surface_position(surface, vertex));
        /* The gradient is per metre at height 0, where high ground is narrower. */
        const double stretch =
            surface->radius > 0 ? 1 + (double)heights[vertex] / surface->radius : 1;
        const GullyVec3 rise = gully_scale(gully_add_scaled(up, normal, -1 / gully_dot(normal, up)),
                                           isnan(heights[vertex]) ? 0 : stretch);
        field->channels[1][k] = (float)rise.x;
        field->channels[2][k] = (float)rise.y;
        field->channels[3][k] = (float)rise.z;
    }
}

static void upload_tile(Field *field, int32_t index, const float *const *layers, int32_t count) {
    static const GLenum formats[FIELD_CHANNELS] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    const double start = gully_seconds();
    const Tile patch = patch_of(field, index);
    Links *links = &field->links[index];
    if (!links->found) find_links(field, patch, links);
    for (int32_t c = 0; c < count; c++)
        read_patch(field, patch, links, layers[c], field->channels[c]);
    if (field->refresher) {
        read_gradient(field, patch, links, layers[0]);
        count = FIELD_CHANNELS;
    }
    for (int32_t c = 0; count > 1 && c < count; c++)
        for (int32_t k = 0; k < patch.columns * patch.rows; k++)
            field->texels[k * count + c] = field->channels[c][k];

    const double packed = gully_seconds();
    const int32_t margin = field_margin(field->surface);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, patch.i + margin, patch.j + margin, patch.chart,
                    patch.columns, patch.rows, 1, formats[count - 1], GL_FLOAT,
                    count > 1 ? field->texels : field->channels[0]);
    field->uploads.tiles++;
    field->uploads.prepare += packed - start;
    field->uploads.upload += gully_seconds() - packed;
}

bool field_upload(Field *field, const float *const *layers, int32_t count) {
    const double deadline = gully_seconds() + SECONDS_PER_UPLOAD;
    const int32_t tiles = field->tiling.count - 1;
    glBindTexture(GL_TEXTURE_2D_ARRAY, field->texture);
    for (int32_t turn = 0, sent = 0; turn < tiles; turn++) {
        if (field->stale[field->next]) {
            if (sent++ && gully_seconds() > deadline) return false;
            upload_tile(field, field->next, layers, count);
            field->stale[field->next] = 0;
        }
        field->next = (field->next + 1) % tiles;
    }
    return true;
}

void field_bind(const Field *field, GLuint program, const char *name, int32_t unit) {
    program_texture(program, name, unit, GL_TEXTURE_2D_ARRAY, field ? field->texture : 0);
}

void field_take_uploads(Field *field, UploadStats *sum) {
    sum->tiles += field->uploads.tiles;
    sum->prepare += field->uploads.prepare;
    sum->upload += field->uploads.upload;
    field->uploads = (UploadStats){0};
}
