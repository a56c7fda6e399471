# Qhull is the oracle for Delaunay triangles.
pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
target_link_libraries(gully-tests PRIVATE PkgConfig::QHULL)
