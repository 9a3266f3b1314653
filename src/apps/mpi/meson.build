mpi_sources = files(
  'comm.c',
  'main.c',
)
mpi_deps = [cli_dep, mpi_dep]
