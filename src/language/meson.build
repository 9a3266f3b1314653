language_deps = [model_dep, dependency('yaml-0.1')]
language_lib = static_library('language',
  files(run_command('sh', '-c', 'cd "$0" && ls *.c', meson.current_source_dir(),
    check: true).stdout().split()),
  dependencies: language_deps, gnu_symbol_visibility: 'hidden')
language_dep = declare_dependency(link_with: language_lib, dependencies: language_deps)
