embedded_examples = custom_target(input: example_files, output: 'embedded_examples.c',
  command: [embed, 'formats_examples', '@INPUT@'], capture: true)

formats_deps = [model_dep, dependency('libpng'), dependency('jansson'),
  dependency('libzip', version: '>=1.6')]
formats_lib = static_library('formats',
  files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split()), embedded_examples,
  dependencies: formats_deps, gnu_symbol_visibility: 'hidden')
formats_dep = declare_dependency(link_with: formats_lib, dependencies: formats_deps)
