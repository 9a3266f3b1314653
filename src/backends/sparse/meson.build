backend_sources += files(
  'backend.c',
  'group.c',
  'patches.c',
  'policy.c',
  'pool.c',
  'render.c',
  'steps.c',
  'tile_changes.c',
  'tile_totals.c',
  'tiles.c',
)
