embed = executable('embed', 'embed.c', native: true)

base_deps = [own_headers, dependency('libxxhash'), dependency('zlib')]
base_lib = static_library('base',
  files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split()),
  dependencies: base_deps, gnu_symbol_visibility: 'hidden')
base_dep = declare_dependency(link_with: base_lib, dependencies: base_deps)
