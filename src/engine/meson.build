engine_deps = [language_dep, formats_dep, reference_dep, families_dep, device_dep,
  dependency('threads')]
engine_lib = static_library('engine',
  files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split()),
  c_args: '-DGRIDSTEP_VERSION="@0@"'.format(meson.project_version()),
  dependencies: engine_deps, gnu_symbol_visibility: 'hidden')
engine_dep = declare_dependency(link_with: engine_lib, dependencies: engine_deps)
