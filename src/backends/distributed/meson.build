backend_sources += files(
  'cut.c',
  'excerpt.c',
  'model_slab.c',
  'orders.c',
  'rounds.c',
  'rule_slab.c',
  'slab.c',
  'spread.c',
  'spread_fields.c',
  'spread_grid.c',
)
