#include "io/raster/gdal_open.h"
#include "io/path.h"
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_NESTING = 8, MOST_FILES = 1 << 16 };

typedef struct Check {
    const GullyInput *input;
    GullyGdalScope *scope;
    int32_t depth, files;
    bool needs_vrt;
} Check;

static bool check_part(Check *check, const char *path, bool needed, GullyError *error);

bool gully_gdal_damaged(const GullyGdalScope *scope, const char *driver, GullyError *error) {
    return GULLY_FAIL(error, GULLY_BAD_DATA, "damaged or truncated %s: %s",
                      strcmp(driver, "GTiff") == 0 ? "TIFF" : driver,
                      scope->failed ? scope->problem : "it cannot be read");
}

static bool refuse_name(const char *name, GullyError *error) {
    return GULLY_FAIL(error, GULLY_BAD_DATA,
                      "it refers to '%.200s', and Gully reads only plain local files", name);
}

/* ---- VRT ---- */

static bool is_vrt(const GullyInput *file) {
    static const char mark[] = "<VRTDataset";
    const size_t text = strnlen((const char *)file->bytes, file->size);
    return memmem(file->bytes, text, mark, sizeof mark - 1) != NULL;
}

/* What a mosaic is made of. Whatever else a VRT can hold may run code or open other files. */
static bool is_mosaic_element(const char *name) {
    // clang-format off
    static const char *const names[] = {
        "AveragedSource", "BucketCount", "Approximate", "Category", "CategoryNames", "ColorInterp",
        "ColorTable", "ColorTableComponent", "ComplexSource", "Description", "DstMax", "DstMin",
        "DstRect", "Entry", "Exponent", "GeoTransform", "HideNoDataValue", "HistCounts", "HistItem",
        "HistMax", "HistMin", "Histograms", "IncludeOutOfRange", "LUT", "MaskBand", "MDI",
        "Metadata", "NODATA", "NoDataValue", "Offset", "Overview", "OverviewList", "Scale",
        "ScaleOffset", "ScaleRatio", "SimpleSource", "SourceBand", "SourceFilename",
        "SourceProperties", "SrcMax", "SrcMin", "SrcRect", "SRS", "UnitType", "UseMaskBand",
        "VRTRasterBand"};
    // clang-format on
    for (size_t k = 0; k < GULLY_COUNT(names); k++)
        if (strcasecmp(name, names[k]) == 0) return true;
    return false;
}

static bool check_source(Check *check, const CPLXMLNode *node, const char *folder,
                         GullyError *error) {
    const char *name = gully_gdal.CPLGetXMLValue(node, NULL, "");
    const bool absolute = *name == '/';
    const bool beside =
        !absolute && strtol(gully_gdal.CPLGetXMLValue(node, "relativeToVRT", "0"), NULL, 10) != 0;
    /* A colon makes an address or a connection string, and a bracket a dataset written in place. */
    if (!*name || *name == '\\' || strchr(name, '<') || (!absolute && strchr(name, ':')))
        return refuse_name(name, error);
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s", beside ? folder : "", beside && folder[1] ? "/" : "",
             name);
    return strncmp(path, "/vsi", 4) == 0 ? refuse_name(name, error)
                                         : check_part(check, path, true, error);
}

/* GDAL takes an attribute for an element of the same name, and ignores letter case. */
static bool check_nodes(Check *check, const CPLXMLNode *node, const char *folder,
                        GullyError *error) {
    for (; node; node = node->psNext) {
        const char *name = node->pszValue;
        if (node->eType == CXT_Text && strcasecmp(name, "OVERVIEW_FILE") == 0)
            return refuse_name("overviews kept elsewhere", error);
        if (node->eType != CXT_Element && node->eType != CXT_Attribute) continue;
        const bool is_class = strcasecmp(name, "subClass") == 0;
        const char *kind = is_class ? gully_gdal.CPLGetXMLValue(node, NULL, "") : name;
        if (is_class ? strcasecmp(kind, "VRTSourcedRasterBand") != 0
                     : node->eType == CXT_Element && !is_mosaic_element(name))
            return GULLY_FAIL(error, GULLY_BAD_DATA,
                              "Gully reads a VRT only as a mosaic of files, and this has %.80s; "
                              "make it a GeoTIFF with gdal_translate",
                              kind);
        if (strcasecmp(name, "SourceFilename") == 0 && !check_source(check, node, folder, error))
            return false;
        if (!check_nodes(check, node->psChild, folder, error)) return false;
    }
    return true;
}

