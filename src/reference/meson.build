reference_deps = [model_dep]
reference_lib = static_library('reference',
  files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split()),
  dependencies: reference_deps, gnu_symbol_visibility: 'hidden')
reference_dep = declare_dependency(link_with: reference_lib, dependencies: reference_deps)
