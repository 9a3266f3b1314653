embedded_kernels = custom_target(input: kernel_files, output: 'embedded_kernels.c',
  command: [embed, 'families_kernels', '@INPUT@'], capture: true)

families_deps = [codegen_dep]
families_lib = static_library('families',
  files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split()), embedded_kernels,
  dependencies: families_deps, gnu_symbol_visibility: 'hidden')
families_dep = declare_dependency(link_with: families_lib, dependencies: families_deps)
