# libpng is an oracle for the rows that Gully unpacks itself.
target_link_libraries(gully-tests PRIVATE PkgConfig::GULLY_IO)
