embedded_rules = custom_target(input: rule_files, output: 'embedded_rules.c',
  command: [embed, 'model_rule_files', '@INPUT@'], capture: true)

model_deps = [base_dep, cc.find_library('m')]
model_lib = static_library('model',
  files(run_command('sh', '-c', 'cd "$0" && find . -name "*.c" ! -name embed.c | sort', meson.current_source_dir(), check: true).stdout().split()), embedded_rules,
  dependencies: model_deps, gnu_symbol_visibility: 'hidden')
model_dep = declare_dependency(link_with: model_lib, dependencies: model_deps)
