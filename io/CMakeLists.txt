# libgully-io: whatever reads or writes files, and the libraries that it takes.
find_package(PkgConfig REQUIRED)
set(GULLY_IO_PACKAGES libpng libdeflate libtiff-4 proj libzstd inih libcjson)
pkg_check_modules(GULLY_IO REQUIRED IMPORTED_TARGET GLOBAL ${GULLY_IO_PACKAGES})

# GeoTIFF has no pkg-config file, and OpenEXR's would bring in its C++ libraries.
pkg_check_modules(GULLY_EXR REQUIRED OpenEXR)
set(exr_core ${GULLY_EXR_LIBRARIES})
list(FILTER exr_core INCLUDE REGEX "^OpenEXRCore")
find_path(GULLY_GEOTIFF_INCLUDE geotiff.h PATH_SUFFIXES geotiff libgeotiff REQUIRED)
set(GULLY_IO_PLAIN_LIBRARIES geotiff ${exr_core})
set(GULLY_IO_PACKAGES ${GULLY_IO_PACKAGES} PARENT_SCOPE)
set(GULLY_IO_PLAIN_LIBRARIES ${GULLY_IO_PLAIN_LIBRARIES} PARENT_SCOPE)

gully_layer(files EXCEPT picture/* USES core kernels planet world picture
            PUBLIC export geojson io pyramid world_io)
target_include_directories(gully_files SYSTEM PRIVATE ${GULLY_GEOTIFF_INCLUDE}
                                                           ${GULLY_EXR_INCLUDE_DIRS})
find_path(GULLY_ATLAS_FONTS LiberationSerif-Regular.ttf PATHS /usr/share/fonts REQUIRED
          PATH_SUFFIXES truetype/liberation liberation-serif liberation-serif-fonts liberation truetype
          DOC "The folder of the atlas's font (Debian: fonts-liberation)")
target_compile_definitions(gully_files PRIVATE GULLY_ATLAS_FONTS="${GULLY_ATLAS_FONTS}")
target_link_libraries(gully_files PRIVATE PkgConfig::GULLY_IO)

add_library(gully_io STATIC $<TARGET_OBJECTS:gully_files>)
add_library(Gully::io ALIAS gully_io)
set_target_properties(gully_io PROPERTIES OUTPUT_NAME gully-io EXPORT_NAME io)
target_link_libraries(gully_io PUBLIC gully PRIVATE PkgConfig::GULLY_IO ${GULLY_IO_PLAIN_LIBRARIES})
