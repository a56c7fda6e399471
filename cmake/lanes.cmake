# gully_add_sources(target files...) adds C files to a target. Each *.lanes.c among them is
# compiled once more for every SIMD instruction set of the platform; see gully/dispatch.h.
function(gully_add_sources target)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(isas SSE2 AVX2 AVX512)
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
      # GCC leaves long chains of vector arithmetic in source order unless asked to interleave them.
      set(schedule -fschedule-insns -fsched-pressure)
    endif()
    set(flags_AVX2 -mavx2 -mbmi -mbmi2)
    if(GULLY_EMULATE_AVX512)
      # Sanitizers take minutes to compile SIMDe's emulation.
      set(flags_AVX512 -fno-sanitize=all)
    else()
      set(flags_AVX512 ${flags_AVX2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
    endif()
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
    set(isas NEON)
  endif()

  target_sources(${target} PRIVATE ${ARGN})
  list(FILTER ARGN INCLUDE REGEX "\\.lanes\\.c$")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    string(MAKE_C_IDENTIFIER ${name} name)
    # One lane must mean one lane, or the scalar baseline would be SIMD in part.
    set_source_files_properties(${source} PROPERTIES
                                COMPILE_OPTIONS "-ffp-contract=off;-fno-tree-vectorize")
    foreach(isa IN LISTS isas)
      set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/lanes/${name}.${isa}.c)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lanes
                 OUTPUT_VARIABLE included)
      file(CONFIGURE OUTPUT ${wrapper}
           CONTENT "#define GULLY_LANES_${isa}\n#include \"${included}\" // NOLINT\n")
      target_sources(${target} PRIVATE ${wrapper})
      set_source_files_properties(${wrapper} PROPERTIES
                                  COMPILE_OPTIONS "-ffp-contract=off;${flags_${isa}};${schedule}")
    endforeach()
  endforeach()
endfunction()
