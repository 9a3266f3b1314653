public_headers = include_directories('include')
own_headers = declare_dependency(include_directories: [public_headers, include_directories('.')])

# Lowest first, so that a folder cannot name one that is above it.
subdir('base')
subdir('model')
subdir('language')
subdir('formats')
subdir('reference')
subdir('codegen')
subdir('families')
subdir('device')
subdir('engine')

# Exports gridstep.h and nothing else. The programs link the same code statically.
libgridstep = shared_library('gridstep',
  link_whole: [base_lib, model_lib, language_lib, formats_lib, reference_lib, codegen_lib,
    families_lib, device_lib, engine_lib],
  dependencies: engine_dep,
  version: meson.project_version(),
  soversion: 0,
  install: true)
gridstep_dep = declare_dependency(link_with: libgridstep, include_directories: public_headers)

subdir('cli')
