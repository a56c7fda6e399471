# The tests replay the fuzzers' seeds and findings through the same entry points.
target_sources(gully-tests PRIVATE ${CMAKE_CURRENT_LIST_DIR}/targets.c)
