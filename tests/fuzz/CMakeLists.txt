# A project of its own, as everything in it is built by clang with coverage and sanitizers.
cmake_minimum_required(VERSION 3.22)
project(GullyFuzz LANGUAGES C)

set(sanitizers address,undefined,float-cast-overflow)
add_compile_options(-g -O1 -fsanitize=fuzzer-no-link,${sanitizers} -fno-sanitize-recover=all
                    -Wno-pass-failed)
set(GULLY_FILES ON CACHE BOOL "")
add_subdirectory(../.. gully EXCLUDE_FROM_ALL)

add_executable(gully-fuzz main.c targets.c)
gully_configure_test(gully-fuzz)
target_link_options(gully-fuzz PRIVATE -fsanitize=fuzzer,${sanitizers})
target_link_libraries(gully-fuzz PRIVATE Gully::io)
