embedded_kernels = custom_target(input: kernel_files, output: 'embedded_kernels.c',
  command: [embed, 'families_kernels', '@INPUT@'], capture: true)

families_deps = [codegen_dep]
families_lib = static_library('families',
  files(
    'digest.c',
    'families.c',
    'lanes.c',
    'life.c',
    'life_cpu.c',
    'life_gpu.c',
    'life_small.c',
    'life_tile.c',
    'list.c',
    'range.c',
    'stencil_block.c',
    'stencil_box.c',
    'stencil_cpu.c',
    'stencil_gpu.c',
    'stencil_gpu_shape.c',
    'stencil_source.c',
    'stencils.c',
    'strips.c',
    'tree.c',
    'tree_tables.c',
    'views.c',
    'windows.c',
  ), embedded_kernels,
  dependencies: families_deps, gnu_symbol_visibility: 'hidden')
families_dep = declare_dependency(link_with: families_lib, dependencies: families_deps)