static bool check_vrt(Check *check, const char *path, GullyError *error) {
    /* Sources are named from where the file really is, not from a link to it. */
    char folder[PATH_MAX];
    CPLXMLNode *tree = realpath(path, folder) ? gully_gdal.CPLParseXMLFile(path) : NULL;
    const CPLXMLNode *root = gully_gdal.CPLGetXMLNode(tree, "=VRTDataset");
    const bool ok = root ? check_nodes(check, root->psChild,
                                       gully_path_folder(folder, folder, sizeof folder), error)
                         : gully_gdal_damaged(check->scope, "VRT", error);
    gully_gdal.CPLDestroyXMLNode(tree);
    check->needs_vrt = true;
    return ok;
}

/* ---- Any file ---- */

/* GDAL opens a raster's mask and overviews with any driver that it has. */
static bool check_companions(Check *check, const char *path, GullyError *error) {
    static const char *const suffixes[] = {".msk", ".MSK", ".ovr", ".OVR", ".aux", ".AUX"};
    for (size_t k = 0; k < 2 * GULLY_COUNT(suffixes); k++) {
        const char *suffix = suffixes[k / 2];
        const bool replace = k % 2;
        char name[2 * PATH_MAX];
        snprintf(name, sizeof name, "%.*s%s",
                 (int)(strlen(path) - (replace ? strlen(gully_extension(path)) : 0)), path, suffix);
        if ((replace && strcasecmp(suffix, ".aux") != 0) || strcmp(name, path) == 0 ||
            access(name, F_OK) != 0)
            continue;
        /* Gully has no use for overviews, so it does not mind damaged ones. */
        if (!check_part(check, name, strcasecmp(suffix, ".msk") == 0, error)) return false;
    }
    return true;
}

/* A cube's label may name another raster as its samples, and GDAL opens that with any driver. */
static bool check_listed(Check *check, const char *path, GullyError *error) {
    if (strncmp(path, "/vsi", 4) == 0) return refuse_name(path, error);
    if (!gully_input_also_read(check->input, path, error)) return false;
    GullyInput file = {.path = path, .import = check->input->import, .run = check->input->run};
    const bool vrt = gully_input_open(&file, NULL) && is_vrt(&file);
    gully_input_close(&file);
    return !vrt || check_part(check, path, true, error);
}

static bool check_file_list(Check *check, GDALDatasetH dataset, GullyError *error) {
    const char *elsewhere = gully_gdal.GDALGetMetadataItem(dataset, "OVERVIEW_FILE", "OVERVIEWS");
    if (elsewhere) return refuse_name(elsewhere, error);
    char **names = gully_gdal.GDALGetFileList(dataset);
    bool ok = true;
    for (char **name = names; ok && name && *name; name++) ok = check_listed(check, *name, error);
    gully_gdal.CSLDestroy(names);
    return ok;
}

/* NULL unless one of `drivers` knows the file; NULL `drivers` are all that are registered. */
static const char *identify(const char *path, const char *const *drivers) {
    GDALDriverH driver = gully_gdal.GDALIdentifyDriverEx(path, GDAL_OF_RASTER, drivers, NULL);
    return driver ? gully_gdal.GDALGetDescription(driver) : NULL;
}

static bool refuse_format(GullyError *error) {
    return GULLY_FAIL(error, GULLY_BAD_DATA,
                      "unknown format; Gully reads .gully, PNG, TIFF, EXR, JPEG, JPEG 2000, PGM, "
                      "NetCDF, IMG, BIL, PDS, ISIS, DTED, VRT, .asc, .hgt, .raw, .r16 and .r32");
}

static bool check_raster(Check *check, const char *path, bool needed, GullyError *error) {
    /* A host program may have registered other drivers, and the first that knows a file gets it. */
    const char *listed = identify(path, gully_gdal_drivers);
    const char *first = listed || !needed ? identify(path, NULL) : NULL;
    if (first != listed || (needed && !listed)) return refuse_format(error);
    GDALDatasetH dataset = listed ? gully_gdal_open_as(path, listed) : NULL;
    const bool ok = dataset ? check_file_list(check, dataset, error)
                            : !needed || gully_gdal_damaged(check->scope, listed, error);
    if (dataset) gully_gdal.GDALClose(dataset);
    check->scope->failed = false;
    return ok;
}

