backend_sources += files(
  'backend.c',
  'group.c',
  'layout.c',
  'ops.c',
  'render.c',
  'steps.c',
  'subnormals.c',
)
