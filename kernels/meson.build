kernel_files = files(run_command('sh', '-c', 'cd "$0" && ls */*.cl', meson.current_source_dir(),
    check: true).stdout().split())
