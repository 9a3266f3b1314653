backend_sources += files(
  'backend.c',
  'digests.c',
  'group.c',
  'layout.c',
  'observer.c',
  'ops.c',
  'passes.c',
  'plan.c',
  'render.c',
  'single_passes.c',
  'steps.c',
  'subnormal_check.c',
)
