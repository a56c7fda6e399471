# The parts of the viewer that need no window are linked in; the rest is driven as a program.
if(GULLY_VIEWER)
  set(viewer ${PROJECT_SOURCE_DIR}/viewer)
  target_sources(gully-tests PRIVATE ${viewer}/walker.c ${viewer}/gfx/camera.c ${viewer}/sim/tiles.c)
  target_link_libraries(gully-tests PRIVATE gully_glad X11)
  add_dependencies(gully-tests gully-view)
endif()
