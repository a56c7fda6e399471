#include "io/geojson.h"
#include "core/base/array.h"
#include "io/json.h"
#include "io/text.h"
#include <stdlib.h>
#include <string.h>

typedef struct Feature {
    GullyGeometry geometry;
    size_t first, count;
    char *properties; /* as JSON */
} Feature;

/* Features wait until the end, so that one projection serves all their points. */
struct GullyGeoJson {
    GullyFiles own; /* empty if the file is part of a set */
    FILE *stream;
    const GullyTerrain *terrain;
    Feature *features;
    double *x, *y;
    size_t feature_count, feature_room, point_count, x_room, y_room, longest;
    bool out_of_memory;
};

typedef struct Point {
    double x, y;
} Point;

/* ---- Collecting ---- */

GullyGeoJson *gully_geojson_stage(GullyFiles *files, const char *path, const GullyTerrain *terrain,
                                  GullyError *error) {
    GullyGeoJson *file = gully_allocate(1, sizeof *file, error);
    if (!file) return NULL;
    file->terrain = terrain;
    if (files || gully_files_claim(&file->own, path, GULLY_CLAIM_NAMED, error))
        file->stream = gully_files_add(files ? files : &file->own, path, error);
    if (file->stream) return file;
    gully_files_finish(&file->own, false, error);
    gully_free(file);
    return NULL;
}

GullyGeoJson *gully_geojson_open(const char *path, const GullyTerrain *terrain, GullyError *error) {
    return gully_geojson_stage(NULL, path, terrain, error);
}

static bool reserve(GullyGeoJson *file, size_t more_points) {
    const size_t points = file->point_count + more_points;
    Feature *features = gully_array_reserve(file->features, &file->feature_room,
                                            file->feature_count + 1, sizeof *features, NULL);
    double *x = gully_array_reserve(file->x, &file->x_room, points, sizeof *x, NULL);
    double *y = gully_array_reserve(file->y, &file->y_room, points, sizeof *y, NULL);
    if (features) file->features = features;
    if (x) file->x = x;
    if (y) file->y = y;
    return features && x && y;
}

static char *print_properties(const GullyProperty *properties, size_t count) {
    cJSON *object = cJSON_CreateObject();
    bool ok = true;
    for (const GullyProperty *at = properties; ok && count-- > 0; at++)
        ok = at->text ? cJSON_AddStringToObject(object, at->name, at->text)
                      : cJSON_AddNumberToObject(object, at->name, at->number);
    char *text = ok ? gully_json_print(object, false) : NULL;
    cJSON_Delete(object);
    return text;
}

void gully_geojson_add(GullyGeoJson *file, GullyGeometry geometry, const GullyVec3 *points,
                       size_t point_count, const GullyProperty *properties, size_t property_count) {
    static const size_t fewest_points[] = {1, 2, 3};
    if (file->out_of_memory || point_count < fewest_points[geometry]) return;
    char *text = reserve(file, point_count) ? print_properties(properties, property_count) : NULL;
    if (!text) {
        file->out_of_memory = true;
        return;
    }
    file->features[file->feature_count++] =
        (Feature){geometry, file->point_count, point_count, text};
    if (point_count > file->longest) file->longest = point_count;
    const bool round = file->terrain->surface->radius > 0;
    for (size_t k = 0; k < point_count; k++, file->point_count++) {
        file->x[file->point_count] = round ? gully_longitude(points[k]) : points[k].x;
        file->y[file->point_count] = round ? gully_latitude(points[k]) : points[k].y;
    }
}

/* ---- Writing ---- */

typedef struct Writer {
    FILE *stream;
    bool degrees;
    Point jump; /* a step longer than this goes round the back of the world */
    int decimals;
    Point *ring, *half, *piece; /* scratch */
} Writer;

/* Not with printf, which writes a comma for the point in many locales. */
static char *put_coordinate(const Writer *writer, char *to, double value) {
    const double digits = value * pow(10, writer->decimals);
    return fabs(digits) < 1e18
               ? gully_put_fixed(to, llrint(digits), writer->decimals)
               : stpcpy(to, isfinite(value) ? gully_number_text(value).text : "null");
}

static void put_point(const Writer *writer, const char *before, Point point) {
    char text[2 * GULLY_WORD_BYTES + 2];
    char *comma = put_coordinate(writer, text, point.x);
    *comma = ',';
    *put_coordinate(writer, comma + 1, point.y) = '\0';
    fprintf(writer->stream, "%s[%s]", before, text);
}

static bool jumps(const Writer *writer, Point from, Point to) {
    return fabs(to.x - from.x) > writer->jump.x || fabs(to.y - from.y) > writer->jump.y;
}

static Point crossing(Point from, Point to, double x) {
    return (Point){x, to.x == from.x ? from.y
                                     : from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x)};
}

/* A point on the date line takes its neighbour's side, or it would be split off alone. */
static void side_with_neighbours(Point *points, size_t count) {
    const double edge = 180 - 1e-6;
    size_t first = 0;
    while (first + 1 < count && fabs(points[first].x) > edge) first++;
    for (size_t k = 0; k < count; k++)
        if (fabs(points[k].x) > edge) points[k].x = copysign(180, points[k ? k - 1 : first].x);
}

