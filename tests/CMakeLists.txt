find_package(PkgConfig REQUIRED)
pkg_check_modules(TEST_LIBRARIES REQUIRED IMPORTED_TARGET criterion libcjson)

# Folders that hold programs of their own are left out.
gully_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/tests/(\\./)?(fuzz|standalone)/")
if(NOT GULLY_VIEWER)
  list(FILTER sources EXCLUDE REGEX "/tests/(\\./)?viewer/")
endif()
add_executable(gully-tests)
gully_add_sources(gully-tests ${sources})
gully_configure_test(gully-tests)
target_compile_options(gully-tests PRIVATE -O1 -Wno-pedantic -Wno-conversion
                       -Wno-double-promotion -Wno-missing-prototypes -Wno-format-nonliteral)
target_compile_definitions(gully-tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BUILD_DIR="${PROJECT_BINARY_DIR}")
gully_link_program(gully-tests gully_bench PkgConfig::TEST_LIBRARIES)

# A folder's needs.cmake adds what its tests alone need, such as an oracle.
file(GLOB_RECURSE needs CONFIGURE_DEPENDS needs.cmake)
foreach(file IN LISTS needs)
  include(${file})
endforeach()
