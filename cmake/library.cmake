# libgully links only libm, threads and OpenMP; SIMDe and xxHash are used as headers.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_path(GULLY_SIMDE_INCLUDE simde/x86/avx2.h REQUIRED DOC "SIMDe (Debian: libsimde-dev)")
find_path(GULLY_XXHASH_INCLUDE xxhash.h REQUIRED DOC "xxHash (Debian: libxxhash-dev)")

foreach(folder IN ITEMS core kernels planet world io/picture)
  add_subdirectory(${folder})
  cmake_path(GET folder FILENAME layer)
  list(APPEND GULLY_OBJECTS $<TARGET_OBJECTS:gully_${layer}>)
endforeach()

add_library(gully STATIC ${GULLY_OBJECTS})
add_library(Gully::gully ALIAS gully)
target_include_directories(gully PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(gully PUBLIC OpenMP::OpenMP_C Threads::Threads m ${CMAKE_DL_LIBS})
