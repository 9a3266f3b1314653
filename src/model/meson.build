model_deps = [base_dep, cc.find_library('m')]
model_lib = static_library('model',
  files(
    'cells.c',
    'code.c',
    'domain.c',
    'pattern.c',
    'rows.c',
    'rule.c',
    'stencil.c',
  ),
  dependencies: model_deps, gnu_symbol_visibility: 'hidden')
model_dep = declare_dependency(link_with: model_lib, dependencies: model_deps)
