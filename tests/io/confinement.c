/* GDAL reads only local files, is loaded only when needed, and is left as a host program had it. */
#include "tests/io/rasters.h"
#include <arpa/inet.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_int visits;
static int listener;
static char address[64];

static void *hang_up_on_visitors(void *unused) {
    for (int visitor; (visitor = accept(listener, NULL, NULL)) >= 0; close(visitor)) visits++;
    return unused;
}

/* A server on this machine that counts its visitors. */
static void start_mock(void) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    listener = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert(bind(listener, (struct sockaddr *)&place, sizeof place) == 0 &&
              listen(listener, 16) == 0 &&
              getsockname(listener, (struct sockaddr *)&place, &(socklen_t){sizeof place}) == 0);
    snprintf(address, sizeof address, "http://127.0.0.1:%d", ntohs(place.sin_port));
    setenv("no_proxy", "127.0.0.1", true);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, hang_up_on_visitors, NULL), 0);
    pthread_detach(thread);
}

static double slope(int32_t column, int32_t row) { return 100 + column + 2 * row; }

/* `source` may hold %s for the mock's address. */
static void write_vrt(const char *path, const char *band, const char *source) {
    char name[256], text[1024];
    snprintf(name, sizeof name, source, address);
    snprintf(text, sizeof text,
             "<VRTDataset rasterXSize=\"4\" rasterYSize=\"4\"><VRTRasterBand dataType=\"Byte\" "
             "band=\"1\" %s>"
             "<SimpleSource><SourceFilename>%s</SourceFilename></SimpleSource></VRTRasterBand></"
             "VRTDataset>",
             band, name);
    write_text(path, text);
}

static void *host_gdal(const char *function) {
    void *found = dlsym(dlopen(GULLY_GDAL_NAME, RTLD_LAZY), function);
    cr_assert(found, "%s", function);
    return found;
}

static void expect_nothing_remote(void) {
    write_gis("tile.tif", 4, 4, slope, "");
    static const char *const remote[] = {
        "/vsicurl/%s/a.tif",    "%s/a.tif", "/vsizip//vsicurl/%s/a.zip/a.tif",
        "NETCDF:\"%s/a.nc\":z", "WMS:%s/",  "vrt:///vsicurl/%s/a.tif",
        "&#47;vsicurl/%s/a.tif"};
    for (size_t k = 0; k < GULLY_COUNT(remote); k++) {
        write_vrt("inner.vrt", "", remote[k]);
        expect_unreadable("inner.vrt", "", "only plain local files");
    }
    write_vrt("outer.tif", "", "inner.vrt");
    expect_unreadable("outer.tif", "", "only plain local files");
    for (const char *const *beside = (const char *[]){"tile.tif.msk", "tile.tif.OVR", NULL};
         *beside; beside++) {
        must_run("cp inner.vrt %s", *beside);
        expect_unreadable("tile.tif", "", "only plain local files");
        remove(*beside);
    }
    must_run("gdal_translate -q -of ISIS3 -ot Byte -co DATA_LOCATION=GEOTIFF -co "
             "GEOTIFF_AS_REGULAR_EXTERNAL=NO tile.tif cube.lbl");
    gully_terrain_destroy(read_with("cube.lbl", ""));
    must_run("cp inner.vrt cube.tif");
    expect_unreadable("cube.lbl", "", "cube");
    char text[512];
    snprintf(text, sizeof text,
             "<PAMDataset><Metadata domain=\"OVERVIEWS\"><MDI "
             "key=\"OVERVIEW_FILE\">/vsicurl/%s/a.tif</MDI></Metadata></PAMDataset>",
             address);
    write_text("tile.tif.aux.xml", text);
    write_vrt("a.vrt", "", "tile.tif");
    expect_unreadable("a.vrt", "", "only plain local files");
    snprintf(text, sizeof text, "<PAMDataset><SRS>%s/system</SRS></PAMDataset>", address);
    write_text("tile.tif.aux.xml", text);
    gully_terrain_destroy(read_with("a.vrt", ""));

    snprintf(text, sizeof text,
             "<GDAL_WMTS><GetCapabilitiesUrl>%s/</GetCapabilitiesUrl></GDAL_WMTS>", address);
    write_text("service.xml", text);
    write_vrt("a.vrt", "", "service.xml");
    expect_unreadable("service.xml", "", "unknown format");
    expect_unreadable("a.vrt", "", "unknown format");
    snprintf(text, sizeof text, "/vsicurl/%s/a.tif", address);
    expect_unreadable(text, "", "No such file");
    cr_expect_eq(visits, 0);

    /* The mock does see GDAL when nothing holds it back. */
    write_vrt("a.vrt", "", remote[0]);
    shell("gdalinfo -checksum a.vrt");
    cr_expect_gt(visits, 0);
}

