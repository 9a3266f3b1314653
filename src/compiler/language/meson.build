language_deps = [core_dep, dependency('yaml-0.1')]
language_lib = static_library('language',
  files(
    'boundary.c',
    'compile.c',
    'document.c',
    'functions.c',
    'lexer.c',
    'names.c',
    'number.c',
    'overrides.c',
    'parser.c',
    'read.c',
    'real.c',
    'recognise.c',
    'slips.c',
    'source.c',
    'typing.c',
    'walls.c',
  ),
  dependencies: language_deps, gnu_symbol_visibility: 'hidden')
language_dep = declare_dependency(link_with: language_lib, dependencies: language_deps)
