embed = executable('embed', 'embed.c', native: true)

base_deps = [own_headers, dependency('libxxhash'), dependency('zlib'),
  cc.find_library('m')]
base_lib = static_library('base',
  files(
    'c_locale.c',
    'cache.c',
    'error.c',
    'input.c',
    'lines.c',
    'memory.c',
    'numbers.c',
    'output.c',
    'text.c',
  ),
  dependencies: base_deps, gnu_symbol_visibility: 'hidden')
base_dep = declare_dependency(link_with: base_lib, dependencies: base_deps)
