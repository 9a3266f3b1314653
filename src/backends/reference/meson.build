backend_sources += files(
  'arrays.c',
  'digest.c',
  'evaluate.c',
  'fields.c',
  'model_backend.c',
  'picture.c',
  'plane.c',
  'rule_backend.c',
  'rules.c',
  'soup.c',
  'stats.c',
  'step.c',
)
