backend_sources += files(
  'bands.c',
  'boxes.c',
  'buffers.c',
  'halo.c',
  'kernels.c',
  'layout.c',
  'plain.c',
)
