#include "io/raster/sidecars.h"
#include "io/path.h"
#include "io/text.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_SIDECAR_BYTES = 16 << 20 };

static const char spaces[] = " \t\r\n";

static const char *beside(const char *path, const char *suffix, bool replace, char *name) {
    const size_t stem = replace ? (size_t)(gully_extension(path) - path) : strlen(path);
    snprintf(name, GULLY_SIDECAR_NAME_SIZE, "%.*s%s", (int)stem, path, suffix);
    return name;
}

/* NULL for a format that has no world file. */
static const char *world_suffix(const char *path) {
    if (gully_has_extension(path, ".png")) return ".pgw";
    if (gully_has_extension(path, ".pgm")) return ".wld";
    return gully_has_extension(path, ".tif") || gully_has_extension(path, ".tiff") ? ".tfw" : NULL;
}

bool gully_find_beside(const char *path, const char *suffix, bool replace, char *name) {
    if (!suffix) return false;
    if (access(beside(path, suffix, replace, name), F_OK) == 0) return true;
    for (char *letter = name + strlen(name) - strlen(suffix); *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return access(name, F_OK) == 0;
}

bool gully_read_beside(const char *path, const char *suffix, bool replace, char **text,
                       GullyError *error) {
    char name[GULLY_SIDECAR_NAME_SIZE];
    *text = NULL;
    if (!gully_find_beside(path, suffix, replace, name)) return true;
    size_t size;
    *text = gully_file_read(name, MAX_SIDECAR_BYTES, &size, error);
    if (*text && strncmp(*text, "\xef\xbb\xbf", 3) == 0) memmove(*text, *text + 3, size - 2);
    return *text != NULL;
}

static bool read_numbers(const char *text, const char *separators, double *values, int32_t count) {
    for (int32_t k = 0; k < count; k++) {
        text += strspn(text, separators);
        const size_t size = strcspn(text, separators);
        values[k] = gully_number_in(text, size);
        if (isnan(values[k])) return false;
        text += size;
    }
    return true;
}

/* The text in the first element whose start tag holds `mark`, with entities undone. */
static bool element_text(const char *xml, const char *mark, char text[GULLY_CRS_SIZE]) {
    static const struct {
        const char *entity;
        char character;
    } entities[] = {
        {"&quot;", '"'}, {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&apos;", '\''}};
    const char *from = strstr(xml, mark);
    from = from ? strchr(from, '>') : NULL;
    if (!from) return false;
    size_t size = 0;
    for (from++; *from && *from != '<' && size + 1 < GULLY_CRS_SIZE; size++) {
        size_t k = 0;
        while (k < GULLY_COUNT(entities) &&
               strncmp(from, entities[k].entity, strlen(entities[k].entity)) != 0)
            k++;
        text[size] = k < GULLY_COUNT(entities) ? entities[k].character : *from;
        from += k < GULLY_COUNT(entities) ? strlen(entities[k].entity) : 1;
    }
    text[size] = '\0';
    return true;
}

static double element_number(const char *xml, const char *mark) {
    char text[GULLY_CRS_SIZE];
    return element_text(xml, mark, text) ? gully_number_in(text, strlen(text)) : (double)NAN;
}

static double metres_in(const char *unit) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1},
                 {"metre", 1},
                 {"meter", 1},
                 {"metres", 1},
                 {"meters", 1},
                 {"cm", 0.01},
                 {"km", 1000},
                 {"ft", 0.3048},
                 {"foot", 0.3048},
                 {"feet", 0.3048},
                 {"US survey foot", 1200.0 / 3937}};
    for (size_t k = 0; k < GULLY_COUNT(units); k++)
        if (strcasecmp(unit, units[k].name) == 0) return units[k].metres;
    return 0;
}

static void read_scale(const char *xml, const char *const marks[3], GullyRaster *raster) {
    const double scale = element_number(xml, marks[0]), offset = element_number(xml, marks[1]);
    char name[GULLY_CRS_SIZE];
    const double unit = element_text(xml, marks[2], name) ? metres_in(name) : 0;
    if (!isnormal(scale) && !isfinite(offset) && unit == 0) return;
    /* Without a unit here, the one from a TIFF's keys stands. */
    const double metres = unit > 0 ? unit : raster->scale;
    raster->scale = (isnormal(scale) ? scale : 1) * metres;
    raster->offset = (isfinite(offset) ? offset : 0) * metres;
    raster->measured = true;
}

void gully_read_gdal_metadata(const char *xml, GullyRaster *raster) {
    read_scale(xml, (const char *[]){"role=\"scale\"", "role=\"offset\"", "role=\"unittype\""},
               raster);
}

static void read_aux(const char *xml, GullyRaster *raster) {
    GullyPlace *place = &raster->label.place;
    char text[GULLY_CRS_SIZE];
    if (element_text(xml, "<GeoTransform", text) &&
        read_numbers(text, " ,\t\r\n", place->transform, 6))
        place->known = true;
    if (element_text(xml, "<SRS", text) && gully_place_set_crs(place, text))
        place->keys.word_count = 0;
    if (raster->scale == 1 && raster->offset == 0)
        read_scale(xml, (const char *[]){"<Scale", "<Offset", "<UnitType"}, raster);
    const double nodata = element_number(xml, "<NoDataValue");
    if (!isnan(nodata)) raster->label.nodata = nodata;
}

/* A world file gives the steps first, and then the centre of the first pixel. */
static void read_world_file(const GullyInput *input, const char *text, GullyPlace *place) {
    double w[6];
    place->known = read_numbers(text, spaces, w, 6);
    if (!place->known) {
        gully_note(input->notes, "%s: its world file is not six numbers, and is set aside",
                   input->path);
        return;
    }
    const double transform[] = {w[4] - (w[0] + w[2]) / 2, w[0], w[2],
                                w[5] - (w[1] + w[3]) / 2, w[1], w[3]};
    memcpy(place->transform, transform, sizeof transform);
}

