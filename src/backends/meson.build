# The table of backends. A job goes to the first that accepts it.
backends = [
  'distributed',
  'reference',
  'hashlife',
  'sparse',
  'dense',
  'stencil',
]

backend_sources = files('checked_plans.c', 'pass_ops.c', 'small_run.c')
backend_parts = []
backend_list = ''
foreach name : backends
  subdir(name)
  backend_list += ' BACKEND(@0@)'.format(name)
endforeach
backend_table = files('table.c')

backends_deps = [runtime_dep, dependency('threads')]
backends_lib = static_library('backends', backend_table, backend_sources,
  c_args: '-DBACKENDS=' + backend_list, link_whole: backend_parts,
  dependencies: backends_deps, gnu_symbol_visibility: 'hidden')
backends_dep = declare_dependency(link_with: backends_lib, dependencies: backends_deps)
