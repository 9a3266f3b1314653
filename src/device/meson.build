device_deps = [base_dep, dependency('OpenCL'), dependency('threads'),
  cc.find_library('dl', required: false)]
device_lib = static_library('device',
  files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split()),
  dependencies: device_deps, gnu_symbol_visibility: 'hidden')
device_dep = declare_dependency(link_with: device_lib, dependencies: device_deps)