static void read_prj(const GullyInput *input, const char *text, GullyPlace *place) {
    if (gully_place_set_crs(place, text + strspn(text, spaces))) return;
    /* ArcInfo's older form has a keyword and a value on each line. */
    const char *units = strcasestr(text, "\nUnits");
    if (units) units += strlen("\nUnits") + strspn(units + strlen("\nUnits"), spaces);
    if (units && strncasecmp(units, "DD", 2) == 0) place->degrees = true;
    if (units && strncasecmp(units, "METER", 5) == 0) place->unit = 1;
    if (units && strncasecmp(units, "FEET", 4) == 0) place->unit = metres_in("US survey foot");
    gully_note(input->notes,
               "%s: the coordinate system in its .prj is not one that PROJ reads, and is not kept",
               input->path);
}

bool gully_read_sidecars(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    GullyPlace *place = &raster->label.place;
    char *text;
    if (!gully_read_beside(input->path, ".aux.xml", false, &text, error)) return false;
    if (text) read_aux(text, raster);
    gully_free(text);
    const char *world = world_suffix(input->path);
    const char *const suffixes[] = {world, world ? ".wld" : NULL, world ? "w" : NULL};
    for (size_t k = 0; k < GULLY_COUNT(suffixes) && !place->known; k++) {
        if (!gully_read_beside(input->path, suffixes[k], suffixes[k] && *suffixes[k] == '.', &text,
                               error))
            return false;
        if (text) read_world_file(input, text, place);
        gully_free(text);
    }
    /* A labelled raster has its own system, and a .prj of the same name is another file's. */
    if (!place->known || *place->crs || place->keys.word_count || raster->label_text) return true;
    if (!gully_read_beside(input->path, ".prj", true, &text, error)) return false;

    if (text) read_prj(input, text, place);
    gully_free(text);
    return true;
}

static void put_xml_text(FILE *stream, const char *text) {
    for (; *text; text++) {
        if (*text == '&')
            fputs("&amp;", stream);
        else if (*text == '<')
            fputs("&lt;", stream);
        else if (*text == '>')
            fputs("&gt;", stream);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, stream);
    }
}

static void put_aux(FILE *stream, const GullyRaster *raster) {
    const GullyLabel *label = &raster->label;
    char wkt[GULLY_CRS_SIZE];
    fputs("<PAMDataset>\n", stream);
    if (gully_place_wkt(&label->place, false, wkt)) {
        fputs("  <SRS>", stream);
        put_xml_text(stream, wkt);
        fputs("</SRS>\n", stream);
    }
    fputs("  <GeoTransform>", stream);
    for (size_t k = 0; k < GULLY_COUNT(label->place.transform); k++)
        fprintf(stream, "%s%s", k ? ", " : "", gully_number_text(label->place.transform[k]).text);
    fputs("</GeoTransform>\n  <PAMRasterBand band=\"1\">\n", stream);
    if (!isnan(label->nodata))
        fprintf(stream, "    <NoDataValue>%s</NoDataValue>\n",
                gully_number_text(label->nodata).text);
    fprintf(stream,
            "    <Offset>%s</Offset>\n    <Scale>%s</Scale>\n  </PAMRasterBand>\n</PAMDataset>\n",
            gully_number_text(raster->offset).text, gully_number_text(raster->scale).text);
}

bool gully_write_sidecars(const GullyRasterOutput *output, GullyError *error) {
    const GullyPlace *place = &output->raster->label.place;
    if (!place->known || place->invented) return true;
    char name[GULLY_SIDECAR_NAME_SIZE];
    FILE *stream =
        gully_files_add(output->files, beside(output->path, ".aux.xml", false, name), error);
    if (!stream) return false;
    put_aux(stream, output->raster);
    stream = gully_files_add(output->files,
                             beside(output->path, world_suffix(output->path), true, name), error);
    const double *t = place->transform;
    const double world[] = {
        t[1], t[4], t[2], t[5], t[0] + (t[1] + t[2]) / 2, t[3] + (t[4] + t[5]) / 2};
    for (size_t k = 0; stream && k < GULLY_COUNT(world); k++)
        fprintf(stream, "%s\n", gully_number_text(world[k]).text);
    return stream != NULL;
}

bool gully_write_prj(const GullyRasterOutput *output, GullyError *error) {
    char name[GULLY_SIDECAR_NAME_SIZE], wkt[GULLY_CRS_SIZE];
    return !gully_place_wkt(&output->raster->label.place, true, wkt) ||
           gully_files_put(output->files, beside(output->path, ".prj", true, name), wkt,
                           strlen(wkt), error);
}

static bool remove_beside(const GullyRasterOutput *output, const char *suffix, bool replace,
                          GullyError *error) {
    char name[GULLY_SIDECAR_NAME_SIZE];
    return !gully_find_beside(output->path, suffix, replace, name) ||
           gully_files_remove(output->files, name, error);
}

bool gully_remove_sidecars(const GullyRasterOutput *output, GullyError *error) {
    /* GDAL would go on showing the old file's statistics, mask and overviews. */
    static const char *const stale[] = {".aux.xml", ".msk", ".ovr"};
    for (size_t k = 0; k < GULLY_COUNT(stale); k++)
        if (!remove_beside(output, stale[k], false, error)) return false;
    /* Without the raster, a file that only shares its stem belongs to something else. */
    if (access(output->path, F_OK) != 0) return true;
    return remove_beside(
        output, gully_has_extension(output->path, ".asc") ? ".prj" : world_suffix(output->path),
        true, error);
}
