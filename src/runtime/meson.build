runtime_deps = [planner_dep, device_dep]
runtime_lib = static_library('runtime',
  files(
    'image.c',
    'ops.c',
    'options.c',
    'plans.c',
    'stepper.c',
    'tuned.c',
    'volume.c',
  ),
  dependencies: runtime_deps, gnu_symbol_visibility: 'hidden')
runtime_dep = declare_dependency(link_with: runtime_lib, dependencies: runtime_deps)
