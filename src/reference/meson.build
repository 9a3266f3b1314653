reference_deps = [model_dep]
reference_lib = static_library('reference',
  files(
    'arrays.c',
    'census.c',
    'evaluate.c',
    'fields.c',
    'soup.c',
    'step.c',
  ),
  dependencies: reference_deps, gnu_symbol_visibility: 'hidden')
reference_dep = declare_dependency(link_with: reference_lib, dependencies: reference_deps)
