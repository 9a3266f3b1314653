backend_sources += files(
  'arrays.c',
  'backend.c',
  'digest.c',
  'evaluate.c',
  'fields.c',
  'picture.c',
  'plane.c',
  'render.c',
  'rules.c',
  'soup.c',
  'stats.c',
  'step.c',
)
