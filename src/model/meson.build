embedded_rules = custom_target(input: rule_files, output: 'embedded_rules.c',
  command: [embed, 'model_rule_files', '@INPUT@'], capture: true)

model_deps = [base_dep, cc.find_library('m')]
model_lib = static_library('model',
  files(
    'bitmap.c',
    'cells.c',
    'cells_out.c',
    'code.c',
    'compare.c',
    'domain.c',
    'lens.c',
    'patch.c',
    'pattern.c',
    'quadtree.c',
    'quadtree_build.c',
    'rows.c',
    'rule.c',
    'stencil.c',
    'tiles.c',
    'words.c',
    'rules/rule_file.c',
    'rules/rule_map.c',
    'rules/rule_names.c',
    'rules/rule_parse.c',
    'rules/rule_pool.c',
    'rules/rule_range.c',
    'rules/rule_table.c',
    'rules/rule_transitions.c',
    'rules/rule_tree.c',
  ), embedded_rules,
  dependencies: model_deps, gnu_symbol_visibility: 'hidden')
model_dep = declare_dependency(link_with: model_lib, dependencies: model_deps)
