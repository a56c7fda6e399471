cmake_minimum_required(VERSION 3.22)
project(Game LANGUAGES C)

# An installed Gully, unless -DGULLY_GIT=URL asks for one built from source.
if(GULLY_GIT)
  include(FetchContent)
  FetchContent_Declare(Gully GIT_REPOSITORY ${GULLY_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(Gully)
else()
  find_package(Gully 0.1 REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE Gully::gully)
