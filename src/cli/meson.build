cli_deps = [engine_dep, dependency('jansson'), dependency('threads')]
cli_lib = static_library('cli',
  files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name main.c | sort', meson.current_source_dir(), check: true).stdout().split()),
  dependencies: cli_deps, build_by_default: false)
cli_dep = declare_dependency(link_with: cli_lib, dependencies: cli_deps)
cli_main = files('main.c')
