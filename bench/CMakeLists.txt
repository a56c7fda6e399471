# gully_bench: the harness, and a workload for each file in workloads/.
find_package(PkgConfig REQUIRED)
pkg_check_modules(BENCH_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libcjson)

gully_layer(bench USES core kernels planet world picture files)
gully_list_folder(gully_bench workloads workloads.h)
target_link_libraries(gully_bench PUBLIC PkgConfig::BENCH_LIBRARIES ${CMAKE_DL_LIBS})

# Results record how the library was built. The commit is looked up at every build.
get_target_property(options gully_kernels COMPILE_OPTIONS)
list(FILTER options INCLUDE REGEX "^-[fmO]")
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(JOIN " " flags "${CMAKE_BUILD_TYPE}:" ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}} ${options})
gully_find_isas()
string(JOIN " " scalar_flags ${GULLY_SCALAR_FLAGS})
string(JOIN " " textbook_flags ${GULLY_TEXTBOOK_FLAGS})
set(definitions "SCALAR_FLAGS=\"${scalar_flags}\"" "TEXTBOOK_FLAGS=\"${textbook_flags}\"")
foreach(isa SSE2 AVX2 AVX512 NEON)
  string(JOIN " " lane_flags ${flags_${isa}} ${schedule})
  list(APPEND definitions "${isa}_FLAGS=\"${lane_flags}\"")
endforeach()
set_source_files_properties(workloads/shared/flags.c PROPERTIES COMPILE_DEFINITIONS "${definitions}")
set(header ${PROJECT_BINARY_DIR}/generated/provenance.h)
add_custom_target(gully_provenance
  COMMAND ${CMAKE_COMMAND} -DHEADER=${header} "-DFLAGS=${flags}" -DSOURCE=${PROJECT_SOURCE_DIR}
          "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/provenance.cmake
  BYPRODUCTS ${header} VERBATIM)
add_dependencies(gully_bench gully_provenance)
