/* GDAL, which is loaded on first use: that takes longer than most jobs on a .gully or a PNG. */
#ifndef IO_RASTER_GDAL_H
#define IO_RASTER_GDAL_H

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <gdal.h>
#include <gully/base.h>
#include <ogr_srs_api.h>

// clang-format off
#define GULLY_GDAL_FUNCTIONS(X)                                                                    \
    X(CPLDestroyXMLNode) X(CPLGetErrorHandlerUserData) X(CPLGetThreadLocalConfigOptions)           \
    X(CPLGetXMLNode) X(CPLGetXMLValue) X(CPLHTTPPopFetchCallback) X(CPLHTTPPushFetchCallback)      \
    X(CPLParseXMLFile) X(CPLPopErrorHandler) X(CPLPushErrorHandlerEx)                              \
    X(CPLSetThreadLocalConfigOption) X(CPLSetThreadLocalConfigOptions) X(CSLDestroy)               \
    X(CSLTokenizeString2) X(GDALClose) X(GDALCopyWords) X(GDALCreate) X(GDALDataTypeIsComplex)     \
    X(GDALFlushRasterCache) X(GDALGetBlockSize) X(GDALGetColorEntry) X(GDALGetColorEntryCount)     \
    X(GDALGetDataTypeSizeBytes) X(GDALGetDescription) X(GDALGetDriverByName) X(GDALGetFileList)    \
    X(GDALGetGeoTransform) X(GDALGetMaskBand) X(GDALGetMaskFlags) X(GDALGetMetadata)               \
    X(GDALGetMetadataItem) X(GDALGetRasterBand) X(GDALGetRasterBandXSize)                          \
    X(GDALGetRasterColorInterpretation) X(GDALGetRasterColorTable) X(GDALGetRasterCount)           \
    X(GDALGetRasterDataType) X(GDALGetRasterNoDataValue) X(GDALGetRasterOffset)                    \
    X(GDALGetRasterScale) X(GDALGetRasterUnitType) X(GDALGetRasterXSize) X(GDALGetRasterYSize)     \
    X(GDALGetSpatialRef) X(GDALIdentifyDriverEx) X(GDALOpenEx) X(GDALRasterIOEx) X(GDALReadBlock)  \
    X(GDALReadWorldFile) X(GDALSetGeoTransform) X(GDALSetMetadataItem) X(GDALSetRasterNoDataValue) \
    X(GDALSetRasterOffset) X(GDALSetRasterScale) X(GDALSetRasterUnitType) X(GDALSetSpatialRef)     \
    X(GDALWriteBlock) X(OCTDestroyCoordinateTransformation) X(OCTNewCoordinateTransformation)      \
    X(OCTTransformEx) X(OSRClone) X(OSRExportToProj4) X(OSRExportToWktEx) X(OSRFindMatches)        \
    X(OSRFreeSRSArray) X(OSRGetAngularUnits) X(OSRGetAuthorityCode) X(OSRGetAuthorityName)         \
    X(OSRGetAxis) X(OSRGetInvFlattening) X(OSRGetLinearUnits) X(OSRGetPROJEnableNetwork)           \
    X(OSRGetPrimeMeridian) X(OSRGetSemiMajor) X(OSRGetTargetLinearUnits) X(OSRImportFromESRI)      \
    X(OSRImportFromProj4) X(OSRImportFromWkt) X(OSRIsCompound) X(OSRIsGeographic)                  \
    X(OSRIsProjected) X(OSRNewSpatialReference) X(OSRRelease) X(OSRSetAxisMappingStrategy)         \
    X(OSRSetFromUserInput) X(OSRSetPROJEnableNetwork) X(OSRStripVertical)                          \
    X(VSIAllocFilesystemPluginCallbacksStruct) X(VSICalloc) X(VSIFCloseL) X(VSIFileFromMemBuffer)  \
    X(VSIFree) X(VSIFreeFilesystemPluginCallbacksStruct) X(VSIGetMemFileBuffer)                    \
    X(VSIInstallPluginHandler) X(VSIUnlink)
// clang-format on

/* Call these only within a scope. */
#define GULLY_GDAL_POINTER(name) __typeof__(name) *(name);
extern struct GullyGdal { GULLY_GDAL_FUNCTIONS(GULLY_GDAL_POINTER) } gully_gdal;

/* The drivers that may open a file, then NULL. */
extern const char *const gully_gdal_drivers[];

/* While a thread is in a scope, GDAL has Gully's options, prints nothing and fetches nothing.
 * Leaving restores what a host program had set. A scope must not move. */
typedef struct GullyGdalScope {
    char **options_before;
    bool failed;       /* GDAL has reported an error, or a part of a file that it passed over */
    char problem[512]; /* the first of those */
} GullyGdalScope;

bool gully_gdal_enter(GullyGdalScope *scope, GullyError *error);
void gully_gdal_leave(GullyGdalScope *scope);
/* Makes a driver available, such as "VRT", which is left out until a file needs it. */
void gully_gdal_register(const char *driver);
GDALDatasetH gully_gdal_open_as(const char *path, const char *driver);

typedef struct GullyMemoryFile {
    char path[96];
} GullyMemoryFile;

/* A name in GDAL's memory that is this scope's own. */
GullyMemoryFile gully_gdal_memory_name(const GullyGdalScope *scope, const char *name);
/* Shows GDAL these bytes under such a name, without a copy, until VSIUnlink. */
GullyMemoryFile gully_gdal_lend(const GullyGdalScope *scope, const char *name, const void *bytes,
                                size_t size);

#endif
