device_deps = [core_dep, dependency('OpenCL'), dependency('threads'),
  cc.find_library('dl', required: false)]
device_lib = static_library('device',
  files(
    'choose.c',
    'context.c',
    'nvidia.c',
    'profiler.c',
    'program.c',
    'queue.c',
  ),
  dependencies: device_deps, gnu_symbol_visibility: 'hidden')
device_dep = declare_dependency(link_with: device_lib, dependencies: device_deps)
