# libpng is an oracle for the rows that Gully unpacks itself.
target_link_libraries(gully-tests PRIVATE PkgConfig::GULLY_IO)
# Some tests play a host program that uses GDAL itself.
set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/confinement.c
             APPEND PROPERTY COMPILE_DEFINITIONS GULLY_GDAL_NAME="${GULLY_GDAL_NAME}")
