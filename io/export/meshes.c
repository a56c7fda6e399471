/* Turns a terrain, or each of its tiles, into a textured model within a budget of triangles. */
#include "io/export/job.h"
#include "io/export/unwrap.h"
#include "io/path.h"
#include <gully/tin.h>

enum { LARGEST_OWN_TEXTURE = 4096, SMALLEST_OWN_TEXTURE = 256, POLE_TRIANGLES = 4, TEXTURES = 2 };

typedef struct Piece {
    const GullyExportJob *job;
    const GullyTerrain *terrain; /* the job's, or a tile of it */
    GullyWindow window;          /* of a tile */
    GullySelection selection;    /* empty if every vertex fits the budget */
    const GullySurface *surface; /* the selection's or the terrain's */
    GullyView texture;
    GullyModelVertex *corners;
    GullyVec3 *normals;
    uint32_t *indices, triangle_count;
} Piece;

bool gully_is_mesh_path(const char *path) {
    return gully_has_extension(path, ".glb") || gully_has_extension(path, ".obj") ||
           gully_has_extension(path, ".ply");
}

static GullyView texture_view(const GullySurface *surface, int32_t size) {
    const GullyView own = gully_view(surface, GULLY_PROJECTION_MAP, 0);
    const int32_t longer = gully_maxi(own.width, own.height);
    if (size == 0) size = gully_clampi(longer, SMALLEST_OWN_TEXTURE, LARGEST_OWN_TEXTURE);
    const double scale = (double)size / longer;
    return (GullyView){.width = (int32_t)fmax(2, round(own.width * scale)),
                       .height = (int32_t)fmax(2, round(own.height * scale))};
}

static bool choose_vertices(Piece *piece) {
    const GullyExportJob *job = piece->job;
    const uint32_t budget = (uint32_t)job->settings.triangles;
    piece->surface = piece->terrain->surface;
    /* Tiles follow the largest, so that they agree along their edges. */
    const GullyWindow largest =
        job->settings.tile ? gully_tile_window(job, 0, 0) : (GullyWindow){0};
    const double cells = (largest.columns - 1.0) * (largest.rows - 1.0);
    const double whole = job->settings.tile ? 2 * cells : (double)piece->surface->triangle_count;
    if (whole + (piece->surface->shape == GULLY_TIN_SPHERE ? POLE_TRIANGLES : 0) <= budget)
        return true;
    const double step =
        fmax(sqrt(2 * cells / budget), 8.0 * (largest.columns + largest.rows) / budget);
    if (!gully_simplify(piece->terrain, budget, job->settings.tile ? (int32_t)ceil(step) : 0,
                        &piece->selection, job->run, job->error))
        return false;
    piece->surface = piece->selection.surface;
    return true;
}

static uint32_t own_vertex(const Piece *piece, uint32_t vertex) {
    return piece->selection.vertices ? piece->selection.vertices[vertex] : vertex;
}

/* The vertex of the whole terrain, so that two tiles give an edge the same bits. */
static uint32_t whole_vertex(const Piece *piece, uint32_t vertex) {
    vertex = own_vertex(piece, vertex);
    if (piece->terrain == piece->job->terrain) return vertex;
    const GullyChartPoint at = gully_chart_point(piece->terrain->surface, vertex);
    return gully_chart_vertex(piece->job->terrain->surface, 0, piece->window.column + (int32_t)at.i,
                              piece->window.row + (int32_t)at.j);
}

static void place_corner(const Piece *piece, uint32_t vertex) {
    const GullyTerrain *whole = piece->job->terrain;
    const GullySurface *own = piece->terrain->surface;
    const uint32_t source = whole_vertex(piece, vertex);
    const GullyVec3 point = gully_surface_position(whole->surface, source);
    const GullyVec3 pixel = gully_view_pixel(
        own, &piece->texture, gully_surface_position(own, own_vertex(piece, vertex)));
    piece->corners[vertex] = (GullyModelVertex){
        .position = gully_add_scaled(point, gully_surface_up(whole->surface, point),
                                     (double)whole->heights[source]),
        .u = (pixel.x + 0.5) / piece->texture.width,
        .v = (pixel.y + 0.5) / piece->texture.height};
}

