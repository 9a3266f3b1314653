backend_sources += files(
  'backend.c',
  'digests.c',
  'group.c',
  'layout.c',
  'ops.c',
  'passes.c',
  'render.c',
  'steps.c',
  'subnormal_check.c',
)
