# gully_layer(name [USES layers...] [PUBLIC headers...] [EXCEPT patterns...])
#
# Makes the object library gully_NAME from the C files in the current folder, less EXCEPT. The layer
# owns the headers beside those files, and the named ones in include/gully. It can include only its
# own headers and those of the layers that it uses: its include path holds nothing but a one-line
# forwarding header for each.
function(gully_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER "" "" "USES;PUBLIC;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.h *.hpp)
  foreach(except IN LISTS LAYER_EXCEPT)
    file(GLOB_RECURSE left_out ${except})
    list(REMOVE_ITEM sources ${left_out})
  endforeach()

  set(headers ${sources})
  list(FILTER headers INCLUDE REGEX "\\.h(pp)?$")
  list(TRANSFORM LAYER_PUBLIC REPLACE "(.+)" "${Gully_SOURCE_DIR}/include/gully/\\1.h")
  foreach(header IN LISTS headers LAYER_PUBLIC)
    cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${Gully_SOURCE_DIR} OUTPUT_VARIABLE included_as)
    string(REGEX REPLACE "^include/" "" included_as ${included_as})
    file(CONFIGURE OUTPUT ${Gully_BINARY_DIR}/layers/${name}/${included_as}
         CONTENT "#include \"${header}\"\n")
  endforeach()

  add_library(gully_${name} OBJECT)
  gully_add_sources(gully_${name} ${sources})
  gully_configure(gully_${name})
  target_link_libraries(gully_${name} PRIVATE OpenMP::OpenMP_C)
  foreach(layer IN LISTS name LAYER_USES)
    target_include_directories(gully_${name} PRIVATE ${Gully_BINARY_DIR}/layers/${layer})
  endforeach()
endfunction()
