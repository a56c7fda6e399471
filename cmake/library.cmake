# libgully: core/, kernels/ and pipeline/, apart from their io/ folders. It links only libm,
# threads and OpenMP; SIMDe and xxHash are used as headers.
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_path(GULLY_SIMDE_INCLUDE simde/x86/avx2.h REQUIRED DOC "SIMDe (Debian: libsimde-dev)")
find_path(GULLY_XXHASH_INCLUDE xxhash.h REQUIRED DOC "xxHash (Debian: libxxhash-dev)")

gully_sources(sources core kernels pipeline)
list(FILTER sources EXCLUDE REGEX "/(core|pipeline)/io/")
add_library(gully_objects OBJECT)
gully_add_sources(gully_objects ${sources})
gully_configure(gully_objects)
target_link_libraries(gully_objects PRIVATE OpenMP::OpenMP_C)

add_library(gully STATIC $<TARGET_OBJECTS:gully_objects>)
add_library(Gully::gully ALIAS gully)
target_include_directories(gully PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(gully PUBLIC OpenMP::OpenMP_C Threads::Threads m)
