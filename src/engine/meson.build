engine_deps = [language_dep, formats_dep, reference_dep, families_dep, device_dep]
engine_lib = static_library('engine',
  files(
    'bits.c',
    'circuits.c',
    'device_fields.c',
    'device_grid.c',
    'field_ops.c',
    'history.c',
    'model_exchange.c',
    'model_sim.c',
    'model_view.c',
    'ops.c',
    'reference_fields.c',
    'reference_grid.c',
    'rule_exchange.c',
    'rule_sim.c',
    'setup.c',
    'sim.c',
    'stepper.c',
  ),
  c_args: '-DGRIDSTEP_VERSION="@0@"'.format(meson.project_version()),
  dependencies: engine_deps, gnu_symbol_visibility: 'hidden')
engine_dep = declare_dependency(link_with: engine_lib, dependencies: engine_deps)
