project('gridstep', 'c',
  version: '0.1.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
# Contraction is off because the reference must round exactly where a model says.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off',
  cc.get_supported_arguments('-Wconversion', '-Wformat=2', '-Wmissing-prototypes', '-Wshadow',
    '-Wstrict-prototypes', '-Wvla', '-Wno-missing-field-initializers'),
  language: 'c')

subdir('assets')
subdir('kernels')
subdir('src')
# Here, so that the program is build/gridstep.
gridstep = executable('gridstep', cli_sources, dependencies: cli_deps)
subdir('src/viewer')
subdir('src/mpi')

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
