#include "io/raster/sidecars.h"
#include "io/authorship.h"
#include "io/path.h"
#include "io/raster/crs.h"
#include "io/raster/gdal_read.h"
#include "io/raster/gdal_tags.h"
#include "io/text.h"
#include <ctype.h>
#include <string.h>

#include <unistd.h>

#define STAND_IN "stand-in.tif"

enum { MAX_SIDECAR_BYTES = 16 << 20 };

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

bool gully_read_beside(const GullyInput *input, const char *suffix, bool replace, char **text,
                       GullyError *error) {
    char name[GULLY_SIDECAR_NAME_SIZE];
    *text = NULL;
    if (!gully_find_beside(input->path, suffix, replace, name)) return true;
    size_t size;
    if (gully_input_also_read(input, name, error))
        *text = gully_file_read(name, MAX_SIDECAR_BYTES, &size, error);
    if (*text && strncmp(*text, "\xef\xbb\xbf", 3) == 0) memmove(*text, *text + 3, size - 2);
    return *text != NULL;
}

/* GDAL reads and writes an .aux.xml only for a raster that it has open. This one of one pixel
 * stands in for those that Gully reads and writes itself. `aux` is the text to read, or NULL. */
static GDALDatasetH open_stand_in(const GullyGdalScope *scope, const char *aux) {
    const GullyMemoryFile file = gully_gdal_memory_name(scope, STAND_IN);
    GDALDatasetH made = gully_gdal.GDALCreate(gully_gdal.GDALGetDriverByName("GTiff"), file.path, 1,
                                              1, 1, GDT_Float64, NULL);
    if (made) gully_gdal.GDALClose(made);
    if (aux) gully_gdal_lend(scope, STAND_IN ".aux.xml", aux, strlen(aux));
    return gully_gdal_open_as(file.path, "GTiff");
}

static void remove_stand_in(const GullyGdalScope *scope) {
    gully_gdal.VSIUnlink(gully_gdal_memory_name(scope, STAND_IN).path);
    gully_gdal.VSIUnlink(gully_gdal_memory_name(scope, STAND_IN ".aux.xml").path);
}

/* ---- Reading ---- */

typedef void Parser(const GullyInput *input, const GullyGdalScope *scope, const char *text,
                    GullyRaster *raster);

static void parse_aux(const GullyInput *input, const GullyGdalScope *scope, const char *text,
                      GullyRaster *raster) {
    GDALDatasetH dataset = open_stand_in(scope, text);
    if (dataset) {
        gully_gdal_get_tags(dataset, true, input, raster);
        gully_gdal.GDALClose(dataset);
    }
    remove_stand_in(scope);
}

static void parse_world_file(const GullyInput *input, const GullyGdalScope *scope, const char *text,
                             GullyRaster *raster) {
    GullyPlace *place = &raster->label.place;
    const GullyMemoryFile file = gully_gdal_lend(scope, "a.wld", text, strlen(text));
    place->known = gully_gdal.GDALReadWorldFile(file.path, "wld", place->transform);
    gully_gdal.VSIUnlink(file.path);
    if (!place->known)
        gully_note(input->notes, "%s: its world file is not six numbers, and is set aside",
                   input->path);
}

static void parse_prj(const GullyInput *input, const GullyGdalScope *scope, const char *text,
                      GullyRaster *raster) {
    (void)scope;
    OGRSpatialReferenceH system = gully_crs_parse(text + strspn(text, " \t\r\n"));
    if (!system) {
        gully_note(
            input->notes,
            "%s: the coordinate system in its .prj is not one that GDAL reads, and is not kept",
            input->path);
        return;
    }
    gully_crs_take(system, true, &raster->label.place);
    /* ArcInfo's form has a line for the heights' unit, which GDAL passes over. */
    const char *line = strcasestr(text, "\nZunits");
    char name[GULLY_NAME_SIZE] = "";
    if (line) sscanf(line, "%*s %47s", name);
    if (raster->unit == 0) gully_raster_set_unit(raster, gully_length_unit(name));
    if (raster->unit == 0) gully_raster_set_unit(raster, gully_crs_height_unit(system));
    gully_gdal.OSRRelease(system);
}

/* GDAL is loaded only if the file is there. */
static bool read_sidecar(const GullyInput *input, const char *suffix, bool replace, Parser *parse,
                         GullyRaster *raster, GullyError *error) {
    char *text;
    if (!gully_read_beside(input, suffix, replace, &text, error)) return false;
    GullyGdalScope scope;
    const bool ok = !text || gully_gdal_enter(&scope, error);
    if (text && ok) {
        parse(input, &scope, text, raster);
        gully_gdal_leave(&scope);
    }
    gully_free(text);
    return ok;
}

static bool read_mask(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    char name[GULLY_SIDECAR_NAME_SIZE];
    if (!gully_find_beside(input->path, ".msk", false, name)) return true;
    GullyInput mask = {.path = name, .import = input->import, .run = input->run};
    GullyGdalScope scope;
    bool ok = gully_input_also_read(input, name, error) && gully_input_open(&mask, error) &&
              gully_gdal_enter(&scope, error);
    if (ok) {
        const GullyMemoryFile file = gully_gdal_lend(&scope, "mask.tif", mask.bytes, mask.size);
        GDALDatasetH dataset = gully_gdal_open_as(file.path, "GTiff");
        const bool fits = dataset &&
                          gully_gdal.GDALGetRasterXSize(dataset) == raster->label.columns &&
                          gully_gdal.GDALGetRasterYSize(dataset) == raster->label.rows;
        ok = fits ? gully_gdal_read_mask(input, &scope, gully_gdal.GDALGetRasterBand(dataset, 1),
                                         raster, error)
                  : GULLY_FAIL(error, GULLY_BAD_DATA,
                               "its mask, %s, is not a TIFF of the same size", name);
        if (dataset) gully_gdal.GDALClose(dataset);
        gully_gdal.VSIUnlink(file.path);
        gully_gdal_leave(&scope);
    }
    gully_input_close(&mask);
    return ok;
}