static void put_line(const Writer *writer, Point *points, size_t count) {
    if (writer->degrees) side_with_neighbours(points, count);
    bool split = false;
    for (size_t k = 1; k < count; k++) split |= jumps(writer, points[k - 1], points[k]);
    fprintf(writer->stream, "\"%sLineString\",\"coordinates\":[", split ? "Multi" : "");
    put_point(writer, split ? "[" : "", points[0]);
    for (size_t k = 1; k < count; k++) {
        const Point from = points[k - 1], to = points[k];
        if (jumps(writer, from, to)) {
            /* On a wrapping plane each part just stops at its last vertex. */
            const double edge = copysign(180, from.x);
            const Point out = crossing(from, (Point){to.x + 2 * edge, to.y}, edge);
            const bool date_line = writer->degrees && fabs(to.x - from.x) > 180;
            if (!date_line || from.x != edge) put_point(writer, ",", date_line ? out : from);
            put_point(writer, "],[", date_line ? (Point){-edge, out.y} : to);
        }
        put_point(writer, ",", to);
    }
    fputs(split ? "]]" : "]", writer->stream);
}

/* Keeps the part of a ring where side · x is at most 180 (Sutherland and Hodgman 1974). */
static size_t clip(const Point *ring, size_t count, double shift, double side, Point *out) {
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        const Point from = {ring[k].x + shift, ring[k].y};
        const Point to = {ring[(k + 1) % count].x + shift, ring[(k + 1) % count].y};
        if (side * from.x < 180) out[kept++] = from;
        if ((side * from.x < 180) != (side * to.x < 180))
            out[kept++] = crossing(from, to, side * 180);
    }
    return kept;
}

/* Starts a ring round a pole where it crosses the date line nearest that pole, and closes it over
 * the pole, so that it is one piece. `turn` is 360 round the north pole and -360 round the south.
 */
static size_t close_over_pole(Point *ring, size_t count, double turn, Point *spare) {
    const double edge = turn / 2, pole = turn / 4;
    size_t last = 0;
    Point start = {-edge, -pole};
    double shift = 0;
    for (size_t k = 0; k < count; k++) {
        const double lap = floor((ring[k + 1].x + edge) / turn);
        if (floor((ring[k].x + edge) / turn) == lap) continue;
        const double line = fmax(floor((ring[k].x + edge) / turn), lap) * turn - edge;
        const Point cross = crossing(ring[k], ring[k + 1], line);
        if (cross.y * pole >= start.y * pole) {
            start.y = cross.y;
            last = k;
            shift = -edge - line;
        }
    }
    spare[0] = start;
    for (size_t k = 1; k <= count; k++) {
        const size_t at = last + k;
        spare[k] = ring[at > count ? at - count : at];
        spare[k].x += shift + (at > count ? turn : 0);
    }
    spare[count + 1] = (Point){edge, start.y};
    spare[count + 2] = (Point){edge, pole};
    spare[count + 3] = (Point){-edge, pole};
    memcpy(ring, spare, (count + 4) * sizeof *ring);
    return count + 4;
}

/* Makes the longitudes run on without a jump. */
static size_t unwrap(Point *ring, size_t count, Point *spare) {
    ring[count] = ring[0];
    for (size_t k = 1; k <= count; k++)
        ring[k].x = ring[k - 1].x + remainder(ring[k].x - ring[k - 1].x, 360);
    const double turn = ring[count].x - ring[0].x;
    return fabs(turn) < 180 ? count : close_over_pole(ring, count, copysign(360, turn), spare);
}

static void put_ring(const Writer *writer, const char *before, const Point *ring, size_t count) {
    fputs(before, writer->stream);
    for (size_t k = 0; k <= count; k++) put_point(writer, k ? "," : "[[", ring[k % count]);
    fputs("]]", writer->stream);
}

static void put_area(const Writer *writer, Point *ring, size_t count) {
    bool split = false;
    for (size_t k = 0; writer->degrees && k < count; k++)
        split |= fabs(ring[(k + 1) % count].x - ring[k].x) > 180;
    if (!split) {
        put_ring(writer, "\"Polygon\",\"coordinates\":", ring, count);
        return;
    }
    count = unwrap(ring, count, writer->half);
    fputs("\"MultiPolygon\",\"coordinates\":[", writer->stream);
    for (int32_t turns = -1, pieces = 0; turns <= 1; turns++) {
        const size_t half = clip(ring, count, 360.0 * turns, 1, writer->half);
        const size_t piece = clip(writer->half, half, 0, -1, writer->piece);
        if (piece >= 3) put_ring(writer, pieces++ ? "," : "", writer->piece, piece);
    }
    fputc(']', writer->stream);
}

