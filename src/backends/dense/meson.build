backend_sources += files(
  'backend.c',
  'bands.c',
  'batching.c',
  'boxes.c',
  'buffers.c',
  'counts.c',
  'edit.c',
  'halo.c',
  'kernels.c',
  'layout.c',
  'plain.c',
  'render.c',
)
