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

# The programs are defined here so that they lie side by side in the build folder.
gridstep = executable('gridstep', cli_main, dependencies: cli_dep)

sdl_dep = dependency('sdl2', required: get_option('viewer'))
if sdl_dep.found()
  subdir('src/viewer')
  if is_variable('viewer_sources')
    executable('gridstep-view', viewer_sources, dependencies: viewer_deps)
  endif
endif

mpi_dep = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if mpi_dep.found()
  subdir('src/mpi')
  if is_variable('mpi_sources')
    executable('gridstep-mpi', mpi_sources, dependencies: mpi_deps)
  endif
endif

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
