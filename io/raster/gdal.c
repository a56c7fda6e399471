#include "io/raster/gdal.h"
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

struct GullyGdal gully_gdal;

/* Those that go by a header file beside the samples come last. Gully reads PNG, PGM and .asc
 * itself, and GDAL only as the tiles of a mosaic. */
const char *const gully_gdal_drivers[] = {
    "GTiff", "HFA", "netCDF", "JPEG",    "JP2OpenJPEG", "ISIS3", "PDS",  "PDS4",
    "DTED",  "PNG", "PNM",    "AAIGrid", "SRTMHGT",     "ENVI",  "EHdr", NULL};

static const char *const options[][2] = {
    /* Nothing remote, no code, and no threads of GDAL's, which these options would not reach. */
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"CPL_VSIL_CURL_ALLOWED_EXTENSIONS", ".no-such-extension"},
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"GDAL_NUM_THREADS", "1"},
    {"VRT_NUM_THREADS", "1"},
    /* Sidecars are found by their exact names, which are the ones that Gully checks. */
    {"GDAL_DISABLE_READDIR_ON_OPEN", "TRUE"},
    {"GDAL_PAM_ENABLED", "YES"},
    /* A short file is an error, not a field of zeros. */
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE"},
    {"GDAL_ONE_BIG_READ", "NO"},
    {"GTIFF_IGNORE_READ_ERRORS", "NO"},
    {"GTIFF_REPORT_COMPD_CS", "YES"},
    {"GTIFF_POINT_GEO_IGNORE", "NO"},
};

static void *library;
static char load_problem[512];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int32_t open_scopes;
static bool host_uses_network;

static void register_in(void *handle, const char *driver) {
    char name[64];
    snprintf(name, sizeof name, "GDALRegister_%s", driver);
    void (*add)(void);
    *(void **)&add = dlsym(handle, name);
    /* A GDAL that was built without a driver just does not read its format. */
    if (add) add();
}

static void load(void) {
    /* By its name first, so that a host program's own copy is the one used. */
    void *handle = dlopen(GULLY_GDAL_NAME, RTLD_LAZY | RTLD_LOCAL);
    if (!handle) handle = dlopen(GULLY_GDAL_FOLDER "/" GULLY_GDAL_NAME, RTLD_LAZY | RTLD_LOCAL);
    bool ok = handle != NULL;
#define FIND(name) ok = ok && (*(void **)&gully_gdal.name = dlsym(handle, #name));
    GULLY_GDAL_FUNCTIONS(FIND)
    if (!ok) {
        snprintf(load_problem, sizeof load_problem, "%s", dlerror());
        return;
    }
    for (const char *const *driver = gully_gdal_drivers; *driver; driver++)
        register_in(handle, *driver);
    library = handle;
}

void gully_gdal_register(const char *driver) {
    pthread_mutex_lock(&lock);
    register_in(library, driver);
    pthread_mutex_unlock(&lock);
}

static void record_problem(CPLErr level, CPLErrorNum number, const char *message) {
    (void)number;
    GullyGdalScope *scope = gully_gdal.CPLGetErrorHandlerUserData();
    /* libtiff only warns of a tag that lies past the end of the file. */
    const bool lost = level == CE_Warning && strstr(message, "IO error during reading");
    if (scope->failed || (level < CE_Failure && !lost)) return;
    scope->failed = true;
    snprintf(scope->problem, sizeof scope->problem, "%s", message);
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList request, GDALProgressFunc progress,
                                   void *progress_user, CPLHTTPFetchWriteFunc write,
                                   void *write_user, void *user) {
    (void)url, (void)request, (void)progress, (void)progress_user;
    (void)write, (void)write_user, (void)user;
    CPLHTTPResult *result = gully_gdal.VSICalloc(1, sizeof *result);
    if (result) result->nStatus = 1;
    return result;
}

/* PROJ's network has one switch for the process. If it is on, it is off while a scope is open. */
static void count_scope(int32_t change) {
    pthread_mutex_lock(&lock);
    if (open_scopes == 0) {
        host_uses_network = gully_gdal.OSRGetPROJEnableNetwork();
        if (host_uses_network) gully_gdal.OSRSetPROJEnableNetwork(false);
    }
    open_scopes += change;
    if (open_scopes == 0 && host_uses_network) gully_gdal.OSRSetPROJEnableNetwork(true);
    pthread_mutex_unlock(&lock);
}

bool gully_gdal_enter(GullyGdalScope *scope, GullyError *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!library)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED, "this needs GDAL, which cannot be loaded: %s",
                          load_problem);
    *scope = (GullyGdalScope){.options_before = gully_gdal.CPLGetThreadLocalConfigOptions()};
    for (size_t k = 0; k < GULLY_COUNT(options); k++)
        gully_gdal.CPLSetThreadLocalConfigOption(options[k][0], options[k][1]);
    gully_gdal.CPLPushErrorHandlerEx(record_problem, scope);
    gully_gdal.CPLHTTPPushFetchCallback(refuse_fetch, NULL);
    count_scope(1);
    return true;
}

void gully_gdal_leave(GullyGdalScope *scope) {
    count_scope(-1);
    gully_gdal.CPLHTTPPopFetchCallback();
    gully_gdal.CPLPopErrorHandler();
    gully_gdal.CPLSetThreadLocalConfigOptions((const char *const *)scope->options_before);
    gully_gdal.CSLDestroy(scope->options_before);
}

GDALDatasetH gully_gdal_open_as(const char *path, const char *driver) {
    /* An internal dataset is not in the list of open ones that a host program can see. */
    return gully_gdal.GDALOpenEx(path, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR | GDAL_OF_INTERNAL,
                                 (const char *const[]){driver, NULL}, NULL, NULL);
}

GullyMemoryFile gully_gdal_memory_name(const GullyGdalScope *scope, const char *name) {
    GullyMemoryFile file;
    snprintf(file.path, sizeof file.path, "/vsimem/gully/%p/%s", (const void *)scope, name);
    return file;
}

GullyMemoryFile gully_gdal_lend(const GullyGdalScope *scope, const char *name, const void *bytes,
                                size_t size) {
    const GullyMemoryFile file = gully_gdal_memory_name(scope, name);
    VSILFILE *handle = gully_gdal.VSIFileFromMemBuffer(file.path, (GByte *)bytes, size, false);
    if (handle) gully_gdal.VSIFCloseL(handle);
    return file;
}
