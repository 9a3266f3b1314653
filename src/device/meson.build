embedded_self_test = custom_target(input: self_test_kernel, output: 'embedded_self_test.c',
  command: [embed, 'device_kernels', '@INPUT@'], capture: true)

device_deps = [core_dep, dependency('OpenCL'), dependency('threads'),
  cc.find_library('dl', required: false)]
device_lib = static_library('device',
  files(
    'choose.c',
    'context.c',
    'limits.c',
    'nvidia.c',
    'profiler.c',
    'program.c',
    'queue.c',
    'self_test.c',
    'verdicts.c',
  ), embedded_self_test,
  c_args: '-DGRIDSTEP_VERSION="@0@"'.format(meson.project_version()),
  dependencies: device_deps, gnu_symbol_visibility: 'hidden')
device_dep = declare_dependency(link_with: device_lib, dependencies: device_deps)