bool gully_read_sidecars(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    const GullyPlace *place = &raster->label.place;
    if (!raster->mask && !read_mask(input, raster, error)) return false;
    if (!raster->through_gdal && !read_sidecar(input, ".aux.xml", false, parse_aux, raster, error))
        return false;
    const char *world = world_suffix(input->path);
    const char *const suffixes[] = {world, ".wld", "w"};
    for (size_t k = 0; world && k < GULLY_COUNT(suffixes) && !place->known; k++)
        if (!read_sidecar(input, suffixes[k], *suffixes[k] == '.', parse_world_file, raster, error))
            return false;
    /* A labelled raster has its own system, and a .prj of the same name is another file's. */
    return !place->known || *place->crs || place->unit > 0 || raster->label_text ||
           read_sidecar(input, ".prj", true, parse_prj, raster, error);
}

/* ---- Writing ---- */

bool gully_write_aux(const GullyRasterOutput *output, GullyError *error) {
    GullyGdalScope scope;
    if (!gully_gdal_enter(&scope, error)) return false;
    const GullyMemoryFile aux = gully_gdal_memory_name(&scope, STAND_IN ".aux.xml");
    GDALDatasetH dataset = open_stand_in(&scope, NULL);
    if (dataset) {
        gully_gdal_set_tags(dataset, output->raster);
        gully_gdal.GDALClose(dataset);
    }
    vsi_l_offset size = 0;
    const GByte *xml = gully_gdal.VSIGetMemFileBuffer(aux.path, &size, false);
    char name[GULLY_SIDECAR_NAME_SIZE];
    beside(output->path, ".aux.xml", false, name);
    if (!xml) gully_set_error(error, GULLY_SYSTEM, "cannot write %s: %s", name, scope.problem);
    FILE *stream = xml ? gully_files_add(output->files, name, error) : NULL;
    if (stream) fprintf(stream, "%.*s" GULLY_XML_MARK, (int)size, (const char *)xml);
    const bool ok = stream != NULL;
    remove_stand_in(&scope);
    gully_gdal_leave(&scope);
    return ok;
}

const char *gully_sidecar_for(const GullyPlace *place, const char *path) {
    if (gully_has_extension(path, ".asc")) return *place->crs ? ".prj" : NULL;
    const bool picture = gully_has_extension(path, ".png") || gully_has_extension(path, ".pgm");
    return picture && place->known && !place->invented ? world_suffix(path) : NULL;
}

bool gully_write_sidecars(const GullyRasterOutput *output, GullyError *error) {
    const GullyPlace *place = &output->raster->label.place;
    const char *suffix = gully_sidecar_for(place, output->path);
    if (!suffix) return true;
    char name[GULLY_SIDECAR_NAME_SIZE];
    FILE *stream =
        gully_write_aux(output, error)
            ? gully_files_add(output->files, beside(output->path, suffix, true, name), error)
            : NULL;
    /* GDAL would write ten decimals, too few for fine cells in degrees. */
    const double *t = place->transform;
    double world[] = {t[1], t[4], t[2], t[5], 0, 0};
    gully_place_point(place, 0.5, 0.5, &world[4], &world[5]);
    for (size_t k = 0; stream && k < GULLY_COUNT(world); k++)
        fprintf(stream, "%s\n", gully_number_text(world[k]).text);
    return stream != NULL;
}

bool gully_write_prj(const GullyRasterOutput *output, GullyError *error) {
    const GullyLabel *label = &output->raster->label;
    const bool implied =
        isnan(label->height_unit) ||
        (label->height_datum == 0 &&
         fabs(label->height_unit / gully_place_height_unit(&label->place) - 1) < 1e-9);
    if (!implied && !gully_write_aux(output, error)) return false;
    if (!*label->place.crs) return true;
    GullyGdalScope scope;
    if (!gully_gdal_enter(&scope, error)) return false;
    OGRSpatialReferenceH system = gully_crs_create(&label->place, (double)NAN);
    char name[GULLY_SIDECAR_NAME_SIZE], *wkt = NULL;
    static const char *const dialects[] = {"FORMAT=WKT1_ESRI", "FORMAT=WKT2"};
    for (size_t k = 0; system && k < GULLY_COUNT(dialects) && !(wkt && *wkt); k++) {
        gully_gdal.VSIFree(wkt);
        gully_gdal.OSRExportToWktEx(system, &wkt,
                                    (const char *const[]){dialects[k], "MULTILINE=NO", NULL});
    }
    const bool ok = !wkt || gully_files_put(output->files, beside(output->path, ".prj", true, name),
                                            wkt, strlen(wkt), error);
    gully_gdal.VSIFree(wkt);
    if (system) gully_gdal.OSRRelease(system);
    gully_gdal_leave(&scope);
    return ok;
}
