# gully-mpi, where there is an MPI to build it with. Nothing else links MPI.
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  return()
endif()

gully_layer(mpi USES core kernels planet world picture files cli)
target_link_libraries(gully_mpi PUBLIC MPI::MPI_C PkgConfig::CLI_LIBRARIES)

add_executable(gully-mpi)
gully_link_program(gully-mpi gully_mpi)
# It is a component of its own, which the .deb leaves out, so that the package needs no MPI.
install(TARGETS gully-mpi COMPONENT mpi EXCLUDE_FROM_ALL)
