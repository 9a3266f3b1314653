kernel_files = files(run_command('sh', '-c', 'cd "$0" && find . -name "*.cl" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split())
