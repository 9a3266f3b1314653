cli_sources = files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split())
cli_deps = [engine_dep, dependency('jansson'), dependency('threads')]