/* Drops the triangles that touch a void, and sums the others' normals at their corners. */
static void gather_triangles(Piece *piece) {
    const uint64_t count = piece->surface->triangle_count;
    gully_surface_triangles(piece->surface, 0, count, piece->indices);
    for (size_t t = 0; t < count; t++) {
        const uint32_t *index = piece->indices + 3 * t;
        const GullyVec3 origin = piece->corners[index[0]].position;
        const GullyVec3 normal = gully_cross(gully_sub(piece->corners[index[1]].position, origin),
                                             gully_sub(piece->corners[index[2]].position, origin));
        if (!isfinite(normal.x + normal.y + normal.z)) continue;
        for (size_t k = 0; k < 3; k++)
            piece->normals[index[k]] = gully_add(piece->normals[index[k]], normal);
        memmove(piece->indices + 3 * (size_t)piece->triangle_count++, index, 3 * sizeof *index);
    }
}

static void shade_corner(const Piece *piece, uint32_t vertex, const GullySea *sea,
                         const float *const *pigments, const float *snow) {
    const GullyExportJob *job = piece->job;
    const GullyTerrain *whole = job->terrain;
    const uint32_t source = whole_vertex(piece, vertex);
    const GullyVec3 up =
        gully_surface_up(whole->surface, gully_surface_position(whole->surface, source));
    GullyVec3 normal = gully_unit(piece->normals[vertex]);
    if (job->settings.tile && gully_surface_on_rim(piece->surface, vertex))
        normal = gully_surface_normal(whole->surface, whole->heights, source);
    if (!(gully_dot(normal, up) > 0)) normal = up;
    GullyModelVertex *corner = &piece->corners[vertex];
    corner->normal = piece->normals[vertex] = normal;

    const bool wet = gully_is_sea(sea, source);
    const double slope = gully_length(gully_cross(normal, up)) / gully_dot(normal, up);
    GullyVec3 colour =
        pigments && !wet
            ? gully_vec3((double)pigments[0][source], (double)pigments[1][source],
                         (double)pigments[2][source])
            : gully_palette_colour(
                  &job->settings.palette,
                  gully_tinting_level(&job->tinting, (double)whole->heights[source], wet),
                  slope * job->tinting.exaggeration);
    const double *white = job->settings.palette.snow;
    if (snow && snow[source] > 0)
        colour =
            gully_add_scaled(colour, gully_sub(gully_vec3(white[0], white[1], white[2]), colour),
                             (double)snow[source]);
    gully_picture_set(&(GullyPicture){1, 1, corner->colour}, 0, 0, colour);
}

static bool shape_piece(Piece *piece, GullyModel *model) {
    const GullyExportJob *job = piece->job;
    const uint32_t count = piece->surface->vertex_count;
    piece->corners = gully_allocate(count, sizeof *piece->corners, job->error);
    piece->normals = gully_allocate(count, sizeof *piece->normals, job->error);
    piece->indices =
        gully_allocate(piece->surface->triangle_count, 3 * sizeof *piece->indices, job->error);
    if (!piece->corners || !piece->normals || !piece->indices) return false;
#pragma omp parallel for num_threads(gully_run_threads(job->run)) if (count > 4096)
    for (uint32_t v = 0; v < count; v++) place_corner(piece, v);
    gather_triangles(piece);
    const GullySea sea = gully_terrain_sea(job->terrain);
    const float *pigments[3];
    const bool pigmented = gully_find_pigments(job->terrain, pigments);
    const float *snow = gully_terrain_layer(job->terrain, GULLY_LAYER_SNOW);
#pragma omp parallel for num_threads(gully_run_threads(job->run)) if (count > 4096)
    for (uint32_t v = 0; v < count; v++)
        shade_corner(piece, v, &sea, pigmented ? pigments : NULL, snow);
    return gully_model_build(model, piece->corners, count, piece->indices, piece->triangle_count,
                             job->error);
}

/* Deflate runs on one thread, so the two are packed side by side. */
static bool pack(const GullyExportJob *job, GullyPicture *pictures[TEXTURES],
                 GullyTexture *maps[TEXTURES]) {
#pragma omp parallel for num_threads(gully_mini(TEXTURES, gully_run_threads(job->run)))
    for (size_t k = 0; k < TEXTURES; k++)
        maps[k]->png = gully_png_encode(pictures[k]->rgb, pictures[k]->width, pictures[k]->height,
                                        3, &maps[k]->size, NULL);
    return (maps[0]->png && maps[1]->png) ||
           GULLY_FAIL(job->error, GULLY_NO_MEMORY, "out of memory for the mesh's textures");
}

