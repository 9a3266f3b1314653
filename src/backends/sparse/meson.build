backend_sources += files(
  'backend.c',
  'edit.c',
  'policy.c',
  'pool.c',
  'steps.c',
  'storage.c',
  'tile_changes.c',
  'tile_totals.c',
  'tiles.c',
)
