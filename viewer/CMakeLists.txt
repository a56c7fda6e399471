enable_language(CXX)
find_package(PkgConfig REQUIRED)
# ImGui's static library holds its GLFW back end, so it comes first.
pkg_check_modules(VIEWER_LIBRARIES REQUIRED IMPORTED_TARGET imgui glfw3)
find_program(GLAD glad REQUIRED)
find_file(GULLY_VIEWER_FONT DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF
          DOC "The viewer's font; without one it uses ImGui's")

set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=4.1 --extensions= --out-path ${glad} c
  VERBATIM)
add_library(gully_glad STATIC ${glad}/src/gl.c)
target_include_directories(gully_glad SYSTEM PUBLIC ${glad}/include)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.glsl)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/shaders.c)
add_custom_command(OUTPUT ${embedded} DEPENDS ${shaders} embed.cmake
  COMMAND ${CMAKE_COMMAND} "-DFILES=${shaders}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  VERBATIM)

gully_layer(viewer USES core kernels planet world picture files cli)
target_sources(gully_viewer PRIVATE ${embedded} ui/bridge.cpp ui/widgets.cpp)
gully_list_folder(gully_viewer ${CMAKE_CURRENT_SOURCE_DIR}/scenes viewer_scenes.h)
gully_list_folder(gully_viewer ${CMAKE_CURRENT_SOURCE_DIR}/decorations viewer_decorations.h)
set_target_properties(gully_viewer PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_definitions(gully_viewer PRIVATE GLFW_INCLUDE_NONE)
set_source_files_properties(ui/bridge.cpp PROPERTIES
                            COMPILE_DEFINITIONS VIEWER_FONT="${GULLY_VIEWER_FONT}")
target_link_libraries(gully_viewer PUBLIC gully_glad PkgConfig::VIEWER_LIBRARIES ${CMAKE_DL_LIBS})

add_executable(gully-view)
gully_link_program(gully-view gully_viewer)
install(TARGETS gully-view COMPONENT viewer)
