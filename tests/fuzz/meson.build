# Every build compiles the targets. Only `./dev fuzz` links them, which takes clang.
foreach name : [
  'apgcode',
  'bundle',
  'census',
  'life',
  'macrocell',
  'mcell',
  'model',
  'model_run',
  'netcdf',
  'npy',
  'number_grid',
  'options',
  'plaintext',
  'pvd',
  'rle',
  'rle3',
  'rule',
  'rule_file',
  'snapshot',
  'stats',
  'stop',
  'vary',
  'vti',
]
  if get_option('fuzzers')
    executable(name, name + '.c', 'fuzz.c', dependencies: cli_dep, link_args: '-fsanitize=fuzzer')
  else
    static_library('fuzz_' + name, name + '.c', dependencies: cli_dep)
  endif
endforeach
static_library('fuzz', 'fuzz.c', dependencies: cli_dep)