static bool bake(const Piece *piece, GullyModel *model) {
    const GullyExportJob *job = piece->job;
    const char *colours =
        gully_is_picture_layer(job->output.layer) ? job->output.layer : GULLY_PICTURE_COLOUR;
    const GullyBaseMesh base = {piece->surface, piece->normals};
    GullyPicture *pictures[TEXTURES] = {
        gully_export_picture(job, piece->terrain, colours, &piece->texture)};
    if (pictures[0])
        pictures[1] =
            gully_bake_normals(piece->terrain, &piece->texture, &base, job->run, job->error);
    const bool ok = pictures[1] &&
                    pack(job, pictures, (GullyTexture *[]){&model->colour_map, &model->normal_map});
    for (size_t k = 0; k < TEXTURES; k++) gully_picture_destroy(pictures[k]);
    return ok;
}

static bool stage_model(GullyExportJob *job, const Piece *piece, const char *path,
                        GullyModel *model) {
    if (gully_has_extension(path, ".ply"))
        return gully_ply_stage(job->files, path, model, job->error);
    if (!bake(piece, model)) return false;
    return gully_has_extension(path, ".obj")
               ? gully_obj_stage(job->files, path, model, job->run, job->error)
               : gully_glb_stage(job->files, path, model, 1, job->error);
}

/* A piece that is all void gives no file. */
static bool stage_piece(GullyExportJob *job, const GullyTerrain *terrain, GullyWindow window,
                        const char *path, uint64_t *triangles) {
    Piece piece = {.job = job,
                   .terrain = terrain,
                   .window = window,
                   .texture = texture_view(terrain->surface, job->settings.texture_size)};
    GullyModel model = {.name = "terrain", .wraps = terrain->surface->radius > 0};
    const bool ok = choose_vertices(&piece) && shape_piece(&piece, &model) &&
                    (model.triangle_count == 0 || stage_model(job, &piece, path, &model));
    *triangles += model.triangle_count;
    gully_model_release(&model);
    gully_selection_release(&piece.selection);
    gully_free(piece.corners);
    gully_free(piece.normals);
    gully_free(piece.indices);
    return ok;
}

static bool stage_tiles(GullyExportJob *job, uint64_t *triangles) {
    const GullyExportTiles tiles = gully_export_tiles(job);
    bool ok = gully_export_plan_tiles(job);
    for (int32_t y = 0; ok && y < tiles.down; y++)
        for (int32_t x = 0; ok && x < tiles.across; x++) {
            const GullyWindow window = gully_tile_window(job, x, y);
            GullyTerrain *tile = gully_export_cut(job->terrain, window, job->error);
            ok = tile &&
                 stage_piece(job, tile, window, gully_tile_path(job->path, x, y).text, triangles);
            gully_terrain_destroy(tile);
        }
    return ok;
}

static bool plan_meshes(GullyExportJob *job) {
    enum { MODEL_BYTES = 190 }; /* for each vertex of a model */
    const GullySurface *surface = job->terrain->surface;
    const int32_t tile = job->settings.tile;
    const double vertices =
        tile ? fmin((double)tile * tile, surface->vertex_count) : surface->vertex_count;
    const GullyView texture =
        texture_view(surface, job->settings.texture_size ? job->settings.texture_size
                              : tile                     ? gully_mini(tile, LARGEST_OWN_TEXTURE)
                                                         : 0);
    const double textures =
        gully_has_extension(job->path, ".ply")
            ? 0
            : TEXTURES * gully_export_picture_bytes(job) * texture.width * texture.height;
    gully_export_count_memory(job, MODEL_BYTES * fmin(vertices, job->settings.triangles / 2.0) +
                                       textures);
    return gully_export_plan_tiles(job) && gully_export_claim_tiles(job, job->path, NULL);
}

bool gully_export_meshes(GullyExportJob *job) {
    const GullySurface *surface = job->terrain->surface;
    /* A plane that wraps ends with its first row and column again, so that copies join. */
    if (surface->border == GULLY_BORDER_WRAP &&
        !gully_export_extend(job, surface->columns + 1, surface->rows + 1))
        return false;
    if (job->planning) return plan_meshes(job);
    uint64_t triangles = 0;
    if (!(job->settings.tile
              ? stage_tiles(job, &triangles)
              : stage_piece(job, job->terrain, (GullyWindow){0}, job->path, &triangles)))
        return false;
    if (triangles == 0)
        return GULLY_FAIL(job->error, GULLY_BAD_DATA,
                          "the terrain has no triangle without a void, so there is no mesh");
    surface = job->terrain->surface;
    gully_note(job->notes, "%llu triangles, from the terrain's %llu; in metres, with %s",
               (unsigned long long)triangles, (unsigned long long)surface->triangle_count,
               surface->radius > 0 ? "the north pole along +Y" : "+X east, +Y up and -Z north");
    return true;
}
