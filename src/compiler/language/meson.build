language_deps = [core_dep, dependency('yaml-0.1')]
language_lib = static_library('language',
  files(
    'boundary.c',
    'diagnostics.c',
    'document.c',
    'functions.c',
    'language.c',
    'lexer.c',
    'lower.c',
    'names.c',
    'number.c',
    'overrides.c',
    'parser.c',
    'real.c',
    'source.c',
    'typecheck.c',
    'walls.c',
  ),
  dependencies: language_deps, gnu_symbol_visibility: 'hidden')
language_dep = declare_dependency(link_with: language_lib, dependencies: language_deps)
