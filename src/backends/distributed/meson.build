backend_sources += files(
  'backend.c',
  'cells.c',
  'exchange.c',
  'partition.c',
  'requests.c',
  'slab.c',
  'submodel.c',
)
