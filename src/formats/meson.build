embedded_examples = custom_target(input: example_files, output: 'embedded_examples.c',
  command: [embed, 'formats_examples', '@INPUT@'], capture: true)

formats_deps = [model_dep, dependency('libpng')]
formats_lib = static_library('formats',
  files(
    'colours.c',
    'examples.c',
    'field_npy_read.c',
    'field_npy_write.c',
    'field_png_write.c',
    'fields.c',
    'formats.c',
    'npy_header.c',
    'npy_read.c',
    'npy_write.c',
    'picture.c',
    'png_write.c',
    'rle_read.c',
    'rle_write.c',
    'vti_write.c',
  ), embedded_examples,
  dependencies: formats_deps, gnu_symbol_visibility: 'hidden')
formats_dep = declare_dependency(link_with: formats_lib, dependencies: formats_deps)
