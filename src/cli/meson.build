cli_sources = files(run_command('sh', '-c', 'cd "$0" && ls *.c', meson.current_source_dir(),
    check: true).stdout().split())
cli_deps = [engine_dep, dependency('jansson'), dependency('threads')]
