backend_sources = []
foreach name : ['distributed', 'reference', 'sparse', 'dense', 'stencil']
  subdir(name)
endforeach

backends_deps = [runtime_dep]
backends_lib = static_library('backends', backend_sources,
  dependencies: backends_deps, gnu_symbol_visibility: 'hidden')
backends_dep = declare_dependency(link_with: backends_lib, dependencies: backends_deps)
