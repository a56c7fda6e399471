# gully_cli is what the commands and the viewer share. Each file in commands/ is a command.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CLI_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL popt libcjson)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(main|waiting)\\.c$")
add_library(gully_cli STATIC ${sources})
gully_configure(gully_cli)
file(RELATIVE_PATH bin_to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gully)
target_compile_definitions(gully_cli PRIVATE BIN_TO_DATA="${bin_to_data}")
target_link_libraries(gully_cli PUBLIC gully_bench PkgConfig::CLI_LIBRARIES)

find_library(GULLY_STATIC_GOMP libgomp.a HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
if(GULLY_STATIC_GOMP AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(gully_cli INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/waiting.c)
  target_link_options(gully_cli INTERFACE
                      LINKER:--whole-archive,${GULLY_STATIC_GOMP},--no-whole-archive,--as-needed)
endif()

gully_sources(commands commands)
add_executable(gully-command main.c ${commands})
gully_configure(gully-command)
gully_list_folder(gully-command commands commands.h)
target_link_libraries(gully-command PRIVATE gully_cli)
set_target_properties(gully-command PROPERTIES OUTPUT_NAME gully)

# Plugins take libgully from the program that loads them, so all of it is linked and exported.
target_link_libraries(gully_cli INTERFACE $<TARGET_OBJECTS:gully_objects>)
target_link_options(gully_cli INTERFACE LINKER:--export-dynamic-symbol=gully_*)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/data ${PROJECT_BINARY_DIR}/share/gully SYMBOLIC)