Test(confinement, nothing_remote_is_opened) {
    start_mock();
    expect_nothing_remote();
}

Test(confinement, nothing_remote_is_opened_when_a_host_has_every_driver) {
    start_mock();
    ((void (*)(void))host_gdal("GDALAllRegister"))();
    expect_nothing_remote();
}

Test(confinement, a_vrt_is_only_a_mosaic) {
    write_gis("tile.tif", 4, 4, slope, "");
    write_vrt("a.vrt", "subClass=\"VRTDerivedRasterBand\"", "tile.tif");
    expect_unreadable("a.vrt", "", "VRTDerivedRasterBand");
    write_vrt("a.vrt", "SUBCLASS=\"VRTRawRasterBand\"", "tile.tif");
    expect_unreadable("a.vrt", "", "VRTRawRasterBand");
    write_vrt("a.vrt", "><PixelFunctionCode>pass</PixelFunctionCode", "tile.tif");
    expect_unreadable("a.vrt", "", "PixelFunctionCode");
    must_run("gdalwarp -q -of VRT tile.tif warped.vrt");
    expect_unreadable("warped.vrt", "", "VRTWarpedDataset");
    write_vrt("a.vrt", "", "a.vrt");
    expect_unreadable("a.vrt", "", "nested 8 deep");
    write_vrt("a.vrt", "", ".");
    expect_unreadable("a.vrt", "", "folder");
    /* A local file may have any name. */
    must_run("cp tile.tif GTIFF_DIR:1:other.tif");
    gully_terrain_destroy(read_with("GTIFF_DIR:1:other.tif", ""));
}

Test(confinement, proj_fetches_no_grid) {
    start_mock();
    setenv("PROJ_NETWORK_ENDPOINT", address, true);
    setenv("PROJ_USER_WRITABLE_DIRECTORY", ".", true);
    write_gis("in.tif", 4, 4, slope, "-a_srs EPSG:4267 -a_ullr -100 40 -99 39");
    setenv("PROJ_NETWORK", "ON", true);
    GullyTerrain *terrain = read_with("in.tif", "");
    double x = 0, y = 0;
    cr_expect(gully_terrain_to_degrees(terrain, &x, &y, 1) && fabs(x + 99.875) < 0.01);
    cr_expect_eq(visits, 0);
    cr_expect(((int (*)(void))host_gdal("OSRGetPROJEnableNetwork"))());
    shell("echo -99.5 39.5 | gdaltransform -s_srs EPSG:4267 -t_srs EPSG:4326");
    cr_expect_gt(visits, 0);
    gully_terrain_destroy(terrain);
}

static int host_errors;

static void count_error(int level, int number, const char *message) {
    (void)level, (void)number, (void)message;
    host_errors++;
}

Test(confinement, a_host_keeps_its_options_and_its_error_handler) {
    const char *(*get)(const char *, const char *) = host_gdal("CPLGetConfigOption");
    ((void (*)(const char *, const char *))host_gdal("CPLSetThreadLocalConfigOption"))(
        "GDAL_NUM_THREADS", "5");
    ((void *(*)(void *))host_gdal("CPLSetErrorHandler"))(count_error);
    GullyTerrain *terrain = oblong_hills(9, 7);
    write_with(terrain, "t.tif", "");
    must_run("truncate -s 300 t.tif");
    expect_unreadable("t.tif", "", "truncated");
    cr_expect_str_eq(get("GDAL_NUM_THREADS", ""), "5");
    cr_expect_null(get("GDAL_PAM_ENABLED", NULL));
    cr_expect_eq(host_errors, 0);
    ((void (*)(int, int, const char *, ...))host_gdal("CPLError"))(3, 1, "the host's own");
    cr_expect_eq(host_errors, 1);
    gully_terrain_destroy(terrain);
}

Test(confinement, gdal_is_loaded_only_for_gis_files) {
    GullyTerrain *terrain = hilly_terrain(GULLY_CUBE, 3, 1);
    for (const char *const *path = (const char *[]){"a.gully", "b.png", "c.exr", "d.r16", NULL};
         *path; path++) {
        write_with(terrain, *path, "");
        gully_terrain_destroy(read_with(*path, "shape=icosa level=2"));
    }
    gully_terrain_destroy(read_with("b.png", ""));
    cr_expect_null(dlopen(GULLY_GDAL_NAME, RTLD_LAZY | RTLD_NOLOAD));
    write_with(terrain, "e.tif", "");
    cr_expect_not_null(dlopen(GULLY_GDAL_NAME, RTLD_LAZY | RTLD_NOLOAD));
    gully_terrain_destroy(terrain);
}