static void put_feature(const Writer *writer, const GullyGeoJson *file, const Feature *feature) {
    for (size_t k = 0; k < feature->count; k++)
        writer->ring[k] = (Point){file->x[feature->first + k], file->y[feature->first + k]};
    fprintf(writer->stream, "%s\n{\"type\":\"Feature\",\"properties\":%s,\"geometry\":{\"type\":",
            feature == file->features ? "" : ",", feature->properties);
    if (feature->geometry == GULLY_GEOMETRY_POINT)
        put_point(writer, "\"Point\",\"coordinates\":", writer->ring[0]);
    else if (feature->geometry == GULLY_GEOMETRY_LINE)
        put_line(writer, writer->ring, feature->count);
    else
        put_area(writer, writer->ring, feature->count);
    fputs("}}", writer->stream);
}

/* Moves the points into their final coordinates. */
static Writer place_points(GullyGeoJson *file) {
    enum { DEGREE_DECIMALS = 6, METRE_DECIMALS = 3 };
    const GullyTerrain *terrain = file->terrain;
    const GullySurface *surface = terrain->surface;
    Writer writer = {.stream = file->stream, .jump = {HUGE_VAL, HUGE_VAL}};
    writer.degrees = surface->radius > 0 ||
                     gully_terrain_to_degrees(terrain, file->x, file->y, file->point_count);
    const bool mapped =
        writer.degrees || gully_terrain_to_map(terrain, file->x, file->y, file->point_count);
    writer.decimals = mapped ? DEGREE_DECIMALS : METRE_DECIMALS;
    if (writer.degrees) {
        writer.jump.x = 180;
        for (size_t k = 0; k < file->point_count; k++) file->x[k] = remainder(file->x[k], 360);
    }
    if (surface->radius == 0 && surface->border == GULLY_BORDER_WRAP) {
        double x[] = {0, surface->width}, y[] = {0, surface->height};
        if (!gully_terrain_to_degrees(terrain, x, y, 2)) gully_terrain_to_map(terrain, x, y, 2);
        writer.jump = (Point){fmin(fabs(x[1] - x[0]) / 2, writer.jump.x), fabs(y[1] - y[0]) / 2};
    }
    return writer;
}

static bool put_features(GullyGeoJson *file, GullyError *error) {
    if (file->out_of_memory)
        return GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory while writing GeoJSON");
    /* Unwrapping adds four points, and each clip can at most double them. */
    const size_t most = file->longest + 4;
    Writer writer = place_points(file);
    if (!(writer.ring = gully_allocate(7 * most, sizeof(Point), error))) return false;
    writer.half = writer.ring + most;
    writer.piece = writer.half + 2 * most;
    fputs("{\"type\":\"FeatureCollection\",\"features\":[", file->stream);
    for (size_t k = 0; k < file->feature_count; k++) put_feature(&writer, file, &file->features[k]);
    fputs("\n]}\n", file->stream);
    gully_free(writer.ring);
    return true;
}

bool gully_geojson_close(GullyGeoJson *file, GullyError *error) {
    const bool ok = gully_files_finish(&file->own, put_features(file, error), error);
    for (size_t k = 0; k < file->feature_count; k++) free(file->features[k].properties);
    free(file->features);
    free(file->x);
    free(file->y);
    gully_free(file);
    return ok;
}

/* ---- Rivers ---- */

static bool write_rivers(GullyFiles *files, const char *path, const GullyTerrain *terrain,
                         const GullyRivers *rivers, GullyError *error) {
    GullyVec3 *points = gully_allocate(rivers->vertex_count, sizeof *points, error);
    GullyGeoJson *file = points ? gully_geojson_stage(files, path, terrain, error) : NULL;
    for (uint32_t k = 0; file && k < rivers->vertex_count; k++)
        points[k] = gully_surface_position(terrain->surface, rivers->vertices[k]);
    for (uint32_t k = 0; file && k < rivers->count; k++) {
        const GullyRiver *river = &rivers->rivers[k];
        const GullyProperty properties[] = {{"order", NULL, river->order},
                                            {"drained_km2", NULL, round(river->flow) / 1e6},
                                            {"length_km", NULL, round(river->length * 1e3) / 1e6}};
        gully_geojson_add(file, GULLY_GEOMETRY_LINE, points + river->first, river->count,
                          properties, GULLY_COUNT(properties));
    }
    gully_free(points);
    return file && gully_geojson_close(file, error);
}

bool gully_rivers_stage(GullyFiles *files, const char *path, const GullyTerrain *terrain,
                        const GullyHydrologySettings *settings, const GullyRun *run,
                        GullyError *error) {
    GullyDrainage *drainage = gully_drainage_create(terrain, settings, run, error);
    GullyRivers *rivers = drainage ? gully_rivers_trace(drainage, terrain, error) : NULL;
    gully_drainage_destroy(drainage);
    const bool ok = rivers && write_rivers(files, path, terrain, rivers, error);
    gully_rivers_destroy(rivers);
    return ok;
}

bool gully_write_rivers(const char *path, const GullyTerrain *terrain,
                        const GullyHydrologySettings *settings, const GullyRun *run,
                        GullyError *error) {
    GullyFiles files = {0};
    const bool ok = gully_files_claim(&files, path, GULLY_CLAIM_NAMED, error) &&
                    gully_rivers_stage(&files, path, terrain, settings, run, error);
    return gully_files_finish(&files, ok, error);
}