/* A file that GDAL will open by itself. */
static bool check_part(Check *check, const char *path, bool needed, GullyError *error) {
    if (check->depth == MOST_NESTING || ++check->files > MOST_FILES)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "it is past the limit of %d files, nested %d deep at most", MOST_FILES,
                          MOST_NESTING);
    GullyInput part = {.path = path, .import = check->input->import, .run = check->input->run};
    if (!gully_input_open(&part, error)) return !needed;
    const bool vrt = is_vrt(&part);
    gully_input_close(&part);
    check->depth++;
    const bool ok =
        check_companions(check, path, error) &&
        (vrt ? check_vrt(check, path, error) : check_raster(check, path, needed, error));
    check->depth--;
    return ok || (check->depth == 0 && gully_input_blame(&part, error));
}

/* ---- NetCDF ---- */

static bool is_height_name(const char *name) {
    static const char *const names[] = {"z",   "elevation", "elev",      "height",
                                        "dem", "topo",      "topography"};
    for (size_t k = 0; k < GULLY_COUNT(names); k++)
        if (strcasecmp(name, names[k]) == 0) return true;
    return false;
}

/* GDAL lists the grids of a file that has several as SUBDATASET_1_NAME=NETCDF:"path":name. */
static bool choose_variable(const GullyInput *input, GullyGdalFile *file, GullyError *error) {
    const char *wanted = input->import->variable;
    char list[GULLY_PATH_SIZE / 2] = "";
    int32_t matches = 0;
    for (CSLConstList item = gully_gdal.GDALGetMetadata(file->dataset, "SUBDATASETS");
         item && *item; item++) {
        const char *whole = strstr(*item, "_NAME="), *name = strrchr(*item, ':');
        if (!whole || !name++) continue;
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", *list ? ", " : "", name);
        if (*wanted ? strcmp(name, wanted) != 0 : !is_height_name(name)) continue;
        snprintf(file->name, sizeof file->name, "%s", whole + strlen("_NAME="));
        matches++;
    }
    if (!*list) return GULLY_FAIL(error, GULLY_BAD_DATA, "it holds no grid");
    if (matches != 1)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "it holds several grids; give --variable with one of %s", list);
    if (!*wanted)
        gully_note(input->notes,
                   "%s: of %s, the heights are taken from %s; --variable changes that", input->path,
                   list, strrchr(file->name, ':') + 1);
    gully_gdal.GDALClose(file->dataset);
    file->dataset = gully_gdal_open_as(file->name, file->driver);
    return true;
}

bool gully_gdal_open(const GullyInput *input, GullyGdalScope *scope, GullyGdalFile *file,
                     GullyError *error) {
    /* So that GDAL takes no file's name for a connection string or one of its virtual folders. */
    const char *prefix = *input->path != '/' ? "./" : strncmp(input->path, "/vsi", 4) ? "" : "/.";
    snprintf(file->name, sizeof file->name, "%s%s", prefix, input->path);
    file->dataset = NULL;
    Check check = {.input = input, .scope = scope};
    const bool vrt = is_vrt(input);
    if (!check_companions(&check, file->name, error) ||
        (vrt && !check_vrt(&check, file->name, error)))
        return false;
    if (check.needs_vrt) gully_gdal_register("VRT");
    file->driver = vrt ? "VRT" : identify(file->name, gully_gdal_drivers);
    if (!file->driver) return refuse_format(error);
    scope->failed = false;
    file->dataset = gully_gdal_open_as(file->name, file->driver);
    /* Errors from a file that opens are about parts that GDAL does without, bar a lost tag. */
    if (!file->dataset || (scope->failed && strstr(scope->problem, "IO error")))
        return gully_gdal_damaged(scope, file->driver, error);
    if (!vrt && !check_file_list(&check, file->dataset, error)) return false;
    if (gully_gdal.GDALGetRasterCount(file->dataset) == 0 && !choose_variable(input, file, error))
        return false;
    return (file->dataset && gully_gdal.GDALGetRasterCount(file->dataset) > 0) ||
           gully_gdal_damaged(scope, file->driver, error);
}
