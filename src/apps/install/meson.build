# What is installed beside the programs and the library.
data = get_option('datadir')
docs = data / 'doc' / 'gridstep'

install_headers('../../include/gridstep.h')
import('pkgconfig').generate(libgridstep,
  description: 'Cellular automata and stencil models on any OpenCL device')

install_data('../../../README.md', install_dir: docs)
install_subdir('../../../docs', install_dir: docs)
install_data('completion.bash', rename: 'gridstep',
  install_dir: data / 'bash-completion' / 'completions')

foreach name, program : meson.can_run_host_binaries() ? programs : {}
  custom_target(output: name + '.1', capture: true, depend_files: 'manual.awk',
    command: [find_program('manual.sh'), program, meson.project_version(),
      get_option('prefix') / docs],
    install: true, install_dir: get_option('mandir') / 'man1')
endforeach

if 'gridstep-view' in programs
  # With the whole path, since a desktop's PATH often lacks a prefix such as ~/.local.
  configure_file(input: 'gridstep.desktop.in', output: 'gridstep.desktop',
    configuration: {'program': get_option('prefix') / get_option('bindir') / 'gridstep'},
    install_dir: data / 'applications')
  install_data('gridstep.svg', install_dir: data / 'icons' / 'hicolor' / 'scalable' / 'apps')
endif
