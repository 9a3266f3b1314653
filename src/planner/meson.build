embedded_kernels = custom_target(input: kernel_files, output: 'embedded_kernels.c',
  command: [embed, 'planner_kernels', '@INPUT@'], capture: true)

planner_deps = [codegen_dep, kernel_headers]
planner_lib = static_library('planner',
  files(
    'convolve.c',
    'digest.c',
    'families.c',
    'lanes.c',
    'life.c',
    'life_cpu.c',
    'life_gpu.c',
    'life_small.c',
    'life_tile.c',
    'passes.c',
    'range.c',
    'render.c',
    'source.c',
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
    'windows.c',
  ), embedded_kernels,
  dependencies: planner_deps, gnu_symbol_visibility: 'hidden')
planner_dep = declare_dependency(link_with: planner_lib, dependencies: planner_deps)
