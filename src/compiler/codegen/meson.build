codegen_deps = [core_dep]
codegen_lib = static_library('codegen',
  files(
    'chains.c',
    'circuit.c',
    'netlist.c',
    'passes.c',
    'rewrite.c',
    'spec.c',
    'stencil.c',
    'stencil_edges.c',
    'stencil_layout.c',
    'stencil_print.c',
    'stencil_scaled.c',
    'synthesis.c',
    'wavefront.c',
    'wavefront_print.c',
    'wavefront_rings.c',
  ),
  dependencies: codegen_deps, gnu_symbol_visibility: 'hidden')
codegen_dep = declare_dependency(link_with: codegen_lib, dependencies: codegen_deps)
