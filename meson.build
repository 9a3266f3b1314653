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

# A project that embeds this one gets the library, and the rest only if it asks.
is_top = not meson.is_subproject()

# Only the viewer's panels are in C++, since Dear ImGui is.
viewer = get_option('viewer').disable_auto_if(not is_top)
has_viewer = viewer.allowed() and add_languages('cpp', required: viewer, native: false)
viewer_libraries = []
foreach name : ['sdl2', 'imgui', 'fontconfig', 'freetype2']
  viewer_libraries += dependency(name, required: viewer, include_type: 'system')
  has_viewer = has_viewer and viewer_libraries[-1].found()
endforeach
if has_viewer
  add_project_arguments('-Wconversion', '-Wformat=2', '-Wmissing-declarations', '-Wshadow',
    '-Wno-missing-field-initializers', language: 'cpp')
endif

subdir('assets')
subdir('kernels')
subdir('src')

mpi_dep = dependency('mpi', language: 'c', include_type: 'system',
  required: get_option('mpi').disable_auto_if(not is_top))

# The programs are defined here so that they lie side by side in the build folder. A wheel takes
# them by their tag.
installed = {'install': is_top, 'install_tag': 'bin'}
gridstep = executable('gridstep', cli_main, dependencies: cli_dep,
  build_by_default: is_top, kwargs: installed)
programs = {'gridstep': gridstep}
if has_viewer
  subdir('src/apps/viewer')
  programs += {'gridstep-view':
    executable('gridstep-view', viewer_sources, dependencies: viewer_deps,
      override_options: ['cpp_std=c++20'], kwargs: installed)}
endif
if mpi_dep.found()
  subdir('src/apps/mpi')
  programs += {'gridstep-mpi':
    executable('gridstep-mpi', mpi_sources, dependencies: mpi_deps, kwargs: installed)}
endif
meson.override_dependency('gridstep', gridstep_dep)
meson.override_find_program('gridstep', gridstep)

python = import('python').find_installation(modules: ['cffi'], required: get_option('python'))
if python.found()
  subdir('src/python/gridstep')
endif

if is_top
  subdir('src/apps/install')
  summary({'gridstep-view (needs SDL2, Dear ImGui and fontconfig)': has_viewer,
    'gridstep-mpi (needs MPI)': mpi_dep.found()},
    bool_yn: true)
endif
if get_option('tests').disable_auto_if(not is_top).allowed()
  subdir('tests')
endif
