mpi_sources = files(
  'link.c',
  'main.c',
)
mpi_deps = [cli_dep, mpi_dep]
