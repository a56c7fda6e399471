if(TARGET gully-mpi)
  add_dependencies(gully-tests gully-mpi)
endif()
