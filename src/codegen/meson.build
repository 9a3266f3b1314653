codegen_deps = [model_dep]
codegen_lib = static_library('codegen',
  files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split()),
  dependencies: codegen_deps, gnu_symbol_visibility: 'hidden')
codegen_dep = declare_dependency(link_with: codegen_lib, dependencies: codegen_deps)
