reference_deps = [model_dep]
reference_lib = static_library('reference',
  files(
    'arrays.c',
    'census.c',
    'digest.c',
    'evaluate.c',
    'fields.c',
    'picture.c',
    'plane.c',
    'rules.c',
    'soup.c',
    'step.c',
  ),
  dependencies: reference_deps, gnu_symbol_visibility: 'hidden')
reference_dep = declare_dependency(link_with: reference_lib, dependencies: reference_deps)
